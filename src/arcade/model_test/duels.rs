//! The model's duels. They run among its links, bans, failures and crashes, by chances of their own.

use std::collections::HashSet;

use super::*;
use crate::{
    arcade::duels::{OpenRun, settle},
    games::duel::usual_terms,
    model::{Deal, Duel, DuelCode, DuelId, End, Finish, Intent, Run, RunId, Runner},
    store::{Search, Seeker},
    ui::RunWriter,
};

pub struct Duels {
    random: Xoshiro256PlusPlus,
    known: Vec<DuelId>,
    by_code: Option<DuelCode>,
    playing: Vec<(Arc<Login>, (String, Refusals), OpenRun)>,
    /// The keys of each run that a replica has taken to be stored.
    reported: Vec<(RunId, String)>,
}

impl Duels {
    pub fn new(seed: u64) -> Self {
        let (known, by_code, playing, reported) = Default::default();
        Self { random: Xoshiro256PlusPlus::seed_from_u64(!seed), known, by_code, playing, reported }
    }
}

impl Model {
    pub(super) async fn duel_step(&mut self) {
        let Duels { random, playing, .. } = &mut self.duels;
        playing.retain(|(login, ..)| self.replicas.iter().any(|replica| Arc::ptr_eq(replica, &login.arcade)));
        let arcade = self.replicas[random.random_range(0..3)].clone();
        let login = self.sessions.choose(random).map(|session| session.login.clone());
        let run = random.random_range(0..playing.len().max(1));
        match (random.random_range(0..100), login) {
            (0..25, Some(login)) => self.seek(&login).await,
            (25..32, Some(login)) => self.play_by_code(&login).await,
            (32..55, _) if run < playing.len() => {
                _ = playing[run].2.play(&random.random_range('a'..='z').to_string(), 1, None)
            }
            (55..72, _) if run < playing.len() => _ = playing[run].2.play("z", 3, Some(End::Won)),
            (72..74, _) if run < playing.len() => drop(playing.swap_remove(run)),
            (74..90, _) => self.write_runs(&arcade).await,
            _ => {
                for &id in self.duels.known.iter().rev().take(6) {
                    let _ = settle(&arcade, id).await;
                }
            }
        }
    }

    async fn stored(&self, login: &Login) -> Option<PlayerId> {
        Some(self.store.player_named(&login.world().player.name).await.unwrap()?.id)
    }

    fn deal(&mut self) -> Deal {
        Deal { par: 9, secret: Some((self.duels.random.random(), String::new())) }
    }

    /// Also finds the duels whose making was never confirmed.
    async fn all_duels(&mut self) -> Vec<Duel> {
        let mut open = self.store.overdue_duels(i64::MAX).await.unwrap();
        open.retain(|id| !self.duels.known.contains(id));
        self.duels.known.extend(open);
        self.store.duels(&self.duels.known).await.unwrap()
    }

    async fn seek(&mut self, login: &Arc<Login>) {
        let Some(player) = self.stored(login).await else { return };
        let finish = Some(Finish { end: End::Stuck, millis: 1 });
        let computer = self.duels.random.random_bool(0.25).then(|| Run {
            runner: Runner::EasyComputer,
            finish,
            ..Run::default()
        });
        let (now, before) = (self.now * 1000, self.all_duels().await);
        let seeker =
            Seeker { player, is_bot: false, since: now, terms: usual_terms(), deal: self.deal(), computer };
        let found = login.arcade.store.seek_duel(&seeker, now).await;
        for new in self.all_duels().await.iter().filter(|new| before.iter().all(|old| old.id != new.id)) {
            let players =
                new.runs.iter().filter(|run| run.runner == Runner::Player).filter_map(|run| run.player);
            for (player, old) in players.flat_map(|player| before.iter().map(move |old| (player, old))) {
                let Some(run) = old.run_of(player).filter(|_| old.is_quick) else { continue };
                assert!(run.finish.is_some(), "a player is paired twice");
                assert_ne!(old.deal, new.deal, "a player meets a deal twice");
            }
            let has = |runner| new.runs.iter().any(|run| run.runner == runner);
            if !has(Runner::EasyComputer) {
                self.note(if has(Runner::Recording) { "a duel with a recording" } else { "a duel of two" });
            }
        }
        if let Ok(Search::Found(duel)) = found {
            self.open_run(login, *duel).await;
        }
    }

    async fn play_by_code(&mut self, login: &Arc<Login>) {
        let Some(player) = self.stored(login).await else { return };
        let (store, now, deal) = (&login.arcade.store, self.now * 1000, self.deal());
        if self.duels.by_code.is_none() || self.duels.random.random_bool(0.2) {
            self.duels.by_code = store
                .create_duel(DuelCode::random("dig"), player, (&usual_terms(), &[deal]), None, now)
                .await
                .ok();
        }
        let Some(code) = self.duels.by_code else { return };
        let id = self.store.rounds_with(code).await.unwrap()[0].id;
        if !self.duels.known.contains(&id) {
            self.duels.known.push(id);
        }
        if let Ok(duel) = store.attend_duel(id, player, Intent::Start, now).await {
            self.open_run(login, duel).await;
        }
    }

    async fn open_run(&mut self, login: &Arc<Login>, duel: Duel) {
        let Some(run) = self.stored(login).await.and_then(|player| duel.run_of(player)) else { return };
        let refusals = (login.world().player.name, login.refusals());
        if let Ok(run) = OpenRun::open(login, run.id, false).await {
            self.duels.playing.push((login.clone(), refusals, run));
        }
    }

    async fn write_runs(&mut self, arcade: &Arc<Arcade>) {
        write_all(arcade).await;
        let Duels { playing, reported, .. } = &mut self.duels;
        playing.retain(|(login, (name, _), _)| login.world().player.name == *name);
        playing.retain(|(login, (_, refusals), open)| {
            let (run, answer) =
                (open.run(), tokio::task::unconstrained(login.flush_since(*refusals)).now_or_never());
            reported.extend((answer == Some(Ok(()))).then(|| (run.id, run.played.clone())));
            answer.is_none() || !(open.is_lost() || run.finish.is_some())
        });
    }

    pub(super) async fn check_duels(&mut self) {
        let duels = self.all_duels().await;
        let runs = || duels.iter().flat_map(|duel| &duel.runs);
        for (id, keys) in &self.duels.reported {
            assert!(
                runs().any(|run| run.id == *id && run.played.starts_with(keys)),
                "a duel's stored moves are lost"
            );
        }
        for duel in &duels {
            assert!(!duel.is_quick || duel.runs.len() == 2, "a quick duel has lost a run");
            let is_due = duel.is_settled && duel.runs.iter().all(|run| run.finish.is_some());
            let is_fair = |run: &Run| run.new_rating.is_none() || (is_due && run.runner == Runner::Player);
            assert!(duel.runs.iter().all(is_fair), "a duel is rated that should not be");
        }
        let board = self.store.ratings(false, PlayerId(0), 0).await.unwrap();
        let rated = runs().filter(|run| run.new_rating.is_some()).count() as u64;
        assert_eq!(
            board.top.iter().map(|entry| entry.feat).sum::<u64>(),
            rated,
            "a duel is not rated exactly once"
        );
        if rated > 0 {
            self.note("a rated duel");
        }
    }

    /// Everyone goes, and later is deleted. Every duel must end, keep its table, and at last be forgotten.
    pub(super) async fn leave_duels(&mut self) {
        self.duels.playing.clear();
        self.replicas[0].clock.set(self.now + Day::SECONDS);
        for id in self.store.overdue_duels((self.now + Day::SECONDS) * 1000).await.unwrap() {
            settle(&self.replicas[0], id).await.unwrap();
        }
        self.check_duels().await;
        let tables = |duels: Vec<Duel>| {
            assert!(duels.iter().all(|duel| !duel.is_anyone_playing() && duel.is_settled == duel.is_quick));
            HashSet::<_>::from_iter(duels.iter().flat_map(Duel::table).map(|(rank, run)| (run.id, rank)))
        };
        let before = tables(self.all_duels().await);
        for player in self.players().await {
            self.store.delete(player).await.unwrap();
        }
        assert_eq!(tables(self.all_duels().await), before, "deleting a player has changed a table");
        assert_eq!(self.store.ratings(false, PlayerId(0), 0).await.unwrap().players, 0);
        while self.store.prune_duels((self.now + 100 * Day::SECONDS) * 1000).await.unwrap() {}
        assert_eq!(self.all_duels().await, []);
    }
}
