//! The screen on which a person plays: its state and its keys.

mod draw;
mod saving;

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use super::{
    help::Help,
    progress,
    replay::Replay,
    rules::{Board, Move, Record, Step, Tile},
    solver,
    view::Snapshot,
};
use crate::{
    model::{Edit, Result},
    term::Key,
    ui::{Context, Effect, Event, Hint, Notice, Page, Pending, Request, Screen, World},
};

const MARKS_LAST: Duration = Duration::from_millis(130);
const CONFETTI_FRAME: Duration = Duration::from_millis(90);
/// Tiles below 27 come too soon to be news.
const FIRST_MILESTONE: Tile = Tile::of_rank(4);
const MILESTONE_LASTS_MOVES: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Ranked,
    Daily,
    Practice,
    /// Neither saved nor ranked.
    Custom {
        seed: Option<u64>,
        board: Option<Board>,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Question {
    Restart,
    /// Q or Esc in a game that is not saved, or Q where it may be a slip for A.
    Leave(Key),
    GoOn,
}

pub struct Play {
    kind: Kind,
    record: Record,
    /// The length of the slot's text; 0 until this game is in it.
    saved_length: usize,
    /// What the last key did, while that is shown.
    marks: Step,
    marks_until: Option<Instant>,
    /// The move on which the highest tile was made.
    milestone: Option<usize>,
    /// Frames left, and when the next is due.
    confetti: Option<(u16, Instant)>,
    question: Option<Question>,
    /// Shown until the next move.
    message: Option<String>,
    tip: Pending<Option<Move>>,
    /// Asked for with the question whether to quit, so that it can say whether the game is saved.
    flush: Pending<()>,
    is_stored: bool,
}

impl Play {
    fn new(kind: Kind, record: Record) -> Self {
        Self {
            kind,
            record,
            saved_length: 0,
            marks: Step::default(),
            marks_until: None,
            milestone: None,
            confetti: None,
            question: None,
            message: None,
            tip: Pending::default(),
            flush: Pending::default(),
            is_stored: false,
        }
    }

    fn key(&mut self, key: Key, cx: &mut Context) {
        let finished = self.record.is_finished();
        let under_way = !finished && self.record.game.standing().moves > 0;
        let (practice, daily) = (self.kind == Kind::Practice, self.kind == Kind::Daily);
        match key {
            Key::Up => self.press(Move::Up, cx),
            Key::Left => self.press(Move::Left, cx),
            Key::Down => self.press(Move::Down, cx),
            Key::Right => self.press(Move::Right, cx),
            Key::Char(' ') => self.press(Move::Merge, cx),
            Key::Char('?') => cx.push(Help),
            Key::Char('u') | Key::Backspace if practice => self.undo(cx),
            Key::Char('t') | Key::Tab if practice => {
                let board = self.record.game.standing().board;
                self.tip = cx.solve(move || solver::move_toward(&board, None));
            }
            Key::Char('r') if under_way => self.question = Some(Question::Restart),
            Key::Char('r') | Key::Enter if finished && !daily => self.restart(cx),
            Key::Char('r') if !daily => self.question = Some(Question::Restart),
            Key::Char('c') if finished && daily => cx.push(Notice::share(&self.boast(cx.world))),
            Key::Char('v') if finished && !daily => {
                let link = self.outcome(cx.world).map(|outcome| cx.world.address.replay(outcome.id));
                cx.push(Replay::new(
                    self.record.game.clone(),
                    cx.world.player.name.clone(),
                    link.unwrap_or_default(),
                ));
            }
            Key::Char('q') if under_way => {
                self.question = Some(Question::Leave(key));
                (self.flush, self.is_stored) = (cx.ask(Request::Flush), false);
            }
            Key::Esc if under_way && self.saved_length == 0 => self.question = Some(Question::Leave(key)),
            _ => cx.usual(key),
        }
    }

    fn answer(&mut self, question: Question, key: Key, cx: &mut Context) {
        self.question = None;
        match (question, key) {
            (Question::GoOn, Key::Enter | Key::Esc | Key::Char('y' | 'c')) => self.confetti = None,
            (Question::GoOn, Key::Char('r' | 'q')) => self.key(key, cx),
            // Someone playing fast is still pressing keys, and should not miss the moment.
            (Question::GoOn, _) => self.question = Some(question),
            (Question::Restart, Key::Char('y') | Key::Enter) => self.restart(cx),
            (Question::Leave(key), Key::Char('y') | Key::Enter) => cx.usual(key),
            _ => {}
        }
    }

    fn press(&mut self, key: Move, cx: &mut Context) {
        let highest = self.record.game.standing().board.highest();
        let Some(step) = (!self.record.ended).then(|| self.record.game.press(key)).flatten() else { return };
        self.show(step, cx.world);
        self.save(|length| Edit { keep: length, text: key.letter().into() }, cx);
        let standing = *self.record.game.standing();
        let made = standing.board.highest();
        if made > highest && made >= FIRST_MILESTONE {
            self.milestone = Some(standing.moves);
            let frames = if made >= Tile::GOAL { 40 } else { 2 * u16::from(made.rank()) - 2 };
            self.confetti = cx.world.settings.motion.then(|| (frames, cx.world.now + CONFETTI_FRAME));
        }
        if standing.is_over() {
            self.finish(cx);
        } else if made == Tile::GOAL && highest < made {
            self.question = Some(Question::GoOn);
        }
        self.broadcast(cx);
    }

    fn undo(&mut self, cx: &mut Context) {
        if self.record.game.undo() {
            self.show(Step::default(), cx.world);
            self.milestone = None;
            self.save(|length| Edit { keep: length - 1, text: String::new() }, cx);
            self.broadcast(cx);
        }
    }

    fn show(&mut self, step: Step, world: &World) {
        self.marks = step;
        self.marks_until = world.settings.motion.then(|| world.now + MARKS_LAST);
        (self.message, self.tip) = (None, Pending::default());
        self.let_confetti_fall(world.now);
    }

    fn tick(&mut self, now: Instant) {
        if self.marks_until.take_if(|until| *until <= now).is_some() {
            self.marks = Step::default();
        }
        self.let_confetti_fall(now);
    }

    /// A step that is nearly due goes in the frame that is being drawn anyway, and keeps its pace.
    fn let_confetti_fall(&mut self, now: Instant) {
        if let Some((frames, due)) = self.confetti.take_if(|(_, due)| *due <= now + CONFETTI_FRAME / 2) {
            self.confetti = (frames > 1).then(|| (frames - 1, due.max(now) + CONFETTI_FRAME));
        }
    }

    fn broadcast(&self, cx: &mut Context) {
        if self.kind != Kind::Daily {
            let snapshot = Snapshot { standing: *self.record.game.standing(), marks: self.marks };
            cx.tell(Request::Broadcast(Some(Arc::new(snapshot))));
        }
    }

    fn boast(&self, world: &World) -> String {
        world.daily_boast("2187", self.record.daily.unwrap_or(world.today), &progress(&self.record))
    }

    fn tip(&mut self, tip: Result<Option<Move>>, world: &World) {
        let keys = world.settings.keys;
        self.message = Some(match tip {
            Err(error) => error.to_string(),
            Ok(None) => "No move is left.".into(),
            Ok(Some(Move::Merge)) => format!("Tip: merge in place ({})", keys.merge()),
            Ok(Some(key)) => {
                let way = ["↑ up", "← left", "↓ down", "→ right"][key as usize];
                format!("Tip: {way} ({})", &keys.moves()[key as usize..][..1])
            }
        });
    }
}

impl Screen for Play {
    fn title(&self) -> &str {
        match self.kind {
            Kind::Ranked => "2187",
            Kind::Daily => "Daily 2187",
            Kind::Practice => "2187 practice",
            Kind::Custom { .. } => "2187 unranked",
        }
    }

    fn handle(&mut self, event: Event, cx: &mut Context) {
        match (event, self.question) {
            (Event::Key(key), Some(question)) => self.answer(question, key, cx),
            (Event::Key(key), None) => self.key(key, cx),
            (Event::Tick, _) => self.tick(cx.world.now),
            (Event::Shown, _) if self.kind == Kind::Daily && self.record.is_finished() => {
                cx.emit(Effect::PrintOnExit(self.boast(cx.world)));
            }
            (Event::Shown, _) => self.broadcast(cx),
            (Event::Closing, _) => cx.tell(Request::Broadcast(None)),
            (Event::Answered, _) => {
                self.is_stored |= self.flush.take() == Some(Ok(()));
                if let Some(tip) = self.tip.take() {
                    self.tip(tip, cx.world);
                }
            }
            _ => {}
        }
    }

    fn draw(&self, page: &mut Page) {
        draw::draw(self, page);
    }

    fn hints(&self, world: &World) -> Vec<Hint> {
        let keys = world.settings.keys;
        let restart = |does| Hint::new("R", does, Key::Char('r'));
        let undo = Hint::new("U", "undo", Key::Char('u'));
        let replay = Hint::new("V", "replay", Key::Char('v'));
        let mut hints = Vec::with_capacity(8);
        match (self.question, self.kind) {
            (Some(Question::GoOn), _) => {
                return vec![
                    Hint::new("Enter", "go on", Key::Enter),
                    restart(if self.kind == Kind::Daily { "end try" } else { "new game" }),
                ];
            }
            (Some(_), _) => {
                return vec![Hint::new("Y", "yes", Key::Char('y')), Hint::new("N", "no", Key::Char('n'))];
            }
            (None, kind) if self.record.is_finished() => match kind {
                Kind::Daily => hints.push(Hint::new("C", "share", Key::Char('c'))),
                Kind::Practice => hints.extend([undo, restart("new game"), replay]),
                _ => hints.extend([restart("new game"), replay]),
            },
            (None, kind) => {
                hints.extend([
                    Hint::group(keys.moves(), "move"),
                    Hint::new(keys.merge(), "merge", Key::Char(' ')),
                ]);
                match kind {
                    Kind::Practice => {
                        hints.extend([undo, Hint::new("T", "tip", Key::Char('t')), restart("new")])
                    }
                    Kind::Daily => hints.push(restart("end try")),
                    _ => hints.push(restart("restart")),
                }
                hints.push(Hint::help(world));
            }
        }
        hints.extend([Hint::BACK, Hint::quit(world)]);
        hints
    }

    fn wake_at(&self) -> Option<Instant> {
        self.marks_until.into_iter().chain(self.confetti.map(|(_, due)| due)).min()
    }
}
