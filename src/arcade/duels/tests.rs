use futures_util::{Stream, StreamExt};
use tokio::time::timeout;

use super::*;
use crate::{
    arcade::{Limits, Visitor},
    model::{Address, End, Intent, Result, TIME_LIMIT},
    store::{Location, Store},
    ui::{Entrance, Sight},
};

async fn until(sights: &mut (impl Stream<Item = Result<Sight>> + Unpin), holds: fn(&Sight) -> bool) -> Sight {
    loop {
        let sight = timeout(Duration::from_secs(60), sights.next()).await.unwrap().unwrap().unwrap();
        if holds(&sight) {
            return sight;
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
        let mut sights =
            login.enter_duel(Entrance { code: None, intent: Intent::Ready, is_bot: false }).boxed();
        let paired = until(&mut sights, |_| true).await;
        assert_eq!(paired.duel.deal.secret, None);
        (until(&mut sights, |sight| sight.duel.deal.secret.is_some()).await.file.unwrap(), sights)
    };
    let ((stayer, mut sights), leaver) = tokio::join!(enter(), enter());
    assert!(leaver.0.play('a', 2, None));
    drop(leaver);
    until(&mut sights, |sight| sight.duel.runs.iter().any(|run| run.keys() == "?")).await;

    arcade.clock.set(arcade.clock.unix_seconds() + TIME_LIMIT / 1000 + 1);
    assert!(!stayer.play('a', 3, Some(End::Dug)));
    until(&mut sights, |sight| sight.own().unwrap().finish.is_some()).await;
    arcade.clock.set(arcade.clock.unix_seconds() + 60);
    let duel = until(&mut sights, |sight| sight.duel.is_settled).await.duel;
    let row = |(rank, run): (usize, &crate::model::Run)| (rank, run.finish.unwrap().end, run.new_rating);
    let table: Vec<_> = duel.table().into_iter().map(row).collect();
    assert_eq!(table, [(1, End::OutOfTime, Some(1662)), (2, End::Left, Some(1338))]);
    assert_eq!((arcade.metrics.live_duels.get(), arcade.metrics.duels_started.get()), (0, 2));
}
