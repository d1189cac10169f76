//! Duels in plain mode and as JSON. A board's line is that of Dig, with the clock and the rivals added.

use std::{ops::ControlFlow, time::Instant};

use serde::Serialize;
use serde_json::{Value, json};

use super::{
    clock, dig_of,
    lanes::{Lane, Race},
    play::Play,
    screen::RULE,
    verdict,
};
use crate::{
    games::g2187::{
        dig::Dig,
        plain::{KeyReader, Line},
        rules::Step,
    },
    model::{Address, Duel, DuelCode, Run, Runner, TIME_LIMIT, counted},
    ui::SeenDuel,
};

/// So many rivals are told of after each move.
const MOST_RIVALS: usize = 5;

#[derive(Serialize)]
struct DuelLine<'a> {
    #[serde(flatten)]
    line: Line,
    code: String,
    seconds: i64,
    rivals: &'a [Lane],
}

pub struct PlainDuel {
    play: Play,
    json: bool,
    keys: KeyReader,
    has_printed_the_end: bool,
}

impl PlainDuel {
    /// What a person should read before their clock starts.
    pub fn greeting() -> String {
        format!("{RULE}\nKeys: w a s d move, e merges in place, q leaves with your clock running.\n\n")
    }

    /// Prints the first board; `None` until the player's clock runs.
    pub fn begin(seen: &SeenDuel, json: bool, now: Instant, out: &mut Vec<u8>) -> Option<Self> {
        let mut duel =
            Self { play: Play::begin(seen)?, json, keys: KeyReader::default(), has_printed_the_end: false };
        let _ = duel.print(Step::default(), seen, now, out);
        Some(duel)
    }

    /// The last board of a run that ended on an earlier visit.
    pub fn print_finished(seen: &SeenDuel, json: bool, now: Instant, out: &mut Vec<u8>) {
        if let Some(dig) = seen.own().and_then(|run| dig_of(&seen.duel.deal, run)) {
            let _ = print(
                &dig,
                Step::default(),
                true,
                json,
                Race::at(seen, seen.unix_millis(now)),
                &seen.duel,
                out,
            );
        }
    }

    pub fn feed(
        &mut self,
        input: &[u8],
        seen: &SeenDuel,
        now: Instant,
        out: &mut Vec<u8>,
    ) -> ControlFlow<()> {
        let mut keys = std::mem::take(&mut self.keys);
        let flow = keys.read(input, |key| {
            let step = self.play.press(key).unwrap_or_default();
            self.print(step, seen, now, out)
        });
        self.keys = keys;
        flow
    }

    pub fn warning(&self) -> Option<&'static str> {
        self.keys.warning()
    }

    pub fn is_over(&self) -> bool {
        self.play.is_over()
    }

    /// Whether the run has ended with no key, and so with no line to say so.
    pub fn is_out_of_time(&self) -> bool {
        self.is_over() && !self.has_printed_the_end
    }

    pub fn finish(&mut self, seen: &SeenDuel, now: Instant, out: &mut Vec<u8>) {
        if self.is_out_of_time() {
            let _ = self.print(Step::default(), seen, now, out);
        }
    }

    fn print(&mut self, step: Step, seen: &SeenDuel, now: Instant, out: &mut Vec<u8>) -> ControlFlow<()> {
        self.has_printed_the_end = self.is_over();
        let race = Race::at(seen, seen.unix_millis(now));
        print(&self.play.dig, step, self.has_printed_the_end, self.json, race, &seen.duel, out)
    }
}

fn print(
    dig: &Dig,
    step: Step,
    is_over: bool,
    json: bool,
    race: Race,
    duel: &Duel,
    out: &mut Vec<u8>,
) -> ControlFlow<()> {
    let line = Line::new(dig.standing(), step).in_dig(duel.deal.par, is_over);
    let (seconds, rivals) =
        (race.own.map_or(0, |own| own.seconds.into()), &race.rivals[..race.rivals.len().min(MOST_RIVALS)]);
    if json {
        out.extend(
            serde_json::to_vec(&DuelLine { line, code: duel.code.to_string(), seconds, rivals })
                .unwrap_or_default(),
        );
    } else {
        let _ = line.print(false, out);
        out.pop();
        let others = rivals.iter().map(|lane| lane.sentence(duel.deal.level) + "\n");
        out.extend(
            format!("Time left {}\n{}", clock(TIME_LIMIT - 1000 * seconds), others.collect::<String>())
                .bytes(),
        );
    }
    out.push(b'\n');
    if is_over { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
}

pub fn invitation_lines(code: DuelCode, address: &Address, json: bool) -> String {
    let command = address.duel(code);
    if json {
        return json!({ "code": code.to_string(), "command": command }).to_string() + "\n";
    }
    format!(
        "Your duel's code is {code}\nSend a friend this command, and run it yourself. It works for 7 days.\n\n{command}\n"
    )
}

pub fn results_json(duel: &Duel) -> Value {
    let entry = |(rank, run): (usize, &Run)| {
        json!({
            "rank": rank, "name": run.label(), "dug": run.is_dug(), "moves": run.turns.len(), "merges": run.merges(),
            "seconds": verdict::seconds(run), "bot": run.is_bot, "recording": run.runner == Runner::Recording,
            "rating": run.new_rating,
        })
    };
    json!({
        "code": duel.code.to_string(), "level": duel.deal.level, "par": duel.deal.par,
        "entries": duel.table().into_iter().map(entry).collect::<Value>(), "playing": playing(duel),
    })
}

fn playing(duel: &Duel) -> usize {
    duel.runs.iter().filter(|run| run.overdue_at().is_some()).count()
}

/// The table, and for one who has played, how they fared.
pub fn results_lines(SeenDuel { duel, player, .. }: &SeenDuel) -> String {
    let (table, own) = (duel.table(), duel.run_of(*player).filter(|run| run.finish.is_some()));
    let mut lines = vec![format!("Duel {}, level {}, par {}", duel.code, duel.deal.level, duel.deal.par)];
    lines.extend(table.iter().map(|(rank, run)| {
        let result = if run.is_dug() { "dug".into() } else { counted(run.merges().into(), "merge") };
        let (moves, bot) = (counted(run.turns.len() as u64, "move"), if run.is_bot { "  (bot)" } else { "" });
        format!("{rank:>3}  {:25} {result:8} {moves:>9} {:>6.1} s{bot}", run.label(), verdict::seconds(run))
    }));
    lines.extend(table.is_empty().then(|| "Nobody has finished yet.".into()));
    lines.extend(duel.is_anyone_playing().then(|| format!("{} still playing.", playing(duel))));
    if let Some(own) = own {
        let rival = table.iter().map(|(_, run)| run).find(|run| run.id != own.id);
        let words = [
            Some(verdict::headline(duel, own).0),
            rival.map(|rival| verdict::reason(duel, [own, rival], Some(*player))),
        ];
        lines.push(words.into_iter().flatten().collect::<Vec<_>>().join(" "));
        lines.extend(verdict::rating(duel, own));
    }
    lines.join("\n") + "\n"
}
