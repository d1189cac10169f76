//! Trilobyte, a terminal arcade served over SSH. `docs/architecture.md` is the map.

mod app;
mod arcade;
mod cli;
mod clock;
mod commands;
mod games;
mod local;
mod metrics;
mod model;
mod paths;
mod rate;
mod server;
mod session;
mod ssh;
mod store;
mod term;
#[cfg(test)]
mod testing;
mod transport;
mod ui;

fn main() -> std::process::ExitCode {
    cli::main()
}
