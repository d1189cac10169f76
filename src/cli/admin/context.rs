//! The open database and the output that an `admin` command works with.

use std::io::{self, BufWriter, ErrorKind, Write};

use crate::{
    model::Message,
    store::{Location, Store},
};

/// What a command works with.
pub struct Context {
    pub store: Store,
    pub out: BufWriter<io::Stdout>,
}

impl Context {
    /// Prints what has been done, and sends it to the log of every running server.
    pub async fn report(&mut self, done: String) {
        if let Err(error) = self.store.send(Message::AdminAction(done.clone())).await {
            let _ = writeln!(io::stderr(), "warning: this could not be sent to the servers' logs: {error}");
        }
        // A reader that has gone must not stop a change halfway.
        let _ = writeln!(self.out, "{done}").and_then(|()| self.out.flush());
    }
}

/// Opens the database, runs a command and closes it. A reader that closes its pipe early, as `head` does, is
/// not a failure.
pub async fn with_store(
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
