//! What the playing screen says beside and over the board.

use super::{MILESTONE_LASTS_MOVES, Play, Question};
use crate::{
    games::Seeded,
    games::g2187::{
        RANKED,
        rules::{Move, Tile},
        view::{Note, RULE, Table},
    },
    model::{counted, grouped},
    term::{Ink, Key},
    ui::{Dialog, KeyLayout, Page, Saving, draw_pixels, draw_sparkles, lettering},
};

pub fn draw(play: &Play, page: &mut Page) {
    let standing = play.attempt.game().standing();
    let so_far = if play.attempt.is_ranked() { standing.score } else { 0 };
    let ready = if play.attempt.is_finished() {
        Default::default()
    } else {
        standing.board.shift(Move::Merge).merges
    };
    let table = Table {
        standing,
        marks: play.marks,
        flash: play.marks_until.is_some(),
        ready,
        best: (!play.is_daily()).then(|| page.world.player.best(RANKED.id).max(so_far)),
        note: note(play, ready.count(), page),
        footer: match play.attempt.daily() {
            Some(_) if play.attempt.is_finished() => {
                "Your rank is in Scores. The next daily is at midnight UTC."
            }
            _ if standing.is_over() => "No move is left.",
            _ => RULE,
        },
    };
    table.draw(page);
    if let Some((frames_left, _)) = play.confetti {
        draw_sparkles(page, page.area, u16::MAX - frames_left);
    }
    if let Some(question) = play.question {
        ask(play, question, page);
    }
}

fn note(play: &Play, triplets: u32, page: &Page) -> Option<Note> {
    let standing = play.attempt.game().standing();
    let highest = standing.board.highest();
    let recent = play.milestone.is_some_and(|made| standing.moves < made + MILESTONE_LASTS_MOVES);
    if let Some(message) = play.message.as_ref().or(play.attempt.notice.as_ref()) {
        Some(Note::new("", message, Ink::COOL))
    } else if play.attempt.is_finished() {
        let is_best = play.attempt.is_ranked()
            && !play.is_daily()
            && standing.score >= page.world.player.best(RANKED.id);
        let heading = if is_best { "Game over. New best!" } else { "Game over." };
        let result = format!("{}, tile {}.", counted(standing.score, "point"), highest.value());
        Some(Note::new(heading, result, Ink::ACCENT).loud())
    } else if play.question.is_some() {
        None
    } else if recent {
        let next = Tile::of_rank(highest.rank() + 1).value();
        Some(Note::new(
            format!("★ {}! ★", highest.value()),
            format!("A new highest tile. Three make {next}."),
            Ink::GOOD,
        ))
    } else if triplets > 0 {
        let what = if triplets == 1 { "a triplet".into() } else { format!("{triplets} triplets") };
        Some(Note::new(
            "",
            format!("{} merges {what} in place.", page.world.settings.keys.merge()),
            Ink::COOL,
        ))
    } else if page.world.player.guest
        && page.world.player.new_pass.is_some()
        && standing.moves < 30
        && !page.is_narrow()
    {
        Some(Note::new("", "You are a guest. Your profile has a pass that brings you back.", Ink::DIM))
    } else {
        None
    }
}

fn ask(play: &Play, question: Question, page: &mut Page) {
    let score = grouped(play.attempt.game().standing().score);
    let is_saved = play.attempt.is_saved() && page.world.saving != Saving::Off;
    let (title, mut text) = match question {
        Question::GoOn => return celebrate(play, page),
        Question::Restart if play.is_daily() => {
            ("End today's try?", format!("It counts with a score of {score}. There is no second try today."))
        }
        Question::Restart if play.attempt.is_ranked() => {
            ("Start a new game?", format!("This one ends here, with a score of {score}."))
        }
        Question::Restart => ("Start a new game?", "This one will be gone.".into()),
        Question::Leave(_) if !is_saved => ("Leave this game?", "It is not saved.".into()),
        Question::Leave(_) if !play.is_stored && play.flush.is_waiting() => ("Quit?", "Saving…".into()),
        Question::Leave(_) if !play.is_stored => {
            ("Quit?", "Your last moves are still waiting for the database.".into())
        }
        Question::Leave(_) if page.world.player.guest => {
            ("Quit?", "Your game is saved, and your pass will bring you back to it.".into())
        }
        Question::Leave(_) => ("Quit?", "Your game is saved.".into()),
    };
    if question == Question::Leave(Key::Char('q')) && page.world.settings.keys == KeyLayout::Wasd {
        text += "\nMeant left? Settings has AZERTY.";
    }
    Dialog { title, text: &format!("{text}\n\nY yes    N no"), room: 0 }.draw(page);
}

fn celebrate(play: &Play, page: &mut Page) {
    let text = format!("{}.\nGo on for 6561?", play.attempt.game().summary());
    let room =
        Dialog { title: "★ You made 2187! ★", text: &text, room: if page.look.unicode { 7 } else { 0 } }
            .draw(page);
    if page.look.unicode {
        let digits = lettering("2187", 2);
        let shimmer = play.confetti.map_or(0, |(frames_left, _)| usize::from(frames_left / 2));
        let x = room.x + room.width.saturating_sub(digits[0].len() as u16) / 2;
        draw_pixels(page, x, room.y + 1, &digits, |place| Ink::tile(4 + (place + shimmer) % 4));
    }
}
