//! Sprint's four faces: ready, asking, a miss, and the review.

use ratatui::layout::Rect;

use super::{MISS_PENALTY, Phase, ROUND, Sprint};
use crate::{
    games::Seeded,
    games::infinity::SPRINT,
    games::infinity::view::{RULE, draw_arcs, draw_word, infinity, verdict},
    model::grouped,
    term::{Ink, Key},
    ui::{Page, Tap, draw_sparkles},
};

pub fn draw(sprint: &Sprint, page: &mut Page) {
    let area = page.middle(70, if page.area.height > 26 { 26 } else { 20 });
    match sprint.phase {
        Phase::Ready => draw_ready(sprint, page, area),
        Phase::Asking { .. } => {
            draw_clock(sprint, page, area);
            draw_question(sprint, page, area);
        }
        Phase::Missed { word, .. } => {
            draw_clock(sprint, page, area);
            page.centred(
                area,
                area.y + 2,
                &format!("Miss: {} seconds lost", MISS_PENALTY.as_secs()),
                Ink::BAD.bold(),
            );
            draw_lesson(page, area, word.as_str());
        }
        Phase::Review(shown) => draw_review(sprint, shown, page, area),
    }
    if sprint.is_leaving && !sprint.attempt.is_finished() {
        let line = Rect { y: area.y + 2, height: 1, ..area };
        page.fill(line, ' ', Ink::TEXT);
        page.centred(line, line.y, "Esc again ends today's one try.", Ink::ACCENT.bold());
    }
}

fn draw_ready(sprint: &Sprint, page: &mut Page, area: Rect) {
    let tries = match sprint.attempt.daily() {
        Some(day) => format!("The words of {day}. One try."),
        None if !sprint.attempt.is_ranked() => {
            "Your save can't be loaded now, so this round is not ranked.".into()
        }
        None => "Streaks multiply the points.".into(),
    };
    page.centred(area, area.y, &format!("60 seconds: {} or not?", infinity(page)), Ink::ACCENT.bold());
    let text = format!("{tries} A miss costs {} seconds.", MISS_PENALTY.as_secs());
    page.centred_paragraph(area, area.y + 1, &text, Ink::TEXT);
    draw_lesson(page, area, "ALPHA");
}

fn draw_clock(sprint: &Sprint, page: &mut Page, area: Rect) {
    let seconds = sprint.time_left(page.world.now).as_millis().div_ceil(1000) as u64;
    let ink = if seconds <= 10 { Ink::BAD } else { Ink::COOL };
    let x = page.text(area.x, area.y, "Score ", Ink::DIM);
    page.text(x, area.y, &grouped(sprint.round().score), Ink::ACCENT.bold());
    page.centred(area, area.y, &format!("{seconds}s"), ink.bold());
    let x = page.right(area.right(), area.y, &format!("×{}", sprint.round().multiplier()), Ink::TEXT.bold());
    page.right(x, area.y, &format!("Streak {}  ", sprint.round().streak), Ink::DIM);
    page.bar(Rect { y: area.y + 1, height: 1, ..area }, seconds, ROUND.as_secs(), ink);
}

fn draw_question(sprint: &Sprint, page: &mut Page, area: Rect) {
    let Some(word) = sprint.round().word() else { return };
    // The colour changes with each word, so that a new one is never mistaken for the last.
    let y = draw_word(
        page,
        area.y + area.height / 2 - 5,
        word.as_str(),
        Ink::tile(1 + sprint.round().answered() % 2),
    );
    let spacing = if page.is_narrow() { 1 } else { 2 };
    let x = page.middle(25 * spacing + 1, 0).x;
    for (place, letter) in (0..).zip(b'A'..=b'Z') {
        let (glyph, style) = if word.0.contains(&letter) {
            (letter, Ink::TEXT.bold())
        } else {
            (letter.to_ascii_lowercase(), Ink::DIM.into())
        };
        page.text(x + place * spacing, y + 1, &char::from(glyph).to_string(), style);
    }
    let buttons = page.middle(34, 0);
    for (x, label, ink, key) in [
        (buttons.x, format!("← {}", infinity(page)), Ink::tile(3), Key::Left),
        (buttons.right() - 15, "not →".into(), Ink::tile(6), Key::Right),
    ] {
        let button = Rect::new(x, y + 3, 15, 3);
        page.tile(button, &label, ink);
        page.hotspot(button, Tap::Key(key));
    }
    page.centred_paragraph(area, y + 7, RULE, Ink::DIM);
}

fn draw_lesson(page: &mut Page, area: Rect, word: &str) {
    let y = draw_word(page, area.y + 3, word, Ink::tile(1));
    draw_arcs(page, y, area.bottom() - 2, word, true, None);
    page.centred_paragraph(area, area.bottom() - 2, &verdict(word), Ink::TEXT);
}

fn draw_review(sprint: &Sprint, shown: usize, page: &mut Page, area: Rect) {
    let round = sprint.round();
    let is_best = sprint.attempt.result().is_some()
        && !sprint.is_daily()
        && round.score >= page.world.player.best(SPRINT.id);
    let heading = match sprint.attempt.daily() {
        Some(_) => "Done. The next is at midnight UTC.",
        None if is_best => "Round over. Your best!",
        None => "Round over",
    };
    let misses = round.misses();
    let y = if misses.is_empty() { area.y + area.height / 2 - 2 } else { area.y };
    page.centred(area, y, heading, Ink::ACCENT.bold());
    page.centred(area, y + 1, &round.summary(), Ink::TEXT.bold());
    match misses.get(shown) {
        Some(word) => {
            page.centred(area, y + 2, &format!("Miss {} of {}", shown + 1, misses.len()), Ink::DIM);
            draw_lesson(page, area, word.as_str());
        }
        None if round.answered() == 0 => page.centred(area, y + 3, "Answer with ← and →.", Ink::DIM),
        None => {
            page.centred(area, y + 3, "Not one miss!", Ink::GOOD.bold());
            draw_sparkles(page, Rect { height: y - 1 - page.area.y, ..page.area }, 0);
        }
    }
}
