//! `serve`: logging, the greeting, and the server until a signal.

use std::io::{self, Write};

use tracing_subscriber::{EnvFilter, filter::LevelFilter};

use crate::{
    server::{LogFormat, Options, Server},
    store::Location,
};

pub async fn run(options: Options, database: &Location) -> anyhow::Result<u8> {
    let format = options.log_format;
    start_logging(format);
    // SIGHUP is left alone, so that `nohup` works.
    let stop = super::stop_signal(&[])?;
    let Some(server) = stop.run_until_cancelled(Server::start(options, database)).await.transpose()? else {
        return Ok(0);
    };
    let (play, host_keys) = (server.address().login(""), server.fingerprints.join(", "));
    let http = server.http_address().map(tracing::field::display);
    tracing::info!(listen = %server.bound, http, %database, play, host_keys, "the arcade is open");
    if format == LogFormat::Text {
        let _ = writeln!(
            io::stdout(),
            "\nTrilobyte is open. To play:\n\n    {play}\n\nHost key: {}\n",
            server.fingerprints.join("\n          ")
        );
    }
    server.run(stop).await?;
    tracing::info!("stopped, with no save left waiting");
    Ok(0)
}

/// Russh logs through the `log` crate, which is left unconnected: its lines hold raw client text,
/// user names included, and a user name may be a pass.
fn start_logging(format: LogFormat) {
    let quiet_database = "sqlx=error".parse().unwrap_or_default();
    let filter = EnvFilter::builder()
        .with_default_directive(LevelFilter::INFO.into())
        .from_env_lossy()
        .add_directive(quiet_database);
    let logger = tracing_subscriber::fmt()
        .with_env_filter(filter)
        .with_target(false)
        .with_writer(io::stderr)
        .log_internal_errors(false);
    match format {
        LogFormat::Text => logger.init(),
        LogFormat::Json => logger.json().flatten_event(true).with_span_list(false).init(),
    }
    std::panic::set_hook(Box::new(|panic| tracing::error!(panic = panic.to_string(), "a task panicked")));
}
