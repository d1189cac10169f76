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
    ui::{JoinRequest, SeenDuel},
};

/// How long to wait for others in the room who are not ready.
const PATIENCE: Duration = Duration::from_secs(10);
/// How long the end of a run waits to hear that it is stored.
const SAVE_WAIT: Duration = Duration::from_secs(5);

type Updates = BoxStream<'static, Result<SeenDuel>>;

pub async fn run(link: &Link, command: DuelCommand, login: Arc<Login>) -> std::result::Result<u8, Cut> {
    let outcome = match command {
        DuelCommand::New { level, json } => {
            let code = login.create_duel(level, None).await;
            code.map(|code| (Stream::Out, duel::invitation_lines(code, &login.arcade.address, json)))
        }
        DuelCommand::Results { code, json } => {
            let request = JoinRequest { code: Some(code), intent: Intent::Look, is_bot: json };
            let text = |seen: SeenDuel| {
                if json {
                    format!("{}\n", duel::results_json(&seen.duel))
                } else {
                    duel::results_lines(&seen)
                }
            };
            next(&mut login.clone().enter_duel(request).boxed()).await.map(|seen| (Stream::Out, text(seen)))
        }
        DuelCommand::Play(request) => {
            // As JSON, stdout holds nothing but boards.
            let stream = if request.is_bot { Stream::Error } else { Stream::Out };
            play(link, request, &login).await?.map(|text| (stream, text))
        }
    };
    // The pass comes first, since the rest may be an invitation to paste.
    let texts = Vec::from_iter(outcome.as_ref().ok().map(|(_, text)| text.clone()));
    let (secret, others) = super::goodbye::split_off_secret(&login.world(), texts);
    link.print(Stream::Error, secret.map(|secret| secret + "\n\n").unwrap_or_default()).await?;
    match outcome {
        Ok((stream, _)) => link.print(stream, others.concat()).await.map(|()| 0),
        Err(why) => link.refuse(&why.to_string()).await,
    }
}

async fn next(updates: &mut Updates) -> Result<SeenDuel> {
    updates.next().await.unwrap_or(Err(Error::Unavailable))
}

/// Gives the last words.
async fn play(
    link: &Link,
    request: JoinRequest,
    login: &Arc<Login>,
) -> std::result::Result<Result<String>, Cut> {
    let (json, mut out) = (request.is_bot, Vec::new());
    if !json {
        match is_still_to_play(&request, login).await {
            Ok(true) if !greet(link, request.code.is_none()).await? => return Ok(Ok(String::new())),
            Ok(_) => {}
            Err(why) => return Ok(Err(why)),
        }
    }
    let started = tokio::select! {
        started = wait_for_start(request, login) => started,
        () = interrupted(link) => return Ok(Ok(String::new())),
        () = link.stop.cancelled() => Err(Error::Unavailable),
    };
    let (mut updates, seen) = match started {
        Ok(started) => started,
        Err(why) => return Ok(Err(why)),
    };
    let Some(duel) = PlainDuel::begin(&seen, json, Instant::now(), &mut out) else {
        PlainDuel::print_finished(&seen, json, Instant::now(), &mut out);
        return link.print(Stream::Out, out).await.map(|()| Ok(duel::results_lines(&seen)));
    };
    link.print(Stream::Out, out).await?;

    let broadcast = login.world().settings.watchable.then(|| login.broadcast());
    let running = Mutex::new(Running { duel, seen, broadcast, login: login.clone() });
    running.lock().show();
    let mut keys = Keys(&running);
    let followed = tokio::select! {
        status = streaming::filter(link, &mut keys) => status.map(|_| Ok(()))?,
        followed = follow(&mut updates, &running, |running| running.duel.is_out_of_time()) => followed,
    };
    let mut out = Vec::new();
    let (is_over, code) = running.lock().finish(&mut out);
    link.print(Stream::Out, out).await?;
    if let Err(why) = followed.and_then(|()| login.check()) {
        return Ok(Err(why));
    }
    let stored = timeout(SAVE_WAIT, follow(&mut updates, &running, Running::is_stored)).await;
    let (seen, world) = (&running.lock().seen, login.world());
    Ok(stored.unwrap_or(Err(Error::Unconfirmed)).map(|()| match is_over {
        true if seen.duel.is_anyone_playing() => {
            let command = world.address.command(&format!("duel {code} --results"));
            format!("{}For the result, once they have finished: {command}\n", duel::results_lines(seen))
        }
        true => duel::results_lines(seen),
        false => format!(
            "Your clock is running. To go on: {}\n",
            world.command_as_player("", &format!("duel {code}"))
        ),
    }))
}

/// Nobody should be told the rule only to hear that their code is wrong, or their run is over.
async fn is_still_to_play(request: &JoinRequest, login: &Arc<Login>) -> Result<bool> {
    if request.code.is_none() {
        return Ok(true);
    }
    let look = JoinRequest { intent: Intent::Look, ..request.clone() };
    let seen = next(&mut login.clone().enter_duel(look).boxed()).await?;
    Ok(seen.own().is_none_or(|run| run.finish.is_none()))
}

/// Returns whether the player wants to go on.
async fn greet(link: &Link, is_quick: bool) -> std::result::Result<bool, Cut> {
    link.print(Stream::Out, PlainDuel::greeting()).await?;
    if link.console.keyboard && !is_ready(link).await? {
        return Ok(false);
    }
    let waiting = if is_quick {
        "Looking for a rival...\n"
    } else {
        "Waiting for anyone else who is here, and counting down...\n"
    };
    link.print(Stream::Out, waiting).await.map(|()| true)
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
async fn wait_for_start(mut request: JoinRequest, login: &Arc<Login>) -> Result<(Updates, SeenDuel)> {
    let (mut updates, began) = (login.clone().enter_duel(request.clone()).boxed(), Instant::now());
    loop {
        let seen = next(&mut updates).await?;
        let Some(own) = seen.own() else { continue };
        if own.finish.is_some() || (seen.writer.is_some() && seen.duel.deal.secret.is_some()) {
            return Ok((updates, seen));
        }
        if own.due_at.is_none() && request.intent == Intent::Ready && began.elapsed() >= PATIENCE {
            request.intent = Intent::Start;
            updates = login.clone().enter_duel(request.clone()).boxed();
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
    updates: &mut Updates,
    running: &Mutex<Running>,
    is_enough: fn(&Running) -> bool,
) -> Result<()> {
    while !is_enough(&running.lock()) {
        let seen = next(updates).await?;
        let mut running = running.lock();
        running.seen = seen;
        running.show();
    }
    Ok(())
}

struct Running {
    duel: PlainDuel,
    seen: SeenDuel,
    broadcast: Option<Broadcast>,
    login: Arc<Login>,
}

impl Running {
    fn show(&mut self) {
        if let Some((broadcast, scene)) =
            self.broadcast.as_mut().zip(DuelScene::of(&self.seen, Instant::now()))
        {
            broadcast.show(Arc::new(scene));
        }
    }

    /// Returns whether the run is over, and the duel's code.
    fn finish(&mut self, out: &mut Vec<u8>) -> (bool, String) {
        self.duel.finish(&self.seen, Instant::now(), out);
        (self.duel.is_over(), self.seen.duel.code.to_string())
    }

    /// Whether the database has every move, and has rated the duel if that is due.
    fn is_stored(&self) -> bool {
        let (Some(stored), Some(writer)) = (self.seen.own(), &self.seen.writer) else { return true };
        let (played, duel) = (writer.run(), &self.seen.duel);
        stored.turns.len() >= played.turns.len()
            && (played.finish.is_none()
                || (stored.finish.is_some() && !duel.needs_settling(self.seen.clock.1)))
    }
}

struct Keys<'a>(&'a Mutex<Running>);

impl Filter for Keys<'_> {
    fn feed(&mut self, input: &[u8], out: &mut Vec<u8>) -> ControlFlow<()> {
        let Running { duel, seen, login, .. } = &mut *self.0.lock();
        if login.check().is_err() {
            ControlFlow::Break(())
        } else {
            duel.feed(input, seen, Instant::now(), out)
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
