//! The profile: who the player is, and everything they can do about it.

mod draw;

use crate::{
    model::{Name, Pass, Profile, PublicKey, Result},
    term::Key,
    ui::{Change, Context, Event, Field, Hint, Notice, Page, Pending, Request, Screen, Scroll, World},
};

/// Room for a whole pasted `ssh` line.
const MAX_PASS_TEXT: usize = 120;

#[derive(Clone, PartialEq, Eq)]
enum Action {
    Rename,
    ShowPass,
    NewPass,
    Link,
    Export,
    Unlink(PublicKey),
    Delete,
}

/// An action that is waiting for text or for a yes.
struct Prompt {
    action: Action,
    field: Option<Field>,
    /// A new pass is shown before it replaces the old one, whatever then becomes of the request.
    pass: Pass,
    error: Option<String>,
}

pub struct ProfileScreen {
    profile: Result<Profile>,
    next_profile: Pending<Profile>,
    change: Option<(Change, Pending<()>)>,
    row: usize,
    scroll: Scroll,
    prompt: Option<Prompt>,
}

impl Default for ProfileScreen {
    fn default() -> Self {
        Self {
            profile: Ok(Profile::default()),
            next_profile: Pending::default(),
            change: None,
            row: 0,
            scroll: Scroll::default(),
            prompt: None,
        }
    }
}

impl ProfileScreen {
    fn actions(&self, world: &World) -> Vec<Action> {
        let Ok(profile) = &self.profile else { return Vec::new() };
        let show_pass = world.player.new_pass.map(|_| Action::ShowPass);
        let keys = profile.keys.iter().cloned().map(Action::Unlink);
        let usual = [Action::Rename, Action::NewPass, Action::Link, Action::Export];
        show_pass.into_iter().chain(usual).chain(keys).chain([Action::Delete]).collect()
    }

    fn has_pass(&self) -> bool {
        self.profile.as_ref().is_ok_and(|profile| profile.has_pass)
    }

    fn begin(&mut self, cx: &mut Context) {
        let world = cx.world;
        let Some(action) = self.actions(world).into_iter().nth(self.row) else { return };
        let field = match action {
            Action::ShowPass => {
                return cx.push(Notice::new("Your pass", world.pass_advice().unwrap_or_default()));
            }
            Action::Export => {
                let how = if world.player.guest { ", with your pass as the user name" } else { "" };
                let command = world.address.command("export");
                return cx.push(Notice::new("Export", format!("For all that we store about you, as JSON, run this{how}:\n\n{command} > trilobyte.json")));
            }
            Action::Rename => Some(Field::new(Name::MAX + 1)),
            Action::Link => Some(Field::new(MAX_PASS_TEXT)),
            Action::Delete => Some(Field::new(10)),
            Action::NewPass | Action::Unlink(_) => None,
        };
        let needs_no_asking = action == Action::NewPass && !self.has_pass();
        self.prompt = Some(Prompt { action, field, pass: Pass::random(), error: None });
        if needs_no_asking {
            self.submit(cx);
        }
    }

    fn submit(&mut self, cx: &mut Context) {
        let Some(prompt) = &mut self.prompt else { return };
        let text = prompt.field.as_ref().map(|field| field.text.trim().to_owned()).unwrap_or_default();
        let change = match &prompt.action {
            Action::Rename => Change::Rename(text),
            Action::NewPass => Change::SetPass(prompt.pass),
            Action::Link => Change::Link(text),
            Action::Unlink(key) => Change::Unlink(key.fingerprint.clone()),
            Action::Delete if text.eq_ignore_ascii_case("delete") => Change::Delete,
            _ => return prompt.error = Some("Type delete, or press Esc to keep it all.".into()),
        };
        self.change = Some((change.clone(), cx.ask(|reply| Request::Change(change, reply))));
    }

    fn take_answers(&mut self, cx: &mut Context) {
        if let Some(profile) = self.next_profile.take() {
            self.profile = profile;
            self.row = self.row.min(self.actions(cx.world).len().saturating_sub(1));
        }
        let Some((change, pending)) = &mut self.change else { return };
        match (pending.take(), &mut self.prompt) {
            (Some(Ok(())), _) => {
                (self.prompt, self.row) = (None, 0);
                cx.push(Notice::new("Done", change.success(cx.world)));
            }
            (Some(Err(error)), Some(prompt)) => prompt.error = Some(change.failure(&error)),
            (Some(Err(error)), None) => cx.push(Notice::new("Not done", change.failure(&error)).overlaid()),
            (None, _) => {}
        }
    }

    fn prompt_event(&mut self, event: &Event, cx: &mut Context) {
        let Some(prompt) = &mut self.prompt else { return };
        match (event, &mut prompt.field) {
            (Event::Key(Key::Enter), _) | (Event::Key(Key::Char('y')), None) => self.submit(cx),
            (Event::Key(Key::Esc), _) | (Event::Key(_), None) => self.prompt = None,
            (event, Some(field)) => field.edit(event),
            _ => {}
        }
    }
}

impl Screen for ProfileScreen {
    fn title(&self) -> &str {
        "Profile"
    }

    fn handle(&mut self, event: Event, cx: &mut Context) {
        let count = self.actions(cx.world).len().max(1);
        match event {
            Event::Shown => self.next_profile = cx.ask(Request::Profile),
            Event::Answered => self.take_answers(cx),
            event if self.prompt.is_some() => self.prompt_event(&event, cx),
            Event::Key(Key::Up) => self.row = (self.row + count - 1) % count,
            Event::Key(Key::Down | Key::Tab) => self.row = (self.row + 1) % count,
            Event::Key(Key::Enter | Key::Char(' ')) => self.begin(cx),
            Event::Key(key) => cx.usual(key),
            Event::Pick(row) => {
                self.row = row % count;
                self.begin(cx);
            }
            _ => {}
        }
    }

    fn draw(&self, page: &mut Page) {
        draw::draw(self, page);
    }

    fn hints(&self, world: &World) -> Vec<Hint> {
        match &self.prompt {
            None => vec![
                Hint::group("↑↓", "choose"),
                Hint::new("Enter", "open", Key::Enter),
                Hint::BACK,
                Hint::quit(world),
            ],
            Some(_) => vec![Hint::new("Enter", "confirm", Key::Enter), Hint::new("Esc", "cancel", Key::Esc)],
        }
    }

    fn is_loading(&self) -> bool {
        self.next_profile.is_waiting()
            || self.change.as_ref().is_some_and(|(_, pending)| pending.is_waiting())
    }

    fn takes_text(&self) -> bool {
        self.prompt.as_ref().is_some_and(|prompt| prompt.field.is_some())
    }
}
