//! `serve`: waiting for the database, the greeting, and the server until a signal.

use std::{
    io::{self, Write},
    time::Duration,
};

use super::signals::stop_signal;
use crate::{
    server::{LogFormat, Options, Server},
    store::{Location, NotReady},
};

const LONGEST_PAUSE: Duration = Duration::from_secs(5);

pub async fn run(options: Options, database: &Location) -> anyhow::Result<u8> {
    let format = options.log_format;
    super::logging::start(format);
    // SIGHUP is left alone, so that `nohup` works.
    let stop = stop_signal(&[])?;
    let Some(server) = stop.run_until_cancelled(start(options, database)).await.transpose()? else {
        return Ok(0);
    };
    let play = server.address().login("");
    let host_keys = server.fingerprints.join(", ");
    let http = server.http_address().map(tracing::field::display);
    tracing::info!(listen = %server.bound, http, %database, play, host_keys, "the arcade is open");
    if format == LogFormat::Text {
        let _ = writeln!(
            io::stdout(),
            "\nTrilobyte is open. To play:\n\n    {play}\n\nHost key: {}\n",
            server.fingerprints.join("\n          ")
        );
    }
    // This begins to listen only when the drain does, so it catches the second signal and not the first.
    let hurry = async { stop_signal(&[]).unwrap_or_default().cancelled().await };
    server.run(stop, hurry).await?;
    tracing::info!("stopped, with no save left waiting");
    Ok(0)
}

/// Starts the server, and waits for a PostgreSQL that is not ready yet. The ports stay closed meanwhile, so a
/// balancer looks elsewhere.
async fn start(options: Options, database: &Location) -> anyhow::Result<Server> {
    let mut pause = Duration::from_millis(250);
    loop {
        match Server::start(options.clone(), database).await {
            Err(error) if error.is::<NotReady>() => {
                tracing::warn!(error = error.to_string(), "waiting for the database")
            }
            started => return started,
        }
        tokio::time::sleep(pause).await;
        pause = LONGEST_PAUSE.min(2 * pause);
    }
}
