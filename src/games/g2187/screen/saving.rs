//! How a game begins from its slot, is written to it, and ends on the boards.

use std::sync::Arc;

use super::{Kind, Play};
use crate::{
    games::{
        UNREADABLE,
        g2187::{
            DAILY, PRACTICE, RANKED,
            rules::{Board, Game, Record},
        },
    },
    model::{Edit, GameId, Outcome, counted, slot_family},
    ui::{Context, Effect, Opening, World},
};

impl Play {
    pub fn opening(slot: &str) -> Opening {
        let kind = match slot_family(slot) {
            DAILY => Kind::Daily,
            PRACTICE => Kind::Practice,
            _ => Kind::Ranked,
        };
        let turns_with_the_day = slot == DAILY;
        Opening {
            slot: Some(slot.into()),
            build: Arc::new(move |saved, cx| {
                let mut play = Self::resume(kind, saved, cx.world);
                if turns_with_the_day && play.record.daily.is_some_and(|day| day < cx.world.today) {
                    play.turn_day(cx);
                }
                Box::new(play)
            }),
        }
    }

    pub fn custom(seed: Option<u64>, board: Option<Board>) -> Self {
        let game = Game::new(seed.unwrap_or_else(rand::random), board);
        Self::new(Kind::Custom { seed, board }, Record::new(game, None))
    }

    fn fresh(kind: Kind, world: &World) -> Self {
        let (seed, daily) = match kind {
            Kind::Custom { seed, board } => return Self::custom(seed, board),
            Kind::Daily => (world.daily.seed(DAILY, world.today), Some(world.today)),
            Kind::Ranked | Kind::Practice => (rand::random(), None),
        };
        Self::new(kind, Record::new(Game::new(seed, None), daily))
    }

    fn resume(kind: Kind, saved: Option<String>, world: &World) -> Self {
        let unreadable = || Self { message: Some(UNREADABLE.into()), ..Self::custom(None, None) };
        let Some(text) = saved else { return unreadable() };
        match text.parse::<Record>() {
            Ok(record) if kind == Kind::Ranked && record.is_finished() => Self::fresh(kind, world),
            Ok(record) => Self { saved_length: text.len(), ..Self::new(kind, record) },
            Err(()) if text.is_empty() => Self::fresh(kind, world),
            Err(()) => unreadable(),
        }
    }

    /// Closes an earlier day's try where it stands, and deals today's.
    fn turn_day(&mut self, cx: &mut Context) {
        let unfinished = self.record.daily.filter(|_| !self.record.is_finished());
        let points = counted(self.record.game.standing().score, "point");
        self.end(cx);
        *self = Self::fresh(Kind::Daily, cx.world);
        self.message = unfinished.map(|day| format!("Your try of {day} counted for its day with {points}."));
    }

    /// A game is first written on its first move, so a visit with no play stores nothing.
    pub(super) fn save(&mut self, change: impl FnOnce(usize) -> Edit, cx: &mut Context) {
        if matches!(self.kind, Kind::Custom { .. }) {
            return;
        }
        let edit = if self.saved_length == 0 {
            Edit::replace(self.record.to_string())
        } else {
            change(self.saved_length)
        };
        self.saved_length = edit.keep + edit.text.len();
        cx.save(edit, self.outcome(cx.world).filter(|_| self.record.is_finished()));
    }

    /// A daily has only one try, so there this ends it and deals no other.
    pub(super) fn restart(&mut self, cx: &mut Context) {
        self.end(cx);
        if self.kind != Kind::Daily {
            if self.saved_length > 0 {
                cx.save(Edit::replace(String::new()), None);
            }
            *self = Self::fresh(self.kind, cx.world);
            self.broadcast(cx);
        }
    }

    fn end(&mut self, cx: &mut Context) {
        if !self.record.is_finished() && self.record.game.standing().moves > 0 {
            self.record.ended = true;
            self.save(|length| Edit { keep: length, text: ".".into() }, cx);
            self.finish(cx);
        }
    }

    pub(super) fn finish(&self, cx: &mut Context) {
        if self.kind == Kind::Daily {
            cx.emit(Effect::PrintOnExit(self.boast(cx.world)));
        }
    }

    /// `None` for a game that is not ranked.
    pub(super) fn outcome(&self, world: &World) -> Option<Outcome> {
        let standing = self.record.game.standing();
        let board = match self.kind {
            Kind::Ranked if standing.score > 0 => RANKED,
            Kind::Daily => DAILY,
            _ => return None,
        };
        Some(Outcome {
            id: GameId::of(world.player.id, board, self.record.game.seed()),
            board: board.into(),
            score: standing.score,
            feat: standing.board.highest().value(),
            daily: self.record.daily,
            record: self.record.to_string(),
        })
    }
}
