//! `admin`: moderation and backups. Running servers hear of each change within a second.

mod backup;

use std::io::{self, Write};

use anyhow::Context;

use crate::{
    model::{Day, GameId, Name},
    store::{Location, PlayerRow, Store},
};

#[derive(clap::Subcommand)]
pub enum Admin {
    #[command(flatten)]
    Moderate(Moderate),
    /// Copy a SQLite database, which may be in use
    Backup(backup::BackUp),
    /// Put a backup in place of a SQLite database, or into an empty PostgreSQL one
    Restore(backup::Restore),
}

impl Admin {
    pub async fn run(self, database: &Location) -> anyhow::Result<u8> {
        match self {
            Self::Moderate(command) => return command.run(database).await,
            Self::Backup(command) => command.run(database).await?,
            Self::Restore(command) => command.run(database).await?,
        }
        Ok(0)
    }
}

#[derive(clap::Subcommand)]
pub enum Moderate {
    /// List players: name, first day, keys, and whether banned
    #[command(alias = "players")]
    List,
    /// List a player's finished games, with their ids
    Games { player: String },
    /// Give a player another name
    Rename {
        player: String,
        #[arg(value_parser = Name::unfiltered)]
        name: Name,
    },
    /// Keep a player out, and take their scores off the boards
    Ban { player: String },
    /// Let a player back in, with their scores
    Unban { player: String },
    /// Delete a player with their saves and scores
    Delete { player: String },
    /// Remove one finished game; the player's next best takes its place
    RemoveScore { id: GameId },
}

impl Moderate {
    async fn run(self, database: &Location) -> anyhow::Result<u8> {
        let store = Store::open_existing(database).await?;
        let done = self.carry_out(&store, &mut io::stdout()).await;
        store.close().await?;
        match done {
            Err(error)
                if error
                    .downcast_ref::<io::Error>()
                    .is_none_or(|error| error.kind() != io::ErrorKind::BrokenPipe) =>
            {
                Err(error)
            }
            _ => Ok(0),
        }
    }

    async fn carry_out(self, store: &Store, out: &mut impl Write) -> anyhow::Result<()> {
        let find = async |name: &str| {
            store
                .player_named(name)
                .await?
                .with_context(|| format!("no player is named {name:?}; `admin list` shows them"))
        };
        let done = match self {
            Self::List => return list(store, out).await,
            Self::Games { player } => return list_games(store, &find(&player).await?, out).await,
            Self::Rename { player, name } => {
                store.rename(find(&player).await?.id, &name).await.map(|_| format!("{player} is now {name}."))
            }
            Self::Ban { player } => {
                store.set_banned(find(&player).await?.id, true).await.map(|()| format!("{player} is banned."))
            }
            Self::Unban { player } => store
                .set_banned(find(&player).await?.id, false)
                .await
                .map(|()| format!("{player} is no longer banned.")),
            Self::Delete { player } => {
                store.delete(find(&player).await?.id).await.map(|()| format!("{player} is deleted."))
            }
            Self::RemoveScore { id } => {
                store.remove_game(id).await.map(|()| format!("Game {id} is removed."))
            }
        };
        Ok(writeln!(out, "{}", done?)?)
    }
}

async fn list(store: &Store, out: &mut impl Write) -> anyhow::Result<()> {
    let mut last = String::new();
    while let players @ [.., final_player] = &store.players_after(&last).await?[..] {
        for PlayerRow { name, created_at, keys, banned, .. } in players {
            let keys: Vec<_> = keys.iter().map(|key| &key.fingerprint[..]).collect();
            let keys = if keys.is_empty() { "guest".into() } else { keys.join(",") };
            writeln!(
                out,
                "{name}\t{}\t{keys}{}",
                Day::of(*created_at),
                if *banned { "\tbanned" } else { "" }
            )?;
        }
        last.clone_from(&final_player.name);
    }
    Ok(())
}

async fn list_games(store: &Store, player: &PlayerRow, out: &mut impl Write) -> anyhow::Result<()> {
    let mut last = None;
    while let games @ [.., final_game] = &store.games_before(player.id, last.as_ref()).await?[..] {
        for game in games {
            writeln!(
                out,
                "{}\t{}\t{}\t{}",
                game.outcome.id,
                Day::of(game.at),
                game.outcome.board,
                game.outcome.score
            )?;
        }
        last = Some(final_game.clone());
    }
    Ok(())
}
