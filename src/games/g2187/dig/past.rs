//! The digs of earlier days, which anyone may try freely.

use super::{DAILY, Dig, practice};
use crate::{
    games::{
        Seeded,
        past::{PastGame, check_is_over},
    },
    model::Day,
    ui::{Opening, World},
};

pub static LIST: PastGame = PastGame {
    daily: &DAILY,
    title: "Past digs",
    intro: "Try any of them freely, with undo and tips. Not ranked.",
    command: "dig",
    won: "dug",
    about: |day| format!("Level {}.", Dig::level_on(day)),
    opening: |day| Opening::unsaved(move |world| practice(Dig::deal_daily(&world.daily, DAILY.id, day))),
};

pub fn dig_of(day: Day, world: &World) -> Result<Dig, String> {
    check_is_over(day, "dig", world)?;
    Ok(Dig::deal_daily(&world.daily, DAILY.id, day))
}
