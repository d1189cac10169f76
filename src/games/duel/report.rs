//! A duel's invitation and its table, as text and as JSON.

use serde_json::{Value, json};

use super::{Gauge, about, heading, verdict};
use crate::{
    model::{Address, Duel, DuelCode, Run, Runner},
    ui::SeenDuel,
};

pub fn invitation(code: DuelCode, address: &Address, json: bool) -> String {
    let command = address.duel(code);
    if json {
        return json!({ "code": code.to_string(), "command": command }).to_string() + "\n";
    }
    format!(
        "Your duel's code is {code}\nSend a friend this command, and run it yourself. It works for 7 days.\n\n{command}\n"
    )
}

pub fn json(duel: &Duel) -> Value {
    let game = about(duel);
    let entry = |(rank, run): (usize, &Run)| {
        let mut entry = json!({
            "rank": rank, "name": run.label(), game.won: run.is_won(), "moves": run.turns.len(),
            "seconds": verdict::seconds(run), "bot": run.is_bot, "recording": run.runner == Runner::Recording,
            "rating": run.new_rating.map(|(rating, _)| rating),
        });
        if let Gauge::Steps(step) = game.gauge {
            entry[format!("{step}s")] = run.progress().into();
        }
        entry
    };
    json!({
        "code": duel.code.to_string(), "game": game.id,
        "level": (duel.terms.level > 0).then_some(duel.terms.level), "par": (duel.deal.par > 0).then_some(duel.deal.par),
        "entries": duel.table().into_iter().map(entry).collect::<Value>(), "playing": playing(duel),
    })
}

fn playing(duel: &Duel) -> usize {
    duel.runs.iter().filter(|run| run.overdue_at().is_some()).count()
}

/// The table, and for one who has played, how they fared.
pub fn text(SeenDuel { duel, player, .. }: &SeenDuel) -> String {
    let (table, own) = (duel.table(), duel.run_of(*player).filter(|run| run.finish.is_some()));
    let (game, mut lines) = (about(duel), vec![format!("Duel {}: {}", duel.code, heading(duel))]);
    lines.extend(table.iter().map(|(rank, run)| {
        let result =
            if run.is_won() { game.won.into() } else { game.steps(run.progress()).unwrap_or("-".into()) };
        let (moves, bot) = (game.count(run.turns.len()), if run.is_bot { "  (bot)" } else { "" });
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
