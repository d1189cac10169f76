//! The `duel` command's flags.

use clap::{Args, FromArgMatches, error::ErrorKind};

use super::{game_of, plain::PlainDuel, report, screen::DuelScreen, usual_terms};
use crate::{
    games::{Ask, Command, Console, Launch, PlainOpening},
    model::{Intent, Terms},
    ui::{DuelRequest, JoinRequest, Opening, Request},
};

pub const COMMAND: Command = Command {
    name: "duel",
    title: "A quick duel at Dig",
    arguments: Options::augment_args,
    launch: |arguments, console| Options::from_arg_matches(arguments)?.launch(console),
};

/// Duel at Dig: against whoever is there, or against friends by a code
#[derive(Args)]
struct Options {
    /// The duel to play; without one, a quick duel
    code: Option<String>,
    /// Print a code, and the command to send a friend
    #[arg(long, conflicts_with_all = ["code", "results"])]
    new: bool,
    /// The new duel's level, from 1 to 5 [default: 3]
    #[arg(long, value_name = "N")]
    level: Option<u8>,
    /// Print the duel's table
    #[arg(long, requires = "code")]
    results: bool,
    /// Read w, a, s, d, e from stdin and print the board after each; automatic without a terminal
    #[arg(long)]
    plain: bool,
    /// Print JSON; a duel that is played this way counts as a bot's
    #[arg(long)]
    json: bool,
}

impl Options {
    fn terms(&self) -> Result<Terms, clap::Error> {
        let usual = usual_terms();
        let (levels, level) = (game_of(&usual).about().levels, self.level.unwrap_or(usual.level));
        if !(1..=levels).contains(&level) {
            return Err(clap::Error::raw(ErrorKind::InvalidValue, format!("the levels are 1 to {levels}\n")));
        }
        Ok(Terms { level, ..usual })
    }
    fn launch(self, console: Console) -> Result<Launch, clap::Error> {
        let (code, json) = (self.code.clone(), self.json);
        Ok(Launch::Plain(match code {
            _ if self.new => {
                let terms = self.terms()?;
                Ask::opening(
                    move |reply| Request::Duel(DuelRequest::Create(terms, None, reply)),
                    move |code, world| report::invitation(code, &world.address, json),
                )
            }
            _ if self.level.is_some() => {
                return Err(clap::Error::raw(ErrorKind::MissingRequiredArgument, "--level needs --new\n"));
            }
            Some(_) if self.results => Ask::opening(
                move |reply| {
                    Request::Duel(DuelRequest::Enter(
                        JoinRequest { code, intent: Intent::Look, is_bot: json },
                        reply,
                    ))
                },
                move |seen, _| {
                    if json { format!("{}\n", report::json(&seen.duel)) } else { report::text(&seen) }
                },
            ),
            _ if console.is_interactive() && !self.plain && !json => {
                return Ok(Launch::Screen(Opening::unsaved(move |_| {
                    DuelScreen::new(code.clone(), Intent::Arrive)
                })));
            }
            _ => PlainOpening::unsaved(PlainDuel::new(code, json, console.keyboard)),
        }))
    }
}
