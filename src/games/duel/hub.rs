//! Where duels begin: a challenge, a quick duel or a code, and the player's own duels with their news.

use ratatui::{
    layout::{
        Constraint::{Fill, Length},
        Layout, Rect,
    },
    text::Line,
};

use super::{RATINGS, screen::DuelScreen, usual_terms};
use crate::{
    games::Choice,
    model::{DuelCode, DuelNews, DuelSummary, Intent, Terms, counted},
    term::{Ink, Key},
    ui::{
        Context, Dialog, DuelRequest, Effect, Event, Field, Frame, Hint, Menu, Notice, Pending, Request,
        Screen, Tap, World, centered, prose,
    },
};

const ACTIONS: [(&str, &str); 4] = [
    ("Challenge", "Get one ssh command to send to a friend, or to a whole team."),
    ("Quick duel", "Play whoever is there, a recorded run or the computer. Rated."),
    ("Enter a code", "Play the duel that someone has sent you."),
    ("Ratings", "The best players of quick duels."),
];

pub struct Hub {
    menu: Menu,
    terms: Terms,
    duels: Vec<DuelSummary>,
    next_duels: Pending<Vec<DuelSummary>>,
    created: Pending<DuelCode>,
    code: Option<Field>,
}

impl Default for Hub {
    fn default() -> Self {
        let (menu, duels, next_duels, created) = Default::default();
        Self { menu, terms: usual_terms(), duels, next_duels, created, code: None }
    }
}

/// The latest news of a player's duels, as a short status and as a sentence.
pub fn news(duels: &[DuelSummary]) -> Option<(&'static str, String)> {
    duels.iter().find_map(|duel| {
        let rival = duel.rival.as_deref().unwrap_or("Someone");
        Some(match duel.news? {
            DuelNews::UnderWay => ("under way!", "Your clock is running in a duel.".into()),
            DuelNews::Answered => ("answered!", format!("{rival} has answered your duel.")),
            DuelNews::Rematch => ("rematch?", format!("{rival} wants a rematch.")),
        })
    })
}

impl Hub {
    fn open(&mut self, cx: &mut Context) {
        match self.menu.chosen {
            0 => {
                self.created =
                    cx.ask(|reply| Request::Duel(DuelRequest::Create(self.terms.clone(), None, reply)))
            }
            1 => cx.push(DuelScreen::new(None, Intent::Arrive)),
            2 => self.code = Some(Field::new(100)),
            3 => cx.emit(Effect::ShowScores(RATINGS.id)),
            row if let Some(duel) = self.duels.get(row - ACTIONS.len()) => {
                let intent = if duel.is_open { Intent::Wait } else { Intent::Look };
                cx.push(DuelScreen::new(Some(duel.code.to_string()), intent))
            }
            _ => {}
        }
    }

    fn take_answers(&mut self, cx: &mut Context) {
        if let Some(Ok(duels)) = self.next_duels.take() {
            let first_news =
                duels.iter().position(|duel| duel.news.is_some()).filter(|_| self.duels.is_empty());
            let chosen = first_news.map_or(self.menu.chosen, |row| ACTIONS.len() + row);
            (self.menu.chosen, self.duels) = (chosen.min(ACTIONS.len() + duels.len() - 1), duels);
        }
        match self.created.take() {
            Some(Ok(code)) => {
                let command = cx.world.address.duel(code);
                cx.emit(Effect::PrintOnExit(format!("Your duel is open for 7 days:\n{command}")));
                cx.push(DuelScreen::new(Some(code.to_string()), Intent::Wait));
            }
            Some(Err(error)) => cx.push(Notice::new("No new duel", error.to_string()).overlaid()),
            None => {}
        }
    }

    fn about(&self) -> String {
        match self.menu.chosen.checked_sub(ACTIONS.len()).and_then(|row| self.duels.get(row)) {
            Some(duel) if let Some((_, sentence)) = news(std::slice::from_ref(duel)) => sentence,
            Some(duel) => {
                let state = if duel.is_open { "Open" } else { "Closed" };
                format!(
                    "{}, level {}. {state}, with {}.",
                    duel.code,
                    duel.terms.level,
                    counted(duel.answers, "answer")
                )
            }
            None => ACTIONS[self.menu.chosen.min(ACTIONS.len() - 1)].1.into(),
        }
    }
}

fn status(duel: &DuelSummary) -> (String, Ink) {
    match duel.news {
        Some(DuelNews::UnderWay) => ("under way!".into(), Ink::GOOD),
        Some(DuelNews::Answered) => ("answered!".into(), Ink::GOOD),
        Some(DuelNews::Rematch) => ("wants a rematch".into(), Ink::GOOD),
        None if duel.is_open && !duel.has_played => ("your turn".into(), Ink::COOL),
        None if duel.answers == 0 => ("no answer yet".into(), Ink::DIM),
        None => (counted(duel.answers, "answer"), Ink::DIM),
    }
}

impl Screen for Hub {
    fn title(&self) -> &str {
        "Duel"
    }

    fn handle(&mut self, event: Event, cx: &mut Context) {
        match (&mut self.code, event) {
            (_, Event::Shown) => self.next_duels = cx.ask(|reply| Request::Duel(DuelRequest::List(reply))),
            (_, Event::Answered) => self.take_answers(cx),
            (Some(_), Event::Key(Key::Esc)) => self.code = None,
            (Some(field), Event::Key(Key::Enter)) if !field.text.is_empty() => {
                cx.push(DuelScreen::new(self.code.take().map(|field| field.text), Intent::Arrive))
            }
            (Some(field), event) => field.edit(&event),
            (_, Event::Key(key)) if self.menu.key(key, ACTIONS.len() + self.duels.len()) => {}
            (_, Event::Key(Key::Left)) => self.terms.level = (self.terms.level - 1).max(1),
            (_, Event::Key(Key::Right)) => self.terms.level = self.terms.level % 5 + 1,
            (_, Event::Key(Key::Enter | Key::Char(' '))) => self.open(cx),
            (_, Event::Key(key)) => cx.usual(key),
            (_, Event::Tap(Tap::Row(row))) => {
                self.menu.chosen = row;
                self.open(cx);
            }
            _ => {}
        }
    }

    fn render(&self, frame: &mut Frame, area: Rect) {
        let count = (ACTIONS.len() + self.duels.len()) as u16;
        let all = centered(area, 52, count + 7);
        let [title, list, _, about] = Layout::vertical([Length(3), Fill(1), Length(1), Length(3)]).areas(all);
        let heading =
            [("One Dig, one try, five minutes.", Ink::TEXT.bold()), ("Fewer moves win.", Ink::DIM.into())];
        let heading = heading.map(|(text, style)| Line::styled(text, style));
        frame.render_widget(prose(heading.to_vec()).centered(), title);
        let level = format!("‹ level {} ›", self.terms.level);
        let actions = ACTIONS.iter().zip([&level, "", "", ""]);
        let actions = actions.map(|((name, _), status)| Choice::row_of(name, status, Ink::COOL, 16));
        let duels = self.duels.iter().map(|duel| {
            let (status, ink) = status(duel);
            let name = match &duel.rival {
                _ if duel.answers > 1 => format!("{} players", duel.answers + u64::from(duel.has_played)),
                Some(rival) => rival.clone(),
                None => duel.code.to_string(),
            };
            Choice::row_of(&name, &status, ink, 16).style(Ink::DIM)
        });
        self.menu.render(frame, list, None, actions.chain(duels).collect(), &[Length(16), Fill(1)]);
        frame.render_widget(prose(self.about()).style(Ink::ACCENT).centered(), about);
        if let Some(field) = &self.code {
            let text = "It looks like dig-xxxxx-xxxxx.";
            let room = Dialog { title: "Enter a code", text, room: 2 }.render(frame, area);
            frame.render_widget(field, Rect { y: room.y + 1, height: 1, ..room }.intersection(room));
        }
    }

    fn hints(&self, world: &World) -> Vec<Hint> {
        if self.code.is_some() {
            return vec![Hint::new("Enter", "play", Key::Enter), Hint::new("Esc", "cancel", Key::Esc)];
        }
        let level = Hint::new("←→", "level", Key::Right);
        vec![
            Hint::new("Enter", "open", Key::Enter),
            Hint::group("↑↓", "choose"),
            level,
            Hint::BACK,
            Hint::quit(world),
        ]
    }

    fn takes_text(&self) -> bool {
        self.code.is_some()
    }

    fn is_loading(&self) -> bool {
        self.created.is_waiting()
    }

    fn scrolls(&self) -> bool {
        true
    }
}
