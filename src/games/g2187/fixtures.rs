//! Ready-made games for the screens' tests, which cannot reach the engine themselves.

use super::{
    autoplay::Autoplay,
    dig::{self, Dig},
    par,
    rules::{Game, Record},
};
use crate::{
    games::{self, Seeded},
    model::{Dailies, Day, GameResult},
};

/// The keys with which the solver makes par on a day's dig.
pub fn par_keys(dailies: &Dailies, day: Day) -> String {
    dug_on_par(dailies, day).game().letters()
}

/// The result of a day's dig that made par.
pub fn dug_daily(dailies: &Dailies, day: Day) -> GameResult {
    games::Record::new(dug_on_par(dailies, day), Some(day)).result(dig::DAILY.id)
}

fn dug_on_par(dailies: &Dailies, day: Day) -> Dig {
    let mut dig = Dig::deal_daily(dailies, dig::DAILY.id, day);
    while let Some(key) = par::par_key(&dig.state().board) {
        dig.press(key);
    }
    dig
}

/// The save of a game that one more key wins, that key, and the moves that the win then took.
pub fn almost_won() -> (String, char, u64) {
    let mut game = Game::new(1, None);
    loop {
        let key = Autoplay::default().key(&game.state().board).unwrap();
        game.press(key);
        if game.state().is_won() {
            let moves = game.state().moves;
            return (Record::new(game.up_to(moves - 1), None).to_string(), key.letter(), moves as u64);
        }
    }
}
