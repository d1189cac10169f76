//! The local transport: this process's own terminal, or its pipes. Knows no game.

use std::{
    env,
    io::{self, IsTerminal, Write},
    sync::Arc,
};

use futures_util::future::BoxFuture;
use parking_lot::Mutex;
use ratatui::layout::Size;
use rustix::termios::{self, OptionalActions, Termios};
use tokio::{
    io::AsyncReadExt,
    signal::unix::{SignalKind, signal},
};
use tokio_util::sync::CancellationToken;

use crate::{
    arcade::Visitor,
    games::Console,
    link::{Inbox, Link, Output, Stream, Timeouts},
    model::PublicKey,
    term::{Environment, window_size},
};

pub fn console() -> Console {
    let mut environment = Environment::default();
    for name in Environment::NAMES {
        environment.set(name, &env::var(name).unwrap_or_default());
    }
    let caps = environment.caps().filter(|_| io::stdout().is_terminal());
    Console { screen: caps.map(|caps| (caps, window())), keyboard: io::stdin().is_terminal() }
}

/// Whoever can open the database is its one local player.
pub fn visitor() -> Visitor {
    let key = PublicKey { fingerprint: "local".into(), kind: "terminal".into() };
    Visitor { key: Some(key), pass: None, origin: std::net::IpAddr::from([127, 0, 0, 1]).into() }
}

/// Dropping the link gives the terminal its modes back.
pub fn link(console: Console, stop: CancellationToken) -> Link {
    let inbox = Arc::new(Inbox::default());
    let output = Box::new(Terminal { inbox: inbox.clone(), modes: Mutex::new(None) });
    Link { inbox, output, console, raw_terminal: false, timeouts: Timeouts::default(), stop }
}

fn window() -> Size {
    termios::tcgetwinsize(io::stdout())
        .map_or(window_size(0, 0), |size| window_size(size.ws_col.into(), size.ws_row.into()))
}

struct Terminal {
    inbox: Arc<Inbox>,
    /// As they were before raw mode.
    modes: Mutex<Option<Termios>>,
}

impl Output for Terminal {
    fn write(&self, stream: Stream, bytes: Vec<u8>) -> BoxFuture<'_, io::Result<()>> {
        Box::pin(async move {
            match stream {
                Stream::Out => io::stdout().write_all(&bytes).and_then(|()| io::stdout().flush()),
                Stream::Error => io::stderr().write_all(&bytes),
            }
        })
    }

    fn begin_input(&self, raw: bool) {
        if raw && let Ok(mut modes) = termios::tcgetattr(io::stdin()) {
            *self.modes.lock() = Some(modes.clone());
            modes.make_raw();
            let _ = termios::tcsetattr(io::stdin(), OptionalActions::Now, &modes);
            tokio::spawn(follow_window(self.inbox.clone()));
        }
        tokio::spawn(read_input(self.inbox.clone()));
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if let Some(modes) = self.modes.get_mut() {
            let _ = termios::tcsetattr(io::stdin(), OptionalActions::Now, modes);
        }
    }
}

async fn read_input(inbox: Arc<Inbox>) {
    let (mut stdin, mut bytes) = (tokio::io::stdin(), vec![0; 64 * 1024]);
    while let Ok(count @ 1..) = stdin.read(&mut bytes).await {
        inbox.push(&bytes[..count]);
        inbox.emptied().await;
    }
    inbox.end();
}

async fn follow_window(inbox: Arc<Inbox>) {
    let Ok(mut changes) = signal(SignalKind::window_change()) else { return };
    while changes.recv().await.is_some() {
        inbox.resize(window());
    }
}
