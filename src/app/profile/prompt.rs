//! The actions on an account, and the box that asks for one's text or for a yes.

use ratatui::layout::{
    Constraint::{Fill, Length},
    Layout, Rect,
};

use crate::{
    model::{Pass, Profile, PublicKey},
    term::Ink,
    ui::{Dialog, Field, Frame, prose, rows_of},
};

#[derive(Clone, PartialEq, Eq)]
pub enum Action {
    Rename,
    ShowPass,
    NewPass,
    Link,
    Export,
    Unlink(PublicKey),
    Delete,
}

impl Action {
    pub fn label(&self, profile: &Profile) -> String {
        match self {
            Self::ShowPass => "How to use your pass".into(),
            Self::Rename => "Change your name".into(),
            Self::NewPass if profile.has_pass => "Replace your pass".into(),
            Self::NewPass => "Get a pass for other devices".into(),
            Self::Link => "Enter a pass to link".into(),
            Self::Export => "Export your data".into(),
            Self::Delete => "Delete your data".into(),
            Self::Unlink(key) => {
                let which =
                    if profile.key_in_use.as_ref() == Some(&key.fingerprint) { "this key" } else { "key" };
                format!("Unlink {which} {}", key.fingerprint)
            }
        }
    }
}

pub struct Prompt {
    pub action: Action,
    pub field: Option<Field>,
    /// A new pass is shown before it replaces the old one, whatever then becomes of the request.
    pub pass: Pass,
    pub error: Option<String>,
}

impl Prompt {
    pub fn render(&self, frame: &mut Frame, area: Rect) {
        let (title, text) = match &self.action {
            Action::Rename => ("Change your name", "3 to 16 letters, digits, - or _.".into()),
            Action::Link => {
                ("Enter a pass", "You become its player, and what you have played here comes along.".into())
            }
            Action::Delete => (
                "Delete your data?",
                "Your name, saves and scores go for good. Type delete to confirm.".into(),
            ),
            Action::Unlink(key) => (
                "Unlink this key?",
                format!("{} {}\nwill no longer lead to your games.", key.kind, key.fingerprint),
            ),
            _ => (
                "Replace your pass?",
                format!("The new one is\n{}\nand the old one stops working.", self.pass.reveal()),
            ),
        };
        let error = self.error.as_deref().map(|error| prose(error).style(Ink::BAD).centered());
        let error_rows = error.as_ref().map_or(0, |error| rows_of(error, Dialog::text_width(area)));
        let field_rows = u16::from(self.field.is_some());
        let room = Dialog { title, text: &text, room: 2 * field_rows + error_rows }.render(frame, area);
        let [_, field, under] =
            Layout::vertical([Length(field_rows), Length(field_rows), Fill(1)]).areas(room);
        frame.render_widget(self.field.as_ref(), field);
        frame.render_widget(error, under);
    }
}
