//! `admin`: moderation and backups. Running servers apply each change within a second.

mod backup;
mod clubs;
mod connections;
mod everyone;
mod list;
mod players;

use std::io::{self, BufWriter, ErrorKind, Write};

use crate::{
    model::Message,
    store::{Location, Store},
};

#[derive(clap::Subcommand)]
pub enum Admin {
    /// List players: name, first day, keys, and whether banned
    #[command(alias = "players")]
    List(list::List),
    #[command(flatten)]
    Player(players::Command),
    #[command(flatten)]
    Club(clubs::Command),
    #[command(flatten)]
    Connections(connections::Command),
    #[command(flatten)]
    Everyone(everyone::Command),
    /// Copy a SQLite database, which may be in use
    Backup(backup::BackUp),
    /// Put a backup in place of a SQLite database, or into an empty PostgreSQL one
    Restore(backup::Restore),
}

impl Admin {
    pub async fn run(self, database: &Location) -> anyhow::Result<()> {
        match self {
            Self::List(command) => with_store(database, async |cx| command.run(cx).await).await,
            Self::Player(command) => with_store(database, async |cx| command.run(cx).await).await,
            Self::Club(command) => with_store(database, async |cx| command.run(cx).await).await,
            Self::Connections(command) => with_store(database, async |cx| command.run(cx).await).await,
            Self::Everyone(command) => with_store(database, async |cx| command.run(cx).await).await,
            Self::Backup(command) => command.run(database).await,
            Self::Restore(command) => command.run(database).await,
        }
    }
}

/// What a command works with.
struct Context {
    store: Store,
    out: BufWriter<io::Stdout>,
}

impl Context {
    /// Prints what has been done, and sends it to the log of every running server.
    async fn report(&mut self, done: String) {
        if let Err(error) = self.store.send(Message::AdminAction(done.clone())).await {
            let _ = writeln!(io::stderr(), "warning: this could not be sent to the servers' logs: {error}");
        }
        // A reader that has gone must not stop a change halfway.
        let _ = writeln!(self.out, "{done}").and_then(|()| self.out.flush());
    }
}

/// Opens the database, runs a command and closes it. A reader that closes its pipe early, as `head` does, is
/// not a failure.
async fn with_store(
    database: &Location,
    work: impl AsyncFnOnce(&mut Context) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let mut cx = Context { store: Store::open_existing(database).await?, out: BufWriter::new(io::stdout()) };
    let done = work(&mut cx).await.and(cx.out.flush().map_err(anyhow::Error::from));
    cx.store.close().await?;
    done.or_else(|error| match error.downcast_ref::<io::Error>() {
        Some(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        _ => Err(error),
    })
}
