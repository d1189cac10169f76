//! A duel as its watchers see it: every lane, and no board. Anyone who watches may be yet to play the deal.

use std::time::Instant;

use ratatui::{
    layout::{
        Constraint::{Fill, Length},
        Layout, Rect,
    },
    text::Line,
};
use serde::{Deserialize, Serialize};

use super::{
    lanes::{Lane, LanesView, Race},
    verdict,
};
use crate::{
    model::GameKind,
    term::Ink,
    ui::{Frame, Scene, SeenDuel, centered, prose},
};

/// So many fit a screen, and a message on the bus.
const MOST_LANES: usize = 12;

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct DuelScene {
    level: u8,
    par: usize,
    /// The watched player's comes first.
    players: Vec<Lane>,
    result: Option<String>,
}

impl DuelScene {
    /// `None` until the player has started.
    pub fn of(seen: &SeenDuel, now: Instant) -> Option<Self> {
        let (Race { own, rivals, .. }, duel) = (Race::at(seen, seen.unix_millis(now)), &seen.duel);
        let players = [own?].into_iter().chain(rivals).take(MOST_LANES).collect();
        Some(Self {
            level: duel.deal.level,
            par: duel.deal.par,
            players,
            result: verdict::for_watchers(duel),
        })
    }
}

impl Scene for DuelScene {
    fn kind(&self) -> GameKind {
        GameKind::Ranked
    }

    fn score(&self) -> u64 {
        self.players.iter().map(|lane| 729 * u64::from(lane.merges)).sum()
    }

    fn summary(&self) -> String {
        match &self.players[..] {
            [_, rival] => format!("a duel, against {}", rival.name),
            _ => format!("a duel, level {}", self.level),
        }
    }

    fn encode(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }

    fn lines(&self, json: bool) -> Vec<u8> {
        let sentences = self.players.iter().map(|lane| lane.sentence(self.level)).chain(self.result.clone());
        let text = if json { self.encode() } else { sentences.map(|line| line + "\n").collect() };
        (text + "\n").into()
    }

    fn render(&self, frame: &mut Frame, area: Rect, _: &str, _: Option<Instant>) {
        let all = centered(area, 56, 3 * self.players.len() as u16 + 6);
        let [title, lanes, foot] = Layout::vertical([Length(2), Fill(1), Length(3)]).areas(all);
        let heading = format!("A duel at level {}, par {}", self.level, self.par);
        frame.render_cached(Line::styled(heading, Ink::TEXT.bold()).centered(), title);
        frame.render_cached(
            LanesView { lanes: &self.players, has_own: true, level: self.level, look: frame.look },
            lanes,
        );
        let text = match &self.result {
            Some(result) => prose(&**result).style(Ink::GOOD.bold()),
            None => prose("The boards are hidden,\nsince others may yet play this deal.").style(Ink::DIM),
        };
        frame.render_widget(text.centered(), foot);
    }

    fn wake_at(&self, _: Instant, _: Instant) -> Option<Instant> {
        None
    }
}
