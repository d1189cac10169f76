//! Tiles in motion, and what is left of them when a move is cut short.

use proptest::{collection::vec, prelude::*, sample::select};

use super::*;
use crate::testing::seeded;

/// One key makes 2187 here, and the next few merge in rows and in columns.
const CROWDED: &str =
    "2187 --seed 1 --board 729,.,729,.,729,1/1,1,.,1,3,3/.,9,.,.,3,./9,.,81,81,.,81/.,.,9,1,1,./3,3,.,27,.,1";

impl Rig {
    /// Each cell with all of its style that can be seen.
    fn cells(&mut self) -> Vec<String> {
        self.screen();
        let cell = |at: ratatui::layout::Position| {
            let cell = self.terminal.screen().cell(at.y, at.x).unwrap();
            let ink = (cell.contents() != " ").then(|| (cell.fgcolor(), cell.bold()));
            format!("{:?}", (cell.contents(), cell.bgcolor(), ink, cell.inverse()))
        };
        ratatui::layout::Rect::from(self.visit.display.window()).positions().map(cell).collect()
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    /// Each step is a key, the milliseconds to the next one, and whether the connection had room for a frame.
    #[test]
    fn any_run_of_frames_cut_short_anywhere_ends_as_a_full_redraw_does(
        steps in vec((select(&["w", "a", "s", "d", "e", "", "", "", "", "\r", "r", "h"][..]), 0..70u64, any::<bool>()), 1..40),
        size in select(&[(40, 20), (80, 24), (120, 40), (200, 60)][..]),
        caps in select(vec![COLOUR, Caps::new(Depth::Ansi16, false), Caps::new(Depth::Mono, true)]),
    ) {
        let mut rig = Rig::with(CROWDED, Saves::new(), size.into(), caps);
        for (key, pause, is_drawn) in steps {
            rig.keys(key).wait(pause);
            if is_drawn {
                rig.screen();
            }
        }
        let cut_short = rig.cells();
        prop_assert!(rig.keys("\x0c").cells() == cut_short, "a full redraw differs:\n{}", rig.screen());
        let at_rest = rig.wait(5000).cells();
        prop_assert!(rig.keys("\x0c").cells() == at_rest, "a full redraw differs at rest:\n{}", rig.screen());
        prop_assert_eq!(rig.visit.wake_at(), None);
    }
}

#[test]
fn keys_that_cut_moves_short_play_the_same_game() {
    let play = |pause| {
        let mut rig = Rig::new("2187 --seed 1");
        for key in ["a", "s", "d", "w", "e", "a", "s"] {
            rig.keys(key).wait(pause).screen();
        }
        rig.wait(1000).screen()
    };
    assert_eq!(play(10), play(1000));
}

#[test]
fn the_computer_and_replays_slide_too() {
    let frames_of_one_move = |rig: &mut Rig| {
        rig.keys("d");
        let mut frames: Vec<_> = (0..10).map(|_| rig.wait(25).screen()).collect();
        frames.dedup();
        frames.len()
    };
    assert!(frames_of_one_move(&mut Rig::new("2187 --auto --seed 1")) >= 4);
    let mut rig = Rig::new("2187 --seed 1");
    while !rig.keys(&"wasde".repeat(20)).screen().contains("Game over") {}
    assert!(frames_of_one_move(rig.keys("v")) >= 4);
}

#[test]
fn a_move_under_way_ends_with_its_next_frame_once_the_server_is_busy() {
    let mut rig = Rig::new(CROWDED);
    rig.keys("d").lacks("[");
    rig.visit.app.world.allows_motion = false;
    rig.wait(25).shows("[");
}
