//! Printing figures as Markdown tables.

use std::time::Duration;

/// How often each measurement is made. `ROUNDS=1` gives a quick look.
pub fn rounds(usual: usize) -> usize {
    setting("ROUNDS", usual)
}

/// The number in an environment variable, or else the usual one.
pub fn setting(name: &str, usual: usize) -> usize {
    std::env::var(name).ok().and_then(|number| number.parse().ok()).unwrap_or(usual)
}

/// Prints the head of a table.
pub fn table(columns: &str) {
    println!("\n| {columns} |\n|{}", "---|".repeat(columns.split('|').count()));
}

/// `1.5 (1.2–1.9)`: the median and the range, or one number if they read the same.
pub fn spread(figures: impl IntoIterator<Item = f64>, digits: usize) -> String {
    let mut figures = Vec::from_iter(figures);
    figures.sort_by(f64::total_cmp);
    let [least, median, most] =
        [0, figures.len() / 2, figures.len() - 1].map(|place| format!("{:.digits$}", figures[place]));
    if least == most { median } else { format!("{median} ({least}–{most})") }
}

/// Prints a row with the spread of each column over the rounds, each to its own number of digits.
pub fn row<const COLUMNS: usize>(name: &str, rounds: &[[f64; COLUMNS]], digits: [usize; COLUMNS]) {
    let cell = |(column, digits)| spread(rounds.iter().map(|round| round[column]), digits);
    println!("| {name} | {} |", Vec::from_iter(digits.into_iter().enumerate().map(cell)).join(" | "));
}

/// In milliseconds.
pub fn percentile(times: &[Duration], percent: usize) -> f64 {
    let mut times = times.to_vec();
    times.sort_unstable();
    times.get(times.len() * percent / 100).or(times.last()).map_or(f64::NAN, |&time| milliseconds(time))
}

pub fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1000.0
}
