//! The picture: the alphabet in a line, and a word's arcs over and under it.

use std::f64::consts::PI;

use ratatui::{
    buffer::Buffer,
    layout::Rect,
    style::Style,
    symbols::Marker,
    widgets::{
        Widget,
        canvas::{Canvas, Points},
    },
};

use super::rules::{LENGTH, judge};
use crate::term::Ink;

/// Columns from one letter to the next, at most.
const WIDEST_SPACING: u16 = 4;
const NARROWEST_ARC: u16 = 4;
/// Room for the whole alphabet with every gap that a word can need.
const NARROWEST_AREA: u16 = 37;

pub struct Arcs<'a> {
    /// Upper-case letters, perhaps of an unfinished word.
    pub word: &'a str,
    pub unicode: bool,
    /// Whether the colours give the verdict.
    pub judged: bool,
    /// For a hint: the alphabet is hidden but for this many of the word's letters.
    pub revealed: Option<usize>,
}

/// The stretch of the alphabet in view, and the column of each letter in it.
struct Line(Vec<(u8, u16)>);

impl Line {
    /// Where all 26 letters would be crowded, shows the word's own stretch, spread out.
    fn fitting(letters: &[u8], area: Rect) -> Self {
        let room = area.width.saturating_sub(3);
        let mut used = letters.to_vec();
        used.sort_unstable();
        used.dedup();
        let (low, high) =
            if room >= 25 * 3 || used.len() < 2 { (b'A', b'Z') } else { (used[0], used[used.len() - 1]) };
        // Extra columns after a letter that is too near the word's next for an arc between them.
        let extra = |letter: u8, spacing: u16| {
            let pair = used.windows(2).find(|pair| pair[0] == letter && spacing < 3);
            pair.map_or(0, |pair| NARROWEST_ARC.saturating_sub(u16::from(pair[1] - letter) * spacing))
        };
        let extras = |spacing| used.iter().map(|&letter| extra(letter, spacing)).sum::<u16>();
        let fits = |spacing: &u16| u16::from(high - low) * spacing + extras(*spacing) <= room;
        let spacing = (1..=WIDEST_SPACING).rfind(fits).unwrap_or(1);
        let gaps = ((room - extras(spacing)) / spacing).min(25) as u8;
        let first = (low - gaps.saturating_sub(high - low) / 2).clamp(b'A', b'Z' - gaps);
        let mut x = area.x + (area.width - u16::from(gaps) * spacing - extras(spacing)) / 2;
        let place = |letter| {
            let column = x;
            x += spacing + extra(letter, spacing);
            (letter, column)
        };
        Self((first..=first + gaps).map(place).collect())
    }

    fn column(&self, letter: u8) -> u16 {
        self.0.iter().find(|(shown, _)| *shown >= letter).or(self.0.last()).map_or(0, |(_, column)| *column)
    }
}

struct Arc {
    from: u16,
    to: u16,
    above: bool,
    /// From 0 to 1. A wider arc is always taller, so arcs cross only where their ends interleave.
    height: f64,
    label: String,
    ink: Ink,
}

impl Widget for Arcs<'_> {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        let area = area.intersection(buffer.area);
        if area.width < NARROWEST_AREA || area.height < 3 {
            return;
        }
        let letters = &self.word.as_bytes()[..self.word.len().min(LENGTH)];
        let line = Line::fitting(letters, area);
        let reach = (area.height - 1) / 2;
        let middle = area.y + reach;
        let arcs = self.arcs(letters, &line);
        if self.unicode {
            draw_curves(&arcs, Rect { height: 2 * reach + 1, ..area }, buffer);
        } else {
            draw_brackets(&arcs, middle, reach, buffer);
        }
        for &(letter, column) in &line.0 {
            let known = &letters[..self.revealed.unwrap_or(LENGTH).min(letters.len())];
            let (glyph, style) = match self.revealed {
                _ if known.contains(&letter) => (letter.into(), Ink::TEXT.bold()),
                Some(_) if letters.contains(&letter) => ('?', Ink::ACCENT.bold()),
                Some(_) => ('·', Ink::DIM.into()),
                None => (letter.to_ascii_lowercase().into(), Ink::DIM.into()),
            };
            put(buffer, column, middle, glyph, style);
        }
    }
}

impl Arcs<'_> {
    fn arcs(&self, letters: &[u8], line: &Line) -> Vec<Arc> {
        let verdict = self.judged.then(|| judge(self.word));
        let widest = letters.windows(2).map(|pair| pair[0].abs_diff(pair[1])).fold(1, u8::max);
        let arc = |(step, pair): (usize, &[u8])| Arc {
            from: line.column(pair[0]),
            to: line.column(pair[1]),
            above: step % 2 == 0,
            height: (f64::from(pair[0].abs_diff(pair[1])) / f64::from(widest)).sqrt(),
            label: if pair[0] < pair[1] { format!("{}›", step + 1) } else { format!("‹{}", step + 1) },
            ink: match verdict {
                Some(Ok(_)) => Ink::GOOD,
                Some(Err(fault)) if fault.blames(step) => Ink::BAD,
                Some(Err(_)) => Ink::DIM,
                None => Ink::COOL,
            },
        };
        letters.windows(2).enumerate().map(arc).collect()
    }
}

/// Half ellipses in Braille dots, which are two to a column and four to a row.
fn draw_curves(arcs: &[Arc], area: Rect, buffer: &mut Buffer) {
    let (width, height) = (f64::from(area.width) * 2.0, f64::from(area.height) * 4.0);
    let tallest = height / 2.0 - 2.5;
    // No taller than a little over a half circle, or close letters would draw spikes.
    let rise = |arc: &Arc| (arc.height * tallest).min(3.0 + 1.2 * f64::from(arc.from.abs_diff(arc.to)));
    let canvas =
        Canvas::default().marker(Marker::Braille).x_bounds([0.0, width - 1.0]).y_bounds([0.0, height - 1.0]);
    let canvas = canvas.paint(|context| {
        for arc in arcs.iter().filter(|arc| arc.from != arc.to) {
            let [from, to] = [arc.from, arc.to].map(|column| f64::from(column - area.x) * 2.0);
            let side = if arc.above { 1.0 } else { -1.0 };
            let samples = 2 * ((to - from).abs() + rise(arc)) as u32;
            let points = (0..=samples).flat_map(|sample| {
                let (sine, cosine) = (PI * f64::from(sample) / f64::from(samples)).sin_cos();
                let x = (from + to) / 2.0 + (to - from) / 2.0 * cosine;
                let y = (height - 1.0) / 2.0 + side * (2.0 + rise(arc) * sine);
                // Two dots wide, so that the curve meets its letter in the middle.
                [(x, y), (x + 1.0, y)]
            });
            context.draw(&Points { coords: &points.collect::<Vec<_>>(), color: arc.ink.into() });
        }
    });
    canvas.render(area, buffer);
    for arc in arcs {
        draw_label(arc, area.y + area.height / 2, ((rise(arc) + 4.0) / 4.0) as u16, buffer);
    }
}

fn draw_brackets(arcs: &[Arc], middle: u16, reach: u16, buffer: &mut Buffer) {
    let span = |arc: &Arc| arc.from.abs_diff(arc.to);
    for (step, arc) in arcs.iter().enumerate() {
        // The two arcs on one side need different heights, or their tops would run together.
        let is_lower = arcs.get(step ^ 2).is_some_and(|other| (span(arc), step) < (span(other), step ^ 2));
        let rise = if is_lower { reach.min(4).div_ceil(2) } else { reach.min(4) };
        let row = |distance| if arc.above { middle - distance } else { middle + distance };
        let mut stroke = |x: u16, y: u16, glyph| {
            let crosses = buffer
                .cell((x, y))
                .is_some_and(|cell| !["", " ", &String::from(glyph)].contains(&cell.symbol()));
            put(buffer, x, y, if crosses { '+' } else { glyph }, arc.ink.into());
        };
        if arc.from != arc.to {
            (arc.from.min(arc.to) + 1..arc.from.max(arc.to)).for_each(|x| stroke(x, row(rise), '-'));
            for x in [arc.from, arc.to] {
                (1..rise).for_each(|distance| stroke(x, row(distance), '|'));
                stroke(x, row(rise), if arc.above { '.' } else { '\'' });
            }
        }
        draw_label(arc, middle, rise, buffer);
    }
}

/// The step's number and way at the top of its arc; for a doubled letter, a knot.
fn draw_label(arc: &Arc, middle: u16, rise: u16, buffer: &mut Buffer) {
    let (x, label, rise) = match arc.from.abs_diff(arc.to) {
        0 => (arc.from, "×", 1),
        1..5 => return,
        _ => ((arc.from + arc.to) / 2, &arc.label[..], rise),
    };
    let y = if arc.above { middle.saturating_sub(rise) } else { middle + rise };
    for (x, glyph) in (x..).zip(label.chars()) {
        put(buffer, x, y, glyph, arc.ink.bold());
    }
}

fn put(buffer: &mut Buffer, x: u16, y: u16, glyph: char, style: Style) {
    if let Some(cell) = buffer.cell_mut((x, y)) {
        cell.set_char(glyph).set_style(style);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{seeded, text_of};

    fn picture(word: &str, width: u16, height: u16, unicode: bool) -> String {
        let mut buffer = Buffer::empty(Rect::new(0, 0, width, height));
        Arcs { word, unicode, judged: true, revealed: None }.render(buffer.area, &mut buffer);
        text_of(&buffer)
    }

    #[test]
    fn the_four_shapes_and_two_failures() {
        for (name, width, unicode) in [("wide", 78, true), ("phone", 38, true), ("ascii", 38, false)] {
            let words = ["ALPHA", "EAGLE", "RULER", "THEFT", "RADAR", "FLUFF"];
            insta::assert_snapshot!(
                name,
                words.map(|word| format!("{word}\n{}", picture(word, width, 9, unicode))).join("\n")
            );
        }
    }

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn every_letter_is_in_view_at_any_size(word in "[A-Z]{0,5}", width in NARROWEST_AREA..110, height in 3..20u16, unicode: bool) {
            let picture = picture(&word, width, height, unicode);
            prop_assert!(word.chars().all(|letter| picture.contains(letter)), "{picture}");
        }
    }
}
