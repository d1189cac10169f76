use futures_util::{Stream, StreamExt};
use tokio::time::timeout;

use super::*;
use crate::{
    arcade::{Limits, Visitor},
    model::{Address, End, Intent, Result, TIME_LIMIT},
    store::{Location, Store},
    ui::{JoinRequest, SeenDuel},
};

async fn until(
    updates: &mut (impl Stream<Item = Result<SeenDuel>> + Unpin),
    holds: fn(&SeenDuel) -> bool,
) -> SeenDuel {
    loop {
        let seen = timeout(Duration::from_secs(60), updates.next()).await.unwrap().unwrap().unwrap();
        if holds(&seen) {
            return seen;
        }
    }
}

#[tokio::test]
async fn the_clock_ends_a_run_and_one_who_stayed_beats_one_who_left_with_more_merges() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::open(&Location::Sqlite(folder.path().join("db"))).await.unwrap();
    let (arcade, _background) = Arcade::open(store, Address::Local, Limits::default());
    let enter = async || {
        let login = arcade.log_in(Visitor { key: None, ..crate::local::visitor() }).await.unwrap();
        let mut updates =
            super::enter(login, JoinRequest { code: None, intent: Intent::Ready, is_bot: false }).boxed();
        let paired = until(&mut updates, |_| true).await;
        assert_eq!(paired.duel().deal.secret, None);
        (until(&mut updates, |seen| seen.duel().deal.secret.is_some()).await.writer.unwrap(), updates)
    };
    let ((stayer, mut updates), leaver) = tokio::join!(enter(), enter());
    assert!(leaver.0.play("a", 2, None));
    drop(leaver);
    until(&mut updates, |seen| seen.duel().runs.iter().any(|run| run.moves().is_none())).await;

    arcade.clock.set(arcade.clock.unix_seconds() + TIME_LIMIT / 1000 + 1);
    assert!(!stayer.play("a", 3, Some(End::Won)));
    until(&mut updates, |seen| seen.own().unwrap().finish.is_some()).await;
    arcade.clock.set(arcade.clock.unix_seconds() + 60);
    let duel = until(&mut updates, |seen| seen.duel().is_settled).await.rounds.remove(0);
    let row =
        |(rank, run): (usize, &crate::model::Run)| (rank, run.finish.unwrap().end, run.new_rating.unwrap().0);
    let table: Vec<_> = duel.table().into_iter().map(row).collect();
    assert_eq!(table, [(1, End::OutOfTime, 1524), (2, End::Left, 1476)]);
    assert_eq!((arcade.metrics.live_duels.get(), arcade.metrics.duels_started.get()), (0, 2));
}
