//! The digs of earlier days, which anyone may try freely.

use super::{DAILY, Dig, practice};
use crate::{
    games::{Choice, Picker, Seeded},
    model::Day,
    ui::{Opening, World},
};

const DAYS_LISTED: u16 = 28;

/// Today's dig is for one try, and a later one is a secret.
pub fn dig_of(day: Day, world: &World) -> Result<Dig, String> {
    if day < world.today {
        Ok(Dig::deal_daily(&world.daily, DAILY.id, day))
    } else if day > world.today {
        Err(format!("{day} has not come yet, in UTC. Choose a day before {}.", world.today))
    } else {
        Err(format!("{day} is not over yet, in UTC. For today's dig, leave out --day."))
    }
}

pub fn picker() -> Picker {
    Picker::new("Past digs", "Try any of them as often as you like, with undo and tips.", |_, world| {
        let choice = |day: Day| {
            let opening =
                Opening::unsaved(move |world| practice(Dig::deal_daily(&world.daily, DAILY.id, day)));
            let about = format!("Also: {}", world.address.screen(&format!("dig --day {day}")));
            let name = format!("{} {day}", Day::WEEKDAYS[day.weekday()]);
            Choice { status: format!("level {}", Dig::level_on(day)), ..Choice::new(name, about, opening) }
        };
        (world.today.0.saturating_sub(DAYS_LISTED)..world.today.0).rev().map(Day).map(choice).collect()
    })
}
