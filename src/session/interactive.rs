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

use futures_util::future::BoxFuture;
use tokio::time::sleep_until;

use super::requests::Visit;
use crate::{
    app::App,
    arcade::{Audience, Seat},
    link::{Arrival, Cut, Link, Stream, within},
    term::{Caps, Decoder, Display, Input, Look},
    ui::{Opening, Reply, Saving, Scene},
};

/// The lobby's live list follows changes for this long after a key. Then an idle player is free.
const ATTENTION: Duration = Duration::from_secs(60);

#[derive(Clone, Copy)]
enum Ending {
    Quit,
    Idle,
    Stopping,
    Dismissed(&'static str),
    Cut(Cut),
}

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
}

pub async fn run(link: &Link, seat: Seat, start: Option<Opening>) -> Result<u8, Cut> {
    let Some((caps, window)) = link.console.screen else {
        return link.refuse("That needs a terminal.").await;
    };
    link.output.begin_input(true);
    let visit = Visit::new(App::new(seat.world(), start), seat, Display::new(window));
    let last_input = Instant::now();
    let mut session = Session {
        link,
        caps,
        visit,
        decoder: Decoder::default(),
        write: None,
        stale: true,
        key_at: None,
        last_input,
    };
    let ending = session.play().await;
    session.visit.app.close();
    session.visit.settle(&link.stop).await;
    if let Ending::Cut(cut) = ending {
        return Err(cut);
    }
    within(link.timeouts.stall, Box::pin(session.say_goodbye(ending))).await.unwrap_or(Err(Cut::Stalled))
}

impl Session<'_> {
    async fn play(&mut self) -> Ending {
        let (link, bell) = (self.link, self.visit.seat.bell.clone());
        let mut listings = self.visit.seat.listings();
        let mut stopping = pin!(link.stop.cancelled());
        let mut timer = pin!(sleep_until(self.last_input.into()));
        loop {
            let now = self.keep_time();
            self.visit.settle(&link.stop).await;
            if self.visit.has_quit {
                return Ending::Quit;
            }
            let follows_listing = self.visit.app.is_in_lobby() && now < self.last_input + ATTENTION;
            if follows_listing {
                self.visit.app.world.live = listings.borrow_and_update().clone();
            }
            self.draw(now);
            let (deadline, ending) = self.next_deadline(now);
            timer.as_mut().reset(deadline.into());

            tokio::select! {
                biased;
                written = finish(&mut self.write) => match written {
                    Ok(key_at) => self.observe(key_at),
                    // Keys that came before the line was cut still count.
                    Err(_) if link.inbox.backlog() > 0 => {}
                    Err(_) => return Ending::Cut(Cut::Closed),
                },
                () = bell.notified() => {
                    if let Some(why) = self.visit.hear_bell() {
                        return Ending::Dismissed(why);
                    }
                    self.stale = true;
                }
                () = &mut timer => match ending {
                    Some(ending) => return ending,
                    None => self.expire_input(),
                },
                arrival = link.inbox.next() => match arrival {
                    Arrival::Bytes(bytes) => self.take_input(&bytes).await,
                    Arrival::Resize(window) => {
                        self.visit.display.resize(window);
                        self.stale = true;
                    }
                    Arrival::End => return Ending::Quit,
                },
                () = &mut stopping => return Ending::Stopping,
                scene = next_scene(&mut self.visit.audience) => {
                    self.visit.app.reply(Reply::Scene(scene));
                    self.stale = true;
                }
                _ = listings.changed(), if follows_listing => self.stale = true,
            }
        }
    }

    fn keep_time(&mut self) -> Instant {
        let (app, now) = (&mut self.visit.app, Instant::now());
        app.world.now = now;
        let today = self.visit.seat.arcade.clock.today();
        if std::mem::replace(&mut app.world.today, today) != today {
            app.day_turned();
            self.stale = true;
        }
        self.stale |= app.tick();
        now
    }

    /// When to wake next, and whether that ends the session.
    fn next_deadline(&self, now: Instant) -> (Instant, Option<Ending>) {
        let timeouts = self.link.timeouts;
        let midnight = (now + self.visit.seat.arcade.clock.until_midnight(), None);
        let idle = timeouts.idle.map(|idle| (self.last_input + idle, Some(Ending::Idle)));
        let stall = Option::zip(self.write.as_ref(), timeouts.stall)
            .map(|(write, stall)| (write.since + stall, Some(Ending::Cut(Cut::Stalled))));
        // The rest of a sequence that is waiting to be read has not come late.
        let sequence = self.decoder.deadline().filter(|_| self.link.inbox.backlog() == 0);
        let wakes = [self.visit.app.wake_at(), sequence].map(|wake| wake.map(|at| (at, None)));
        wakes
            .into_iter()
            .chain([idle, stall])
            .flatten()
            .fold(midnight, |first, next| if next.0 < first.0 { next } else { first })
    }

    async fn take_input(&mut self, bytes: &[u8]) {
        let now = self.keep_time();
        self.last_input = now;
        self.key_at.get_or_insert(now);
        self.visit.settle(&self.link.stop).await;
        for &byte in bytes {
            if let Some(input) = self.decoder.feed(byte, now).filter(|_| !self.visit.has_quit) {
                self.apply(input);
                self.visit.settle(&self.link.stop).await;
            }
        }
    }

    fn expire_input(&mut self) {
        if let Some(input) =
            (self.link.inbox.backlog() == 0).then(|| self.decoder.expire(Instant::now())).flatten()
        {
            self.visit.app.world.now = Instant::now();
            self.apply(input);
        }
    }

    fn apply(&mut self, input: Input) {
        let Visit { app, display, .. } = &mut self.visit;
        let input = match input {
            Input::Press(at) => Input::Press(display.on_stage(at)),
            Input::Release(at) => Input::Release(display.on_stage(at)),
            other => other,
        };
        app.input(input, display.window());
        self.stale = true;
    }

    fn draw(&mut self, now: Instant) {
        if self.write.is_some() || !std::mem::take(&mut self.stale) {
            return;
        }
        let Visit { app, display, .. } = &mut self.visit;
        let settings = app.world.settings;
        let look = Look::new(self.caps, settings.theme, settings.ascii);
        let frame = display.frame(look, settings.mouse, |sheet| app.draw(sheet, look));
        let key_at = self.key_at.take();
        if !frame.is_empty() {
            self.write = Some(Write { done: self.link.output.write(Stream::Out, frame), since: now, key_at });
        }
    }

    fn observe(&self, key_at: Option<Instant>) {
        if let Some(key_at) = key_at {
            self.visit.seat.arcade.metrics.key_to_frame.observe(key_at.elapsed().as_secs_f64());
        }
    }

    async fn say_goodbye(mut self, ending: Ending) -> Result<u8, Cut> {
        if self.write.is_some() {
            finish(&mut self.write).await.map_err(|_| Cut::Closed)?;
        }
        let Visit { app, seat, display, .. } = &mut self.visit;
        seat.update(&mut app.world);
        let world = &app.world;
        let opening = match ending {
            Ending::Idle => "You were away for a while, so the arcade has let you go.",
            Ending::Stopping => "The arcade is shutting down. Come back in a moment.",
            Ending::Dismissed(why) => why,
            Ending::Quit | Ending::Cut(_) => "Thanks for playing Trilobyte.",
        };
        let is_dismissed = matches!(ending, Ending::Dismissed(_));
        let late = (world.saving == Saving::Late)
            .then(|| "Saving is late: your last moves are still waiting for the database.".into());
        let pass = world.pass_advice().filter(|_| !is_dismissed);
        let paragraphs: Vec<String> =
            [opening.into()].into_iter().chain(late).chain(app.keepsakes.clone()).chain(pass).collect();
        // The terminal is still raw, whichever transport it is on.
        let text = (paragraphs.join("\n\n") + "\n").replace('\n', "\r\n");
        let goodbye = [display.restore(), text.into_bytes()].concat();
        self.link.output.write(Stream::Out, goodbye).await.map_err(|_| Cut::Closed)?;
        Ok(is_dismissed.into())
    }
}

/// Waits for the write in flight; with none, for ever.
async fn finish(write: &mut Option<Write<'_>>) -> io::Result<Option<Instant>> {
    let Some(Write { done, key_at, .. }) = write else { return pending().await };
    let result = done.await.map(|()| *key_at);
    *write = None;
    result
}

async fn next_scene(audience: &mut Option<Audience>) -> Option<Arc<dyn Scene>> {
    let Some(watching) = audience else { return pending().await };
    let scene = watching.next().await;
    audience.take_if(|_| scene.is_none());
    scene
}
