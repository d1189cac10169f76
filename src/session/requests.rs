//! Carries out what the app asks for, against the arcade.

use std::time::Duration;

use tokio_util::sync::CancellationToken;

use crate::{
    app::App,
    arcade::{Audience, Seat},
    term::Display,
    ui::{Reply, Request},
};

/// The solver runs at the lowest priority, so on a busy server an answer may be slow.
const SOLVER_WAIT: Duration = Duration::from_secs(2);

pub struct Visit {
    pub app: App,
    pub seat: Seat,
    pub display: Display,
    pub audience: Option<Audience>,
    pub has_quit: bool,
}

impl Visit {
    pub fn new(app: App, seat: Seat, display: Display) -> Self {
        Self { app, seat, display, audience: None, has_quit: false }
    }

    /// Works through the app's requests. Those that a move makes never wait for anything.
    pub async fn settle(&mut self, stop: &CancellationToken) {
        while let Some(request) = self.app.next_request() {
            if let Some(slow) = self.carry_out(request) {
                let reply = Box::pin(stop.run_until_cancelled(self.wait_for(slow))).await.flatten();
                self.app.world.now = std::time::Instant::now();
                self.seat.update(&mut self.app.world);
                reply.into_iter().for_each(|reply| self.app.reply(reply));
            }
        }
    }

    /// Gives back a request that has to be waited for.
    fn carry_out(&mut self, request: Request) -> Option<Request> {
        match request {
            Request::Save(slot, edit) => self.seat.edit(&slot, &edit),
            Request::Broadcast(scene) => {
                self.seat.broadcast(scene.filter(|_| self.app.world.settings.watchable))
            }
            Request::ReleaseSlot(slot) => self.seat.release(&slot),
            Request::Finish(outcome) => {
                self.seat.finish(outcome);
                self.seat.update(&mut self.app.world);
            }
            Request::Watch(seat) => {
                self.audience = seat.and_then(|seat| self.seat.watch(seat));
                if seat.is_some() && self.audience.is_none() {
                    self.app.reply(Reply::Scene(None));
                }
            }
            Request::Saves => self.app.reply(Reply::Saves(self.seat.saves())),
            Request::Repaint => self.display.repaint(),
            Request::Quit => self.has_quit = true,
            slow => return Some(slow),
        }
        None
    }

    async fn wait_for(&mut self, request: Request) -> Option<Reply> {
        let seat = &mut self.seat;
        Some(match request {
            Request::TakeSlot(slot) => Reply::Slot(seat.take(&slot).await),
            Request::Compute(job) => Reply::Computed(
                tokio::time::timeout(SOLVER_WAIT, seat.arcade.pool.run(job)).await.ok().flatten(),
            ),
            Request::Scores(board, period) => Reply::Scores(seat.scores(board, period).await),
            Request::Replay(id) => Reply::Replay(seat.replay(id).await),
            Request::Profile => Reply::Profile(seat.profile().await),
            Request::Change(change) => Reply::Changed(seat.change(change).await),
            Request::SaveSettings(settings) => {
                seat.save_settings(settings).await;
                return None;
            }
            _ => return None,
        })
    }

    /// Catches up with the account. Returns why the session must end, if it must.
    pub fn hear_bell(&mut self) -> Option<&'static str> {
        self.seat.update(&mut self.app.world);
        if !self.app.world.settings.watchable {
            self.seat.broadcast(None);
        }
        for slot in self.seat.lost_slots() {
            self.app.slot_taken(&slot);
        }
        self.seat.dismissal()
    }
}
