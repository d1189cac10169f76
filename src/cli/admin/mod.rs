//! `admin`: moderation and backups. Running servers apply each change within a second.

mod backup;
mod clubs;
mod connections;
mod context;
mod everyone;
mod list;
mod players;

use self::context::{Context, with_store};
use crate::store::Location;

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
