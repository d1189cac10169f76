//! The loop of a full-screen session: bytes → events → app → frame.
//!
//! There is no frame timer, and one frame at most is in flight: while it is, input is still
//! applied, and the next frame shows the sum of it.

use std::{
    future::pending,
    io,
    pin::pin,
    sync::Arc,
    time::{Duration, Instant},
};

use futures_util::{FutureExt, future::BoxFuture};
use tokio::{
    task::yield_now,
    time::{sleep, sleep_until, timeout, timeout_at},
};

use super::{
    goodbye::{ExitReason, goodbye},
    visit::Visit,
};
use crate::{
    arcade::Login,
    link::{Arrival, Cut, Link, Stream, Suspension, within},
    term::{Caps, Decoder, Display, Input, Key},
    ui::{Opening, midnight},
};

/// The lobby's live list follows changes for this long after a key. Then an idle player is free.
const ATTENTION: Duration = Duration::from_secs(60);
/// Input is applied for this long at most before the thread's other players get a turn.
const TURN: Duration = Duration::from_millis(1);
/// A suspended process cannot save, so it first waits this long for the database.
const SAVE_BEFORE_SUSPENDING: Duration = Duration::from_secs(1);
/// A server that is stopping soon hangs up, so it waits only this long for a terminal's answers.
const ANSWER_WAIT_AT_STOP: Duration = Duration::from_millis(200);

struct Write<'a> {
    done: BoxFuture<'a, io::Result<()>>,
    since: Instant,
    /// When the oldest key that it answers was read.
    key_at: Option<Instant>,
}

struct Session<'a> {
    link: &'a Link,
    caps: Caps,
    visit: Visit,
    decoder: Decoder,
    write: Option<Write<'a>>,
    /// The terminal may be behind the app.
    stale: bool,
    key_at: Option<Instant>,
    last_input: Instant,
    input_ended: bool,
    suspension: Option<Suspension>,
}

pub async fn run(link: &Link, login: Arc<Login>, start: Option<Opening>) -> Result<u8, Cut> {
    let Some((caps, window)) = link.console.screen else {
        return link.refuse("That needs a terminal.").await;
    };
    link.output.begin_input(true);
    let mut session = Session {
        link,
        caps,
        visit: Visit::new(login, start, Display::new(window)),
        decoder: Decoder::default(),
        write: None,
        stale: true,
        key_at: None,
        last_input: Instant::now(),
        input_ended: false,
        suspension: None,
    };
    let questions = session.decoder.query.ask(caps, Instant::now());
    session.send(questions, None, Instant::now());
    let reason = session.play().await;
    session.visit.close();
    within(link.timeouts.stall, Box::pin(session.leave(reason?))).await.unwrap_or(Err(Cut::Stalled))
}

impl Session<'_> {
    async fn play(&mut self) -> Result<ExitReason, Cut> {
        let link = self.link;
        let mut listings = self.visit.login().arcade.listings();
        let mut stopping = pin!(link.stop.cancelled());
        let mut timer = pin!(sleep_until(self.last_input.into()));
        loop {
            let now = Instant::now();
            self.visit.app.world.may_move = link.output.allows_motion();
            self.stale |= self.visit.set_time(now);
            while self.visit.apply_input() {
                self.stale = true;
                if self.visit.has_input() && now.elapsed() > TURN {
                    break;
                }
            }
            if self.visit.has_quit || (self.input_ended && !self.visit.has_input()) {
                return Ok(ExitReason::Quit);
            }
            if let Some(cause) = self.suspension.take() {
                Box::pin(self.suspend(cause)).await.map_err(|_| Cut::Closed)?;
                continue;
            }
            let follows_listing = self.visit.app.is_in_lobby() && now < self.last_input + ATTENTION;
            if follows_listing {
                self.visit.app.world.live = listings.borrow_and_update().clone();
            }
            self.draw(now);
            let (deadline, reason) = self.next_deadline(now);
            timer.as_mut().reset(deadline.into());
            let (reads, has_more) =
                (self.visit.wants_input() && !self.input_ended, self.visit.can_apply_input());

            tokio::select! {
                biased;
                written = finish(&mut self.write) => match written {
                    Ok(key_at) => self.observe(key_at),
                    // Keys that came before the line was cut still count.
                    Err(_) if link.inbox.backlog() > 0 || self.visit.has_input() => {}
                    Err(_) => return Err(Cut::Closed),
                },
                () = self.visit.news() => {
                    if let Err(why) = self.visit.catch_up(Instant::now()) {
                        return Ok(ExitReason::Dismissed(why));
                    }
                    self.stale = true;
                }
                () = &mut timer => match reason {
                    Some(reason) => return reason,
                    None => self.expire_sequence(),
                },
                arrival = link.inbox.next(), if reads => self.receive(arrival),
                () = &mut stopping => return Ok(ExitReason::Stopping),
                () = yield_now(), if has_more => {}
                _ = listings.changed(), if follows_listing => self.stale = true,
            }
        }
    }

    /// When to wake next, and whether that ends the session.
    fn next_deadline(&self, now: Instant) -> (Instant, Option<Result<ExitReason, Cut>>) {
        let timeouts = self.link.timeouts;
        let midnight = (now + midnight::until_change(self.visit.app.world.until_midnight), None);
        let idle = timeouts.idle.map(|idle| (self.last_input + idle, Some(Ok(ExitReason::Idle))));
        let stall = Option::zip(self.write.as_ref(), timeouts.stall)
            .map(|(write, stall)| (write.since + stall, Some(Err(Cut::Stalled))));
        // The rest of a sequence that is waiting to be read has not come late.
        let sequence = self.decoder.deadline().filter(|_| self.link.inbox.backlog() == 0);
        let wakes = [self.visit.wake_at(), sequence].map(|wake| wake.map(|at| (at, None)));
        wakes
            .into_iter()
            .chain([idle, stall])
            .flatten()
            .fold(midnight, |first, next| if next.0 < first.0 { next } else { first })
    }

    fn receive(&mut self, arrival: Arrival) {
        match arrival {
            Arrival::Bytes(bytes) => {
                let now = Instant::now();
                self.last_input = now;
                for input in self.decoder.read(&bytes, now) {
                    if input == Input::Key(Key::Ctrl('z')) {
                        self.suspension = Some(Suspension::Key);
                    } else {
                        self.key_at.get_or_insert(now);
                        self.visit.push_input(input);
                    }
                }
                let caps = self.decoder.query.correct(self.caps);
                self.stale |= std::mem::replace(&mut self.caps, caps) != caps;
            }
            Arrival::Suspend => self.suspension = Some(Suspension::Signal),
            Arrival::Resize(window) => {
                self.visit.display.resize(window);
                self.stale = true;
            }
            Arrival::End => self.input_ended = true,
        }
    }

    fn expire_sequence(&mut self) {
        if self.link.inbox.backlog() == 0
            && let Some(input) = self.decoder.expire(Instant::now())
        {
            self.visit.push_input(input);
        }
    }

    fn draw(&mut self, now: Instant) {
        if self.write.is_some() || !self.stale {
            return;
        }
        let Some(frame) = self.visit.frame(self.caps) else { return };
        self.stale = false;
        let key_at = self.key_at.take();
        self.send(frame, key_at, now);
    }

    fn send(&mut self, bytes: Vec<u8>, key_at: Option<Instant>, since: Instant) {
        if !bytes.is_empty() {
            self.write = Some(Write { done: self.link.output.write(Stream::Out, bytes), since, key_at });
        }
    }

    /// Gives the terminal back to the player's shell until they return. Over SSH it does nothing.
    async fn suspend(&mut self, cause: Suspension) -> io::Result<()> {
        let Some(job) = self.link.output.job_control() else { return Ok(()) };
        if self.write.is_some() {
            finish(&mut self.write).await?;
        }
        self.restore().await?;
        let _ = timeout(SAVE_BEFORE_SUSPENDING, self.visit.login().flush()).await;
        self.visit.display = Display::new(job.suspend(cause));
        self.stale = true;
        Ok(())
    }

    /// Gives the terminal its modes back.
    async fn restore(&mut self) -> io::Result<()> {
        let link = self.link;
        tokio::select! {
            () = self.take_answers() => {}
            () = link.stop.cancelled().then(|()| sleep(ANSWER_WAIT_AT_STOP)) => {}
        }
        link.output.write(Stream::Out, self.visit.display.restore(self.decoder.query.has_wheel_keys())).await
    }

    /// Reads the terminal's answers that are still on their way, or they would be typed at the shell's prompt.
    async fn take_answers(&mut self) {
        while let Some(due) = self.decoder.query.due_until(Instant::now()).filter(|_| !self.input_ended) {
            match timeout_at(due.into(), self.link.inbox.next()).await {
                Ok(Arrival::Bytes(bytes)) => drop(self.decoder.read(&bytes, Instant::now())),
                Ok(Arrival::End) => self.input_ended = true,
                Ok(Arrival::Resize(_) | Arrival::Suspend) | Err(_) => {}
            }
        }
    }

    fn observe(&self, key_at: Option<Instant>) {
        if let Some(key_at) = key_at {
            self.link.output.count_key();
            self.visit.login().arcade.metrics.key_to_frame.observe(key_at.elapsed().as_secs_f64());
        }
    }

    async fn leave(mut self, reason: ExitReason) -> Result<u8, Cut> {
        if self.write.is_some() {
            finish(&mut self.write).await.map_err(|_| Cut::Closed)?;
        }
        // This comes first, since the goodbye waits for the database and a stopping server may hang up meanwhile.
        self.restore().await.map_err(|_| Cut::Closed)?;
        // The terminal is still raw, whichever transport it is on.
        let text = goodbye(&reason, &mut self.visit).await.replace('\n', "\r\n");
        self.link.output.write(Stream::Out, text.into_bytes()).await.map_err(|_| Cut::Closed)?;
        Ok(matches!(reason, ExitReason::Dismissed(_)).into())
    }
}

/// Waits for the write in flight; with none, for ever.
async fn finish(write: &mut Option<Write<'_>>) -> io::Result<Option<Instant>> {
    let Some(Write { done, key_at, .. }) = write else { return pending().await };
    let result = done.await.map(|()| *key_at);
    *write = None;
    result
}
