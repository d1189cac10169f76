//! Runs a plain game for a player: takes its save, streams it, and says how it was left.

use std::{future::pending, ops::ControlFlow, sync::Arc, time::Duration};

use super::{
    goodbye::{split_off_secret, why_unsaved},
    requests::amend,
    streaming,
};
use crate::{
    arcade::Login,
    games::{Filter, PlainGame, PlainOpening},
    link::{Cut, Link, Stream},
    ui::{Context, Effect, Request, SaveFile, midnight},
};

/// How long the end of a game waits to hear that it is stored.
const SAVE_WAIT: Duration = Duration::from_secs(5);

struct Running {
    game: Box<dyn PlainGame>,
    file: Option<Box<dyn SaveFile>>,
    login: Arc<Login>,
    /// What the game has asked for, which is carried out as it is left.
    effects: Vec<Effect>,
}

pub async fn run(
    link: &Link,
    PlainOpening { slot, build }: PlainOpening,
    login: Arc<Login>,
) -> Result<u8, Cut> {
    let save = match slot {
        Some(slot) => login.open_save(slot).await,
        None => None,
    };
    let (text, file) = save.map(|(text, file)| (text, Box::new(file) as Box<dyn SaveFile>)).unzip();
    let (world, refusals) = (login.world(), login.refusals());
    let built = login.load(move || {
        let mut effects = Vec::new();
        let game = build(text, &mut Context::new(&world, file.as_deref(), &mut effects));
        game.map(|game| (game, file, effects))
    });
    let mut running = match built.await.unwrap_or_else(|error| Err(error.to_string())) {
        Ok((game, file, effects)) => Running { game, file, login, effects },
        Err(why) => return link.refuse(&why).await,
    };
    let (is_open_daily, left) = (running.game.is_open_daily(), running.login.arcade.clock.until_midnight());
    let status = tokio::select! {
        biased;
        never = warn_of_midnight(link, left), if is_open_daily => never,
        status = streaming::filter(link, &mut running) => status,
    };
    let mut exit_text = None;
    for effect in std::mem::take(&mut running.effects) {
        match effect {
            Effect::PrintOnExit(text) => exit_text = Some(text),
            Effect::Request(Request::Amend(amendment)) => amend(running.login.clone(), amendment).await,
            _ => {}
        }
    }
    let status = status?;

    let unsaved = match slot {
        Some(_) => why_unsaved(&running.login, refusals, SAVE_WAIT).await,
        None => None,
    };
    // These go to stderr, so that stdout holds nothing but the game.
    let (secret, others) = split_off_secret(&running.login.world(), Vec::from_iter(exit_text));
    for text in secret.into_iter().chain(others) {
        link.print(Stream::Error, format!("\n{text}\n")).await?;
    }
    match running.interruption().or(unsaved) {
        Some(why) => link.refuse(&why).await,
        None => Ok(status),
    }
}

/// Warns once, as soon as the time `left` until midnight is short. It never ends.
async fn warn_of_midnight<T>(link: &Link, left: Duration) -> T {
    if left > midnight::NOTICE {
        tokio::time::sleep(left - midnight::NOTICE).await;
    }
    if let Some(warning) = midnight::warning(left.min(midnight::NOTICE)) {
        let _ = link.print(Stream::Error, format!("{warning}\n")).await;
    }
    pending().await
}

impl Running {
    /// Why the game cannot go on here.
    fn interruption(&self) -> Option<String> {
        let is_lost = self.file.as_ref().is_some_and(|file| file.is_lost());
        let moved = is_lost.then(|| "This game has moved to a newer connection, and goes on there.".into());
        self.login.check().err().map(|error| error.to_string()).or(moved)
    }
}

impl Filter for Running {
    fn feed(&mut self, input: &[u8], out: &mut Vec<u8>) -> ControlFlow<()> {
        if self.interruption().is_some() {
            return ControlFlow::Break(());
        }
        let world = self.login.world();
        self.game.feed(input, out, &mut Context::new(&world, self.file.as_deref(), &mut self.effects))
    }

    fn finish(&mut self, _: &mut Vec<u8>) -> u8 {
        0
    }

    fn reads_lines(&self) -> bool {
        self.game.reads_lines()
    }

    fn warning(&self) -> Option<&'static str> {
        self.game.warning()
    }
}
