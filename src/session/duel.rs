//! Runs `duel` with no screen: makes a code, prints a table, or plays a run through stdin and stdout.

use std::{
    ops::ControlFlow,
    sync::Arc,
    time::{Duration, Instant},
};

use futures_util::{StreamExt, stream::BoxStream};
use parking_lot::Mutex;
use tokio::time::{sleep, timeout};

use super::streaming;
use crate::{
    arcade::{Broadcast, Login},
    games::{
        Filter,
        duel::{self, DuelCommand, DuelScene, PlainDuel},
    },
    link::{Arrival, Cut, Link, Stream, within},
    model::{Error, Intent, Result},
    ui::{Entrance, Sight},
};

/// How long to wait for others in the room who are not ready.
const PATIENCE: Duration = Duration::from_secs(10);
/// How long the end of a run waits to hear that it is stored.
const SAVE_WAIT: Duration = Duration::from_secs(5);

type Sights = BoxStream<'static, Result<Sight>>;

pub async fn run(link: &Link, command: DuelCommand, login: Arc<Login>) -> std::result::Result<u8, Cut> {
    let outcome = match command {
        DuelCommand::New { level, json } => {
            let code = login.create_duel(level, None).await;
            code.map(|code| (Stream::Out, duel::invitation_lines(code, &login.arcade.address, json)))
        }
        DuelCommand::Results { code, json } => {
            let entrance = Entrance { code: Some(code), intent: Intent::Look, is_bot: json };
            let text = |sight: Sight| {
                if json {
                    format!("{}\n", duel::results_json(&sight.duel))
                } else {
                    duel::results_lines(&sight)
                }
            };
            next(&mut login.clone().enter_duel(entrance).boxed())
                .await
                .map(|sight| (Stream::Out, text(sight)))
        }
        DuelCommand::Play(entrance) => {
            // As JSON, stdout holds nothing but boards.
            let stream = if entrance.is_bot { Stream::Error } else { Stream::Out };
            play(link, entrance, &login).await?.map(|text| (stream, text))
        }
    };
    let status = match outcome {
        Ok((stream, text)) => link.print(stream, text).await.map(|()| 0)?,
        Err(why) => link.refuse(&why.to_string()).await?,
    };
    if let Some(advice) = login.world().pass_advice() {
        link.print(Stream::Error, format!("\n{advice}\n")).await?;
    }
    Ok(status)
}

async fn next(sights: &mut Sights) -> Result<Sight> {
    sights.next().await.unwrap_or(Err(Error::Unavailable))
}

/// Gives the last words.
async fn play(
    link: &Link,
    entrance: Entrance,
    login: &Arc<Login>,
) -> std::result::Result<Result<String>, Cut> {
    let (json, mut out) = (entrance.is_bot, Vec::new());
    if !json {
        link.print(Stream::Out, PlainDuel::greeting()).await?;
        if link.console.keyboard && !is_ready(link).await? {
            return Ok(Ok(String::new()));
        }
    }
    let started = tokio::select! {
        started = wait_for_start(entrance, login) => started,
        () = interrupted(link) => return Ok(Ok(String::new())),
        () = link.stop.cancelled() => Err(Error::Unavailable),
    };
    let (mut sights, sight) = match started {
        Ok(started) => started,
        Err(why) => return Ok(Err(why)),
    };
    let Some(duel) = PlainDuel::begin(&sight, json, Instant::now(), &mut out) else {
        PlainDuel::print_finished(&sight, json, Instant::now(), &mut out);
        return link.print(Stream::Out, out).await.map(|()| Ok(duel::results_lines(&sight)));
    };
    link.print(Stream::Out, out).await?;

    let broadcast = login.world().settings.watchable.then(|| login.broadcast());
    let running = Mutex::new(Running { duel, sight, broadcast, login: login.clone() });
    running.lock().show();
    let mut keys = Keys(&running);
    let followed = tokio::select! {
        status = streaming::filter(link, &mut keys) => status.map(|_| Ok(()))?,
        followed = follow(&mut sights, &running, |running| running.duel.is_out_of_time()) => followed,
    };
    let mut out = Vec::new();
    let (is_over, code) = running.lock().finish(&mut out);
    link.print(Stream::Out, out).await?;
    if let Err(why) = followed.and_then(|()| login.check()) {
        return Ok(Err(why));
    }
    let stored = timeout(SAVE_WAIT, follow(&mut sights, &running, Running::is_stored)).await;
    Ok(stored.unwrap_or(Err(Error::Unconfirmed)).map(|()| match is_over {
        true => duel::results_lines(&running.lock().sight),
        false => format!(
            "Your clock is running. To go on: {}\n",
            login.arcade.address.command(&format!("duel {code}"))
        ),
    }))
}

/// Gives someone at a keyboard all the time that they need to read the rule.
async fn is_ready(link: &Link) -> std::result::Result<bool, Cut> {
    link.print(Stream::Out, "Press Enter when you are ready.\n").await?;
    link.output.begin_input(false);
    loop {
        match link.stop.run_until_cancelled(within(link.timeouts.idle, link.inbox.next())).await.flatten() {
            Some(Arrival::Bytes(bytes)) => return Ok(!bytes.iter().any(|byte| b"\x03\x04qQ".contains(byte))),
            Some(Arrival::Resize(_) | Arrival::Suspend) => {}
            Some(Arrival::End) | None => return Ok(false),
        }
    }
}

/// Ends once the player's clock runs, or if their run is over already.
async fn wait_for_start(mut entrance: Entrance, login: &Arc<Login>) -> Result<(Sights, Sight)> {
    let (mut sights, began) = (login.clone().enter_duel(entrance.clone()).boxed(), Instant::now());
    loop {
        let sight = next(&mut sights).await?;
        let Some(own) = sight.own() else { continue };
        if own.finish.is_some() || (sight.file.is_some() && sight.duel.deal.secret.is_some()) {
            return Ok((sights, sight));
        }
        if own.due_at.is_none() && entrance.intent == Intent::Ready && began.elapsed() >= PATIENCE {
            entrance.intent = Intent::Start;
            sights = login.clone().enter_duel(entrance.clone()).boxed();
        }
    }
}

/// Ends at Ctrl-C or Q from a terminal. Keys from a pipe are left for the game.
async fn interrupted(link: &Link) {
    if !link.raw_terminal {
        return link.output.closed().await;
    }
    while !link.inbox.peek(|byte| b"\x03qQ".contains(&byte)) {
        sleep(Duration::from_millis(100)).await;
    }
}

async fn follow(
    sights: &mut Sights,
    running: &Mutex<Running>,
    is_enough: fn(&Running) -> bool,
) -> Result<()> {
    while !is_enough(&running.lock()) {
        let sight = next(sights).await?;
        let mut running = running.lock();
        running.sight = sight;
        running.show();
    }
    Ok(())
}

struct Running {
    duel: PlainDuel,
    sight: Sight,
    broadcast: Option<Broadcast>,
    login: Arc<Login>,
}

impl Running {
    fn show(&mut self) {
        if let Some((broadcast, scene)) =
            self.broadcast.as_mut().zip(DuelScene::of(&self.sight, Instant::now()))
        {
            broadcast.show(Arc::new(scene));
        }
    }

    /// Returns whether the run is over, and the duel's code.
    fn finish(&mut self, out: &mut Vec<u8>) -> (bool, String) {
        self.duel.finish(&self.sight, Instant::now(), out);
        (self.duel.is_over(), self.sight.duel.code.to_string())
    }

    /// Whether the database has every move, and has rated the duel if that is due.
    fn is_stored(&self) -> bool {
        let (Some(stored), Some(file)) = (self.sight.own(), &self.sight.file) else { return true };
        let (played, duel) = (file.run(), &self.sight.duel);
        stored.turns.len() >= played.turns.len()
            && (played.finish.is_none()
                || (stored.finish.is_some() && !duel.needs_settling(self.sight.clock.1)))
    }
}

struct Keys<'a>(&'a Mutex<Running>);

impl Filter for Keys<'_> {
    fn feed(&mut self, input: &[u8], out: &mut Vec<u8>) -> ControlFlow<()> {
        let Running { duel, sight, login, .. } = &mut *self.0.lock();
        if login.check().is_err() {
            ControlFlow::Break(())
        } else {
            duel.feed(input, sight, Instant::now(), out)
        }
    }

    fn finish(&mut self, _: &mut Vec<u8>) -> u8 {
        0
    }

    fn reads_lines(&self) -> bool {
        false
    }

    fn warning(&self) -> Option<&'static str> {
        self.0.lock().duel.warning()
    }
}
