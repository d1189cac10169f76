//! Trace's keys. Every letter key types here, until the game is over.

mod render;

use ratatui::layout::Rect;

use super::{
    DAILY, PLACES, PRACTICE, STATISTICS, TraceStatistics,
    answers::is_sunday,
    counts_in_hunt,
    help::Help,
    practice,
    puzzle::{Puzzle, Refusal},
    review,
};
use crate::{
    games::{
        Attempt, Ending,
        duel::RunScreen,
        infinity::{
            letters_in,
            rules::{LENGTH, Word},
        },
    },
    model::{DailyScore, Day},
    term::{Ink, Key},
    ui::{Context, Effect, Event, Frame, Hint, Pending, Request, Screen, Tap, World},
};

pub struct Trace {
    attempt: Attempt<Puzzle>,
    ending: Ending,
    typed: String,
    refusal: Option<Refusal>,
    /// How many guesses before the last is the one whose arcs are drawn.
    looking_back: usize,
    /// The day that it is played for, and the title that says so, if that is an earlier one.
    past_day: Option<(Day, String)>,
    /// Asked for once a person's daily is finished.
    scores: Option<Pending<Vec<DailyScore>>>,
    statistics: Option<TraceStatistics>,
}

impl Trace {
    pub fn new(attempt: Attempt<Puzzle>) -> Self {
        Self {
            attempt,
            ending: Ending::default(),
            typed: String::new(),
            refusal: None,
            looking_back: 0,
            past_day: None,
            scores: None,
            statistics: None,
        }
    }

    pub fn of_past_day(puzzle: Puzzle, day: Day) -> Self {
        Self { past_day: Some((day, format!("Trace of {day}"))), ..Self::new(Attempt::unsaved(puzzle)) }
    }

    /// The day whose word is hidden.
    fn day(&self) -> Option<Day> {
        self.past_day.as_ref().map(|(day, _)| *day).or(self.attempt.daily())
    }

    /// Whether it has ended, and counts in the player's statistics.
    fn has_statistics(&self) -> bool {
        self.is_finished() && self.attempt.leaderboard().is_some_and(|leaderboard| leaderboard.id == DAILY.id)
    }

    fn update_statistics(&mut self, cx: &mut Context) {
        if self.has_statistics()
            && let Some(Ok(scores)) = self.scores.get_or_insert_with(|| cx.ask(Request::DailyScores)).take()
        {
            self.statistics = Some(TraceStatistics::of(&scores, cx.world.today));
        }
    }

    fn puzzle(&self) -> &Puzzle {
        self.attempt.game()
    }

    fn is_finished(&self) -> bool {
        self.attempt.is_finished()
    }

    /// The word whose arcs are drawn against the hidden one's.
    fn word_in_view(&self) -> &str {
        let guess = self.puzzle().guesses().iter().nth_back(self.looking_back);
        guess.filter(|_| self.typed.is_empty()).map_or(&self.typed, |guess| guess.as_str())
    }

    fn message(&self) -> (String, Ink) {
        if let Some(refusal) = self.refusal {
            (format!("{refusal} That cost no guess."), Ink::BAD)
        } else if let Some(notice) = &self.attempt.notice {
            (notice.clone(), Ink::ACCENT)
        } else if self.is_finished() {
            let ink = if self.puzzle().is_won() { Ink::GOOD } else { Ink::TEXT };
            (format!("{}\n{}", result(&self.attempt), self.ending.standing()), ink)
        } else if !self.puzzle().guesses().is_empty() {
            ("The hidden letter is → later in the alphabet, ← earlier, or = the same.".into(), Ink::DIM)
        } else if self.day().is_some_and(is_sunday) {
            ("Type a guess. On a Sunday, the hidden word is an infinity word.".into(), Ink::TEXT)
        } else {
            (first_clue(self.puzzle().answer), Ink::TEXT)
        }
    }

    fn has_review(&self) -> bool {
        self.is_finished() && !self.puzzle().guesses().is_empty()
    }

    fn type_text(&mut self, text: &str) {
        self.typed.extend(letters_in(text).chars().take(LENGTH - self.typed.len()));
    }

    fn playing_key(&mut self, key: Key, cx: &mut Context) {
        self.refusal = None;
        match key {
            Key::Enter if !self.typed.is_empty() => match super::guess(&mut self.attempt, &self.typed, cx) {
                Ok(_) | Err(Refusal::Over) => (self.typed, self.looking_back) = (String::new(), 0),
                Err(refusal) => self.refusal = Some(refusal),
            },
            Key::Backspace => _ = self.typed.pop(),
            Key::Ctrl('u' | 'w') => self.typed.clear(),
            Key::Up => {
                self.looking_back =
                    (self.looking_back + 1).min(self.puzzle().guesses().len().saturating_sub(1))
            }
            Key::Down => self.looking_back = self.looking_back.saturating_sub(1),
            Key::Char('?') => cx.push(Help::default()),
            Key::Char(key) => self.type_text(&key.to_string()),
            _ => cx.default_key(key),
        }
    }
}

/// Reads the two ends of the picture aloud, which shows how to read the rest.
fn first_clue(answer: Word) -> String {
    let places = answer.0.into_iter().zip(PLACES);
    let [earliest, latest] = [places.clone().min(), places.max()].map(|end| end.map_or("", |(_, name)| name));
    format!("Guess the word. Its {earliest} letter comes earliest in A-Z, and its {latest} latest.")
}

/// How a finished game went, in a line that fits a phone.
pub fn result(attempt: &Attempt<Puzzle>) -> String {
    match attempt.game().guesses().len() {
        count if counts_in_hunt(attempt) => format!("Found in {count}! It counts in Hunt too."),
        count if attempt.game().is_won() => format!("Found in {count}!"),
        _ => "Not found this time.".into(),
    }
}

impl Screen for Trace {
    fn title(&self) -> &str {
        self.past_day.as_ref().map_or(self.attempt.mode().unwrap_or(&PRACTICE).title, |(_, title)| title)
    }

    fn handle(&mut self, event: Event, cx: &mut Context) {
        match event {
            Event::Shown => self.attempt.check_day(cx),
            Event::Key(key) if !self.is_finished() => self.playing_key(key, cx),
            // Not Enter, which a player may well press twice on the winning guess.
            Event::Key(Key::Char('r')) => *self = Self::new(practice(rand::random())),
            Event::Key(Key::Char('g')) if self.has_review() => {
                cx.emit(Effect::Open(review::opening(self.puzzle().clone(), self.day(), None)))
            }
            Event::Key(Key::Char('t')) if self.has_statistics() => {
                cx.emit(Effect::Open(STATISTICS.opening()))
            }
            Event::Key(key) if !Ending::handle_key(key, &self.attempt, cx) => cx.default_key(key),
            Event::Paste(text) if !self.is_finished() => self.type_text(&text),
            Event::Tap(Tap::Row(row)) => {
                self.looking_back = self.puzzle().guesses().len().saturating_sub(row + 1)
            }
            _ => {}
        }
        self.ending.update(&self.attempt, cx);
        self.update_statistics(cx);
    }

    fn render(&self, frame: &mut Frame, area: Rect) {
        render::render(self, None, frame, area);
    }

    fn hints(&self, world: &World) -> Vec<Hint> {
        if self.is_finished() {
            let others = [Hint::new("R", "practice word", Key::Char('r')), Hint::BACK, Hint::quit(world)];
            let review = self.has_review().then_some(Hint::new("G", "review", Key::Char('g')));
            let statistics = self.has_statistics().then_some(Hint::new("T", "stats", Key::Char('t')));
            return review
                .into_iter()
                .chain(Ending::hints(&self.attempt))
                .chain(statistics)
                .chain(others)
                .collect();
        }
        let earlier = (self.puzzle().guesses().len() > 1).then_some(Hint::new("↑↓", "earlier arcs", Key::Up));
        let leave =
            if self.attempt.is_in_duel() { Hint::new("Esc", "give up", Key::Esc) } else { Hint::BACK };
        let always = [Hint::new("Enter", "guess", Key::Enter), Hint::new("?", "help", Key::Char('?')), leave];
        always.into_iter().chain(earlier).chain([Hint::new("Ctrl-C", "quit", Key::Ctrl('c'))]).collect()
    }

    fn takes_text(&self) -> bool {
        !self.is_finished()
    }

    fn is_open_daily(&self) -> bool {
        self.attempt.is_open_daily()
    }
}

impl RunScreen for Trace {
    fn render_in_duel(&self, clock: (String, Ink), frame: &mut Frame, area: Rect) -> Rect {
        render::render(self, Some(clock), frame, area)
    }
}
