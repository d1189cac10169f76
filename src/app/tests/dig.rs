//! Dig on screen: the daily, its ending and its review, and training.

use super::*;
use crate::games::fixtures;

/// The keys with which the solver digs the rig's daily.
fn par_keys(rig: &Rig) -> String {
    let world = &rig.visit.app.world;
    fixtures::par_keys(&world.daily, world.today)
}

#[test]
fn the_daily_has_one_try_with_no_undo_or_tips_and_ends_with_rank_and_streak() {
    let mut rig = Rig::new("dig");
    let keys = par_keys(&rig);
    rig.shows("Goal: make 2187.").shows("one try").keys(&keys[..1]).shows("Next: three 27s");
    for key in ["u", "t"] {
        rig.keys(key).shows("This try has no undo").shows("Moves                 1").lacks("Tip");
    }
    rig.keys(&keys[1..]).shows("Dug, on par!").shows("Rank 1 of 1. Streak 1.");
    let result = &rig.finished()[0];
    assert_eq!(
        (&result.leaderboard[..], result.score, result.feat),
        ("dig", 1000 - keys.len() as u64, keys.len() as u64)
    );

    rig.keys("c").shows("Dig: dug in").shows("ssh play.example.org").keys("\x1b");
    rig.keys("b").shows("[Dig]").shows("BriskOtter42 (you)").keys("\x1b");
    let saves = rig.saves();
    rig.keys("r").shows("Dig, unranked").keys("t").shows("Tip: best first").keys(&keys).shows("Dug, on par!");
    rig.shows("Daily streak 1.");
    assert_eq!((rig.saves(), rig.finished().len()), (saves, 1));
    rig.keys("\x1b").keys("\x1b").shows(&format!("● dug in {0}, par {0}", keys.len())).shows("streak 1");
    assert_eq!(rig.visit.app.exit_card, Some(stored::TODAY));
}

#[test]
fn giving_up_uses_the_try_even_before_a_move() {
    let mut rig = Rig::new("dig --again");
    rig.shows("try is not").keys("rn");
    assert!(rig.saves().is_empty());
    rig.keys("ry").shows("Not dug.");
    rig.keys("c").shows("not dug, 0 of 4 merged").keys("\x1b");
    assert_eq!((rig.finished()[0].score, rig.finished()[0].daily), (0, Some(stored::TODAY)));
    Rig::with("dig --again", rig.saves(), Size::new(80, 24), COLOUR).shows("Dig, unranked");
    rig.keys("\x1b").shows("× not dug");
}

#[test]
fn midnight_ends_a_try_as_it_stands_and_deals_anew_for_one_not_begun() {
    let tomorrow = i64::from(stored::TODAY.0 + 1) * Day::SECONDS;
    let (mut begun, mut idle) = (Rig::new("dig"), Rig::new("dig"));
    begun.keys("as");
    for rig in [&mut begun, &mut idle] {
        rig.visit.login().arcade.clock.set(tomorrow);
        rig.wait(1).run();
    }
    idle.shows("2026-12-26. One try");
    assert!(idle.finished().is_empty());
    begun.shows("ended at midnight").keys("dw").shows("Moves                 2");
    assert_eq!(begun.finished()[0].daily, Some(stored::TODAY));
    begun.keys("r").shows("2026-12-26. One try").shows("Moves                 0");
}

#[test]
fn a_past_day_is_the_deal_that_it_was_and_a_coming_one_is_refused() {
    let keys = par_keys(&Rig::new("dig"));
    let mut later = Rig::on(Day(stored::TODAY.0 + 2), "play", Saves::new(), Size::new(80, 24), COLOUR);
    later.open("More 2187/Past digs/Fri 2026-12-25").keys(&keys).shows("Dug, on par!");
    assert!(later.saves().is_empty());
    Rig::new("dig --day 2026-12-25").shows("is not over yet");
    Rig::new("dig --day 2026-12-26").shows("has not come yet");
}

#[test]
fn training_is_resumed_and_remembers_each_level() {
    let mut rig = Rig::new("dig --level 5");
    rig.keys("wasd").shows("Moves                 4").keys("u").keys("\x1b");
    rig.open("More 2187/Dig training")
        .shows("Moves                 3")
        .keys("ry")
        .shows("Level 5: 0 of 1 dug");
    rig.keys("1").shows("Level 1. Not ranked.");
    while !rig.screen().contains("Dug,") {
        let screen = rig.keys("t").screen();
        let first = screen
            .split_once("best first")
            .unwrap()
            .1
            .lines()
            .nth(1)
            .unwrap()
            .chars()
            .skip(53)
            .collect::<String>();
        let key =
            ["↑", "←", "↓", "→", "E"].iter().position(|symbol| first.trim().starts_with(symbol)).unwrap();
        rig.keys(&"wasde"[key..=key]);
    }
    rig.keys("\x1b").open("Dig training").shows("1 of 1 dug, par").shows("0 of 1 dug");
    assert_eq!(
        rig.finished().iter().map(|game| &game.leaderboard[..]).collect::<Vec<_>>(),
        ["dig-training"; 2]
    );
}

#[test]
fn a_review_finds_mistakes_and_playing_on_from_it_harms_no_save() {
    let mut rig = Rig::new("2187 --daily");
    rig.keys(&"asdw".repeat(10)).keys("ry").shows("Rank 1 of 1. Streak 1.");
    let saves = rig.saves();
    rig.keys("g").shows("Accuracy").keys("d").shows("Move 1 of 40").keys("s").shows("better:");
    let board =
        |screen: String| screen.lines().map(|row| row.chars().take(48).collect()).collect::<Vec<String>>();
    assert_ne!(board(rig.screen()), board(rig.keys("e").wait(400).shows("Best line from move").screen()));
    rig.keys("bddp")
        .shows("2187 unranked")
        .shows("Moves                 2")
        .keys("uu")
        .shows("Moves                 0");
    assert_eq!(rig.keys("wasd").saves(), saves);
    rig.keys("\x1b").keys("y").keys("\x1b").keys("\x1b").open("Profile").keys("d").shows("Daily 2187");
    rig.keys("\r").shows("2187 review").keys("d").shows("Move 1 of 40");
}

#[test]
fn making_2187_is_a_win_at_once_and_gives_no_seed_away() {
    let (before, last, moves) = fixtures::almost_won();
    let mut rig = Rig::with("2187", Saves::from([("2187".into(), before)]), Size::new(80, 24), COLOUR);
    rig.keys(&last.to_string()).shows("You made 2187!").keys("\rwasd");
    let [win] = &rig.finished()[..] else { panic!("{:?}", rig.finished()) };
    assert_eq!((&win.leaderboard[..], &win.record[..]), ("2187-wins", ""));
    rig.keys("\x1b").shows("Continue 2187").open("Profile").shows(&crate::model::grouped(moves));
}

#[test]
fn the_lobby_counts_down_to_the_next_dailies() {
    let mut rig = Rig::new("play");
    rig.shows("next in 12 h").wait(3_600_000).shows("next in 11 h").wait(37_830_000).shows("next in 30 min");
}

#[test]
fn a_tip_on_a_phone_numbers_all_five_keys() {
    let mut rig = Rig::with("dig --level 3 --seed 1", Saves::new(), Size::new(40, 20), COLOUR);
    rig.keys("t").shows("Tip: 1. ").shows("3. ").shows("  5. ");
}

#[test]
fn an_unranked_dig_ends_with_a_ladder_up_to_2187_and_a_key_for_scores() {
    let mut rig = Rig::new("dig --level 1 --seed 1");
    rig.keys("as").shows("Dug, on par!").lacks("6561").shows("B scores").keys("b").shows("[Dig]");
    Rig::with("dig", Saves::new(), Size::new(200, 60), COLOUR).shows("D I G   F O R");
}

#[test]
fn the_levels_can_be_reached_from_a_training_dig_under_way() {
    let mut rig = Rig::new("dig --level 5");
    rig.keys("wasd").shows("V levels").keys("v").shows("under way").shows("ends your level 5");
    rig.keys("\x1b").shows("Level 5. Not ranked.").keys("v").keys("\r").shows("Level 1. Not ranked.");
}

#[test]
fn a_ranked_game_says_why_it_has_no_undo_or_tips() {
    for key in ["u", "t"] {
        Rig::new("2187").keys(key).shows("Undo and tips are only");
    }
}

#[test]
fn a_phone_names_every_milestone_even_on_a_bad_move() {
    let mut rig = Rig::with("2187 --daily", Saves::new(), Size::new(40, 20), COLOUR);
    rig.keys(&"asdw".repeat(40)).keys("ry").keys("g").shows("Accuracy");
    let mut milestones = 0;
    while !rig.keys("m").screen().contains("No later milestone") {
        rig.shows("Milestone: ");
        milestones += 1;
    }
    assert!(milestones > 0);
}

#[test]
fn reviews_and_practice_that_open_each_other_do_not_pile_up() {
    let mut rig = Rig::new("dig --level 5 --seed 1");
    rig.keys("asry");
    for _ in 0..20 {
        rig.keys("g").shows("Dig review").keys("fpry").shows("Not dug");
    }
    let steps_back = (1..100).find(|_| rig.keys("\x1b").visit.app.is_in_lobby());
    assert_eq!(steps_back, Some(11));
}

#[test]
fn a_training_dig_that_is_taken_back_and_finished_again_is_one_result_on_no_board() {
    let save = "dig1 15178820017309174238 - 1:2:000070000000000000000000000070000700//a";
    let saves = Saves::from([("dig-training".into(), save.into())]);
    let mut rig = Rig::with("dig --level 1", saves, Size::new(80, 24), COLOUR);
    assert_eq!(rig.keys("s").shows("Dug").finished().len(), 1);
    let results = rig.keys("usuwry").finished();
    assert!(results.len() == 1 && results[0].record.contains("//aw"), "{results:?}");
    let login = rig.visit.login();
    let page = rig.runtime.block_on(login.scores("dig-training", crate::model::Period::AllTime)).unwrap();
    assert_eq!(page.players, 0);
}
