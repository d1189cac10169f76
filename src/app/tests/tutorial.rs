//! The first minute of 2187.

use super::*;

#[test]
fn each_lesson_waits_for_its_key_and_then_shows_what_it_says() {
    let mut rig = Rig::new("2187");
    rig.keys("ht").shows("1 of 5").keys("w").shows("Not that key").shows("Score                 0");
    let lessons = [("a", 3), ("d", 9), ("a", 27), ("e", 81), ("a", 243)].map(|(key, points)| {
        let screen = rig.keys(key).wait(300).shows(&format!("Score{points:>18}")).screen();
        rig.keys("\r");
        screen
    });
    insta::assert_snapshot!(lessons.concat());
    rig.shows("Moves                 0");
}

#[test]
fn enter_skips_no_lesson() {
    let mut rig = Rig::new("2187");
    rig.keys("hta\rw").shows("Not that key").keys("\r").shows("2 of 5").shows("The middle stays");
    rig.keys("\r").shows("2 of 5").keys("d\r").shows("3 of 5");
}

#[test]
fn every_lesson_fits_a_phone() {
    let mut rig = Rig::with("2187", Saves::new(), Size::new(40, 20), COLOUR);
    rig.keys("ht");
    for (key, last_word) in
        [("a", "tile."), ("d", "wall."), ("a", "ways."), ("e", "room."), ("a", "instead.")]
    {
        rig.keys(key).shows(last_word).keys("\r");
    }
}

#[test]
fn the_rule_is_shown_until_it_is_learnt() {
    let mut rig = Rig::new(&format!("2187 --board 9,9,9,.,.,.{}", "/.,.,.,.,.,.".repeat(5)));
    rig.shows("Three equal tiles").keys("e").lacks("Three equal tiles");
}

#[test]
fn only_a_ranked_game_is_compared_with_the_best() {
    Rig::new("2187").shows("Best");
    Rig::new("2187 --practice").lacks("Best");
    Rig::new("2187 --seed 1").lacks("Best");
}
