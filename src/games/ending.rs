//! What every game's ending shares: the rank, the streak, and the keys for scores and sharing.

use super::{
    Attempt, Seeded,
    card::CardScreen,
    club::{ClubRank, daily_leaderboards},
};
use crate::{
    model::{ClubResults, Period, ScorePage, grouped},
    term::Key,
    ui::{Context, Effect, Hint, Pending, Request},
};

/// A screen keeps one beside its attempt, and shows the result itself.
#[derive(Default)]
pub struct Ending {
    has_asked: bool,
    page: Pending<ScorePage>,
    rank: Option<String>,
    streak: usize,
    is_daily: bool,
    club_results: Pending<Option<ClubResults>>,
    club_rank: Option<ClubRank>,
}

impl Ending {
    /// Call after every event. It asks for the rank once the attempt is finished.
    pub fn update<G: Seeded>(&mut self, attempt: &Attempt<G>, cx: &mut Context) {
        if !attempt.is_finished() {
            return *self = Self::default();
        }
        if !std::mem::replace(&mut self.has_asked, true)
            && let Some(leaderboard) = attempt.leaderboard()
        {
            let period = Period::Day(attempt.daily().unwrap_or(cx.world.today));
            self.page = cx.ask(|reply| Request::Scores(leaderboard.id, period, reply));
            if daily_leaderboards().contains(&leaderboard.id) {
                self.club_results = ClubRank::ask(cx);
            }
        }
        (self.streak, self.is_daily) = (attempt.streak(cx.world), attempt.daily().is_some());
        if let Some(Ok(Some(results))) = self.club_results.take() {
            self.club_rank = ClubRank::of(&results, cx.world.today);
        }
        if let Some(Ok(page)) = self.page.take() {
            self.rank = rank(&page, attempt.game().score());
        }
    }

    /// The rank and the streak, as far as there are any, in a line that fits a phone. A member of a club
    /// gets a second line with their place in its week.
    pub fn standing(&self) -> String {
        // After any other game, a bare "Streak" would seem to be about that game.
        let what = if self.is_daily { "Streak" } else { "Daily streak" };
        let streak = (self.streak > 0).then(|| format!("{what} {}.", self.streak));
        let line = self.rank.iter().cloned().chain(streak).collect::<Vec<_>>().join(" ");
        match &self.club_rank {
            Some(rank) => format!("{line}\n{rank}."),
            None => line,
        }
    }

    /// Returns whether the key was one of the ending's.
    pub fn handle_key<G: Seeded>(key: Key, attempt: &Attempt<G>, cx: &mut Context) -> bool {
        match (key, attempt.leaderboard()) {
            _ if !attempt.is_finished() => return false,
            (Key::Char('b' | 'B'), Some(leaderboard)) => cx.emit(Effect::ShowScores(leaderboard.id)),
            (Key::Char('c' | 'C'), _) if let Some(day) = attempt.daily() => {
                let screen = CardScreen::new(day, cx);
                cx.push(screen)
            }
            _ => return false,
        }
        true
    }

    pub fn hints<G: Seeded>(attempt: &Attempt<G>) -> impl Iterator<Item = Hint> {
        let share = attempt.daily().map(|_| Hint::new("C", "share", Key::Char('c')));
        share.into_iter().chain(attempt.leaderboard().map(|_| Hint::new("B", "scores", Key::Char('b'))))
    }
}

/// A leaderboard holds each player's best, which may be an earlier game than the one with this `score`.
fn rank(page: &ScorePage, score: u64) -> Option<String> {
    let you = page.you.as_ref()?;
    let what = if you.score > score { "Best ranks" } else { "Rank" };
    Some(format!("{what} {} of {}.", grouped(you.rank), grouped(page.players)))
}
