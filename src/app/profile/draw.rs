//! The profile's picture: identity, statistics, actions, and the prompt over them.

use ratatui::layout::Rect;

use super::{Action, ProfileScreen, Prompt};
use crate::{
    games,
    model::{Profile, counted, grouped, streak},
    term::Ink,
    ui::{Dialog, Page, wrap},
};

pub fn draw(screen: &ProfileScreen, page: &mut Page) {
    let (world, gap) = (page.world, u16::from(page.area.height >= 20));
    let area = page.middle(66, 20);
    page.text(area.x, area.y, &world.player.name, Ink::ACCENT.bold());
    let days = streak(&world.player.daily_days, world.today) as u64;
    page.right(area.right(), area.y, &format!("Streak: {}", counted(days, "day")), Ink::DIM);
    let profile = match &screen.profile {
        _ if screen.next_profile.is_waiting() => return,
        Ok(profile) => profile,
        Err(why) => {
            page.paragraph(area, area.y + 2, &why.to_string(), Ink::BAD);
            return;
        }
    };
    let identity = match world.player.new_pass {
        Some(pass) => format!("Your pass: {}", pass.reveal()),
        None if !world.player.guest => "Your SSH key brings you back.".into(),
        None if profile.has_pass => "Your pass brings you back.".into(),
        None => "A guest. Play, and you get a pass.".into(),
    };
    page.text(area.x, area.y + 1, &identity, Ink::GOOD);
    let y = draw_statistics(profile, page, area, area.y + 3) + 1;

    let rows = Rect { y: y + gap, height: area.bottom().saturating_sub(y + gap), ..area };
    let actions: Vec<_> = screen.actions(world).into_iter().enumerate().collect();
    screen.scroll.follow(screen.row, rows.height);
    for ((index, action), y) in screen.scroll.visible(page, rows, &actions).iter().zip(rows.y..) {
        let style = page.list_row(Rect { y, height: 1, ..area }, *index == screen.row, *index, Ink::TEXT);
        page.text(area.x + 2, y, &label(action, profile, area.width - 3), style);
    }
    if let Some(prompt) = &screen.prompt {
        draw_prompt(prompt, page);
    }
}

fn draw_statistics(profile: &Profile, page: &mut Page, area: Rect, y: u16) -> u16 {
    if profile.statistics.is_empty() {
        return page.paragraph(
            area,
            y,
            "No finished games yet. Finish one, and your statistics appear here.",
            Ink::DIM,
        );
    }
    let step = if page.is_narrow() { 9 } else { 12 };
    let row = |page: &mut Page, y, title: &str, figures: [String; 4], ink: Ink| {
        page.text(area.x, y, title, ink);
        let shown = if page.is_narrow() { 3 } else { 4 };
        for (place, figure) in (0..shown).rev().zip(figures) {
            page.right(area.right() - place * step, y, &figure, ink);
        }
    };
    row(page, y, "", ["Games", "Best", "Average", "Record"].map(String::from), Ink::DIM);
    let lines = games::leaderboards()
        .filter_map(|board| Some((board, profile.statistics.iter().find(|line| line.board == board.id)?)));
    lines.fold(y + 1, |y, (board, line)| {
        let feat = format!("{} {}", board.feat.to_lowercase(), line.best_feat);
        row(
            page,
            y,
            board.title,
            [grouped(line.games), grouped(line.best), grouped(line.average), feat],
            Ink::TEXT,
        );
        y + 1
    })
}

fn label(action: &Action, profile: &Profile, room: u16) -> String {
    match action {
        Action::ShowPass => "How to use your pass".into(),
        Action::Rename => "Change your name".into(),
        Action::NewPass if profile.has_pass => "Replace your pass".into(),
        Action::NewPass => "Get a pass for other devices".into(),
        Action::Link => "Enter a pass to link".into(),
        Action::Export => "Export your data".into(),
        Action::Delete => "Delete your data".into(),
        Action::Unlink(key) => {
            let which =
                if profile.key_in_use.as_ref() == Some(&key.fingerprint) { "this key" } else { "key" };
            format!("Unlink {which} {}", key.fingerprint).chars().take(room.into()).collect()
        }
    }
}

fn draw_prompt(prompt: &Prompt, page: &mut Page) {
    let (title, text) = match &prompt.action {
        Action::Rename => ("Change your name", "3 to 16 letters, digits, - or _.".into()),
        Action::Link => {
            ("Enter a pass", "You become its player, and what you have played here comes along.".into())
        }
        Action::Delete => {
            ("Delete your data?", "Your name, saves and scores go for good. Type delete to confirm.".into())
        }
        Action::Unlink(key) => (
            "Unlink this key?",
            format!("{} {}\nwill no longer lead to your games.", key.kind, key.fingerprint),
        ),
        _ => (
            "Replace your pass?",
            format!("The new one is\n{}\nand the old one stops working.", prompt.pass.reveal()),
        ),
    };
    let error = prompt.error.as_deref().unwrap_or_default();
    let (field_rows, error_rows) =
        (2 * u16::from(prompt.field.is_some()), wrap(error, page.middle(46, 0).width - 4).len() as u16);
    let room = Dialog { title, text: &text, room: field_rows + error_rows }.draw(page);
    if let Some(field) = &prompt.field {
        field.draw(page, Rect { y: room.y + 1, ..room });
    }
    page.centred_paragraph(room, room.y + field_rows, error, Ink::BAD);
}
