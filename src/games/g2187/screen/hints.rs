//! The keys that the playing screen offers.

use super::{Play, Question};
use crate::{
    games::Ending,
    term::Key,
    ui::{Confirm, Hint, World},
};

pub fn hints(play: &Play, world: &World) -> Vec<Hint> {
    let keys = world.settings.keys;
    let restart = |does| Hint::new("R", does, Key::Char('r'));
    let undo = Hint::new("U", "undo", Key::Char('u'));
    let replay = Hint::new("V", "replay", Key::Char('v'));
    let mut hints = Vec::with_capacity(8);
    let practice = play.attempt.can_undo();
    let daily = play.is_daily();
    match play.question {
        Some(Question::GoOn) => {
            return vec![
                Hint::new("Enter", "go on", Key::Enter),
                restart(if daily { "end try" } else { "new game" }),
            ];
        }
        Some(_) => return Confirm::hints(),
        None if play.attempt.is_finished() => {
            hints.extend([
                restart(if daily { "again" } else { "new game" }),
                Hint::new("G", "review", Key::Char('g')),
            ]);
            hints.extend(Ending::hints(&play.attempt));
            hints.extend(practice.then_some(undo).into_iter().chain((!daily).then_some(replay)));
        }
        None => {
            hints.extend([
                Hint::group(keys.moves(), "move"),
                Hint::new(keys.merge(), "merge", Key::Char(' ')),
            ]);
            if practice {
                hints.extend([undo, Hint::new("T", "tip", Key::Char('t')), restart("new")]);
            } else {
                hints.push(restart(if daily { "end try" } else { "restart" }));
            }
            hints.push(Hint::help(world));
        }
    }
    hints.extend([Hint::BACK, Hint::quit(world)]);
    hints
}
