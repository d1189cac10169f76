//! Hunt: find the infinity words of English. Every letter key types here.

mod collection;
mod found;

use rand::seq::IteratorRandom;
use ratatui::layout::Rect;

use self::collection::Collection;
pub use self::found::Found;
use super::{
    HUNT,
    help::Help,
    rules::{Word, judge},
    view::{RULE, draw_arcs, draw_word, infinity},
    words::LISTS,
};
use crate::{
    games::{Save, UNREADABLE},
    model::Edit,
    term::{Ink, Key},
    ui::{Context, Event, Hint, Page, Screen, World, draw_sparkles, width},
};

/// More than five, so that a longer word is told that it is too long and not cut short.
const MAX_TYPED: usize = 9;
/// The fifth letter is the first again.
const MOST_REVEALED: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Answer {
    Found,
    Bonus,
    Again,
    NotInDictionary,
    Fails,
}

pub struct Hunt {
    found: Found,
    is_saved: bool,
    typed: String,
    /// What Enter made of `typed`. The next letter starts a new word.
    answer: Option<Answer>,
    /// A word to find, and how many of its letters are given away.
    hint: Option<(Word, usize)>,
}

impl Hunt {
    pub fn open(save: Save, _: &mut Context) -> Box<dyn Screen> {
        let found = save.text.and_then(|text| text.parse().ok());
        Box::new(Self {
            is_saved: found.is_some(),
            found: found.unwrap_or_default(),
            typed: String::new(),
            answer: None,
            hint: None,
        })
    }

    fn type_letter(&mut self, letter: char) {
        if letter.is_ascii_alphabetic() {
            if self.answer.take().is_some() {
                self.typed.clear();
            }
            if self.typed.len() < MAX_TYPED {
                self.typed.push(letter.to_ascii_uppercase());
            }
        }
    }

    fn submit(&mut self, cx: &mut Context) {
        let answer = match judge(&self.typed) {
            Err(_) => Answer::Fails,
            Ok(word) if self.found.has(&word) => Answer::Again,
            Ok(word) if LISTS.goal.contains(&word) => Answer::Found,
            Ok(word) if LISTS.bonus.contains(&word) => Answer::Bonus,
            Ok(_) => Answer::NotInDictionary,
        };
        if let (Answer::Found | Answer::Bonus, Some(word)) = (answer, Word::new(&self.typed)) {
            self.found.0.push(word);
            self.hint.take_if(|(hinted, _)| *hinted == word);
            if self.is_saved {
                cx.save(Edit::replace(self.found.to_string()), None);
            }
        }
        self.answer = Some(answer);
    }

    fn give_hint(&mut self) {
        let unfound =
            |list: &'static [Word]| list.iter().filter(|word| !self.found.has(word)).choose(&mut rand::rng());
        self.hint = match self.hint {
            Some((word, revealed)) => Some((word, MOST_REVEALED.min(revealed + 1))),
            None => unfound(&LISTS.goal).or_else(|| unfound(&LISTS.bonus)).map(|&word| (word, 1)),
        };
        self.clear();
    }

    fn clear(&mut self) {
        self.typed.clear();
        self.answer = None;
    }

    fn message(&self, page: &Page) -> (String, Ink) {
        let word = &self.typed;
        match (self.answer, self.hint) {
            (Some(Answer::Found), _) if self.is_complete() => {
                (format!("Found {word}, the last of them all! Bonus words remain."), Ink::GOOD)
            }
            (Some(Answer::Found), _) => (format!("Found {word}!"), Ink::GOOD),
            (Some(Answer::Bonus), _) => (format!("Found {word}, a rare bonus word!"), Ink::GOOD),
            (Some(Answer::Again), _) => (format!("You already found {word}."), Ink::COOL),
            (Some(Answer::NotInDictionary), _) => {
                (format!("{word} has the right shape, but is not in our dictionary."), Ink::ACCENT)
            }
            (Some(Answer::Fails), _) => (
                format!("{word} {}.", judge(word).err().map(|fault| fault.to_string()).unwrap_or_default()),
                Ink::BAD,
            ),
            (None, Some((hinted, revealed))) => {
                (format!("Hint: {:_<5}", &hinted.as_str()[..revealed]), Ink::ACCENT)
            }
            (None, None) if !self.is_saved => (UNREADABLE.into(), Ink::BAD),
            (None, None) if self.found.0.is_empty() => {
                (format!("Type a word whose arcs draw {}. Try ALPHA, then Enter.", infinity(page)), Ink::TEXT)
            }
            (None, None) => (RULE.into(), Ink::DIM),
        }
    }

    fn is_complete(&self) -> bool {
        self.found.count_in(&LISTS.goal) == LISTS.goal.len()
    }

    /// The total, and under it how many are left for each first letter.
    fn draw_progress(&self, page: &mut Page, area: Rect) {
        let summary = format!(
            " {}{} ",
            self.found.summary(),
            if page.is_narrow() { ". Left:" } else { ". Left, by first letter:" }
        );
        let done = self.found.count_in(&LISTS.goal) as u64;
        page.bar(Rect { height: 1, ..area }, done, LISTS.goal.len() as u64, Ink::GOOD);
        page.centred(area, area.y, &summary, Ink::TEXT);
        let letters: Vec<_> = self.found.remaining().collect();
        let per_row = letters.len().div_ceil(usize::from(area.height - 1));
        for (row, y) in letters.chunks(per_row).zip(area.y + 1..) {
            let entries: Vec<_> =
                row.iter().map(|(letter, left)| (format!("{letter}{left}  "), *left)).collect();
            let mut x = area.x
                + (area.width + 2).saturating_sub(entries.iter().map(|(text, _)| width(text)).sum()) / 2;
            for (text, left) in entries {
                x = page.text(x, y, &text[..1], if left == 0 { Ink::GOOD.into() } else { Ink::TEXT.bold() });
                x = page.text(x, y, &text[1..], if left == 0 { Ink::GOOD } else { Ink::DIM });
            }
        }
    }
}

impl Screen for Hunt {
    fn title(&self) -> &str {
        HUNT.title
    }

    fn handle(&mut self, event: Event, cx: &mut Context) {
        match event {
            Event::Key(Key::Enter) if self.answer.is_some() => self.clear(),
            Event::Key(Key::Enter) if !self.typed.is_empty() => self.submit(cx),
            Event::Key(Key::Backspace) => {
                self.answer = None;
                self.typed.pop();
            }
            Event::Key(Key::Ctrl('u' | 'w')) => self.clear(),
            Event::Key(Key::Tab | Key::Char('/')) => self.give_hint(),
            Event::Key(Key::Down) => cx.push(Collection::new(self.found.clone())),
            Event::Key(Key::Char('?')) => cx.push(Help::default()),
            Event::Key(Key::Char(letter)) => self.type_letter(letter),
            Event::Key(key) => cx.usual(key),
            Event::Paste(text) => text
                .split_whitespace()
                .take(1)
                .flat_map(str::chars)
                .for_each(|letter| self.type_letter(letter)),
            _ => {}
        }
    }

    fn draw(&self, page: &mut Page) {
        let area = page.middle(70, 28);
        let progress_rows = if page.is_narrow() { 3 } else { 2 };
        let progress = Rect {
            y: area.bottom() - progress_rows - u16::from(!page.is_narrow()),
            height: progress_rows,
            ..area
        };
        let message_y = progress.y - 2;
        let is_new = matches!(self.answer, Some(Answer::Found | Answer::Bonus));
        match self.hint {
            Some((word, revealed)) if self.typed.is_empty() => {
                let y = draw_word(page, area.y, &word.as_str()[..revealed], Ink::ACCENT);
                draw_arcs(page, y, message_y, word.as_str(), false, Some(revealed));
            }
            _ => {
                let y = draw_word(
                    page,
                    area.y,
                    &self.typed,
                    if is_new { Ink::GOOD } else { Ink::tile(usize::from(self.answer.is_none())) },
                );
                draw_arcs(page, y, message_y, &self.typed, self.answer.is_some(), None);
            }
        }
        let (message, ink) = self.message(page);
        page.centred_paragraph(
            Rect { y: message_y, height: 2, ..page.middle(80, 0) },
            message_y,
            &message,
            ink,
        );
        self.draw_progress(page, progress);
        if self.answer == Some(Answer::Found) && self.is_complete() {
            draw_sparkles(page, Rect { height: message_y - page.area.y, ..page.area }, 0);
        }
    }

    fn hints(&self, _: &World) -> Vec<Hint> {
        vec![
            Hint::new("Enter", "check", Key::Enter),
            Hint::new("Tab", "hint", Key::Tab),
            Hint::new("Down", "collection", Key::Down),
            Hint::new("?", "help", Key::Char('?')),
            Hint::BACK,
            Hint::new("Ctrl-C", "quit", Key::Ctrl('c')),
        ]
    }

    fn takes_text(&self) -> bool {
        true
    }
}
