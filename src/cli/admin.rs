//! `admin`: moderation and backups. Running servers hear of each change within a second.

use std::{
    io::{self, Write},
    path::PathBuf,
};

use anyhow::{Context, bail};

use crate::{
    model::{Day, GameId, Name},
    store::{Location, PlayerRow, Store},
};

#[derive(clap::Subcommand)]
pub enum Admin {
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
    /// Copy a SQLite database to a new file
    Backup { file: PathBuf },
}

impl Admin {
    pub async fn run(self, database: &Location) -> anyhow::Result<u8> {
        match (database, &self) {
            (Location::Sqlite(path), _) if !path.exists() => {
                bail!(
                    "there is no database at {database}\nRun this in the server's folder, or give the server's --database."
                )
            }
            (Location::Postgres(_), Self::Backup { .. }) => {
                bail!("backup is for SQLite; back up PostgreSQL with pg_dump")
            }
            _ => {}
        }
        let store = Store::open(database).await?;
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
            Self::Backup { file } => {
                Ok(store.back_up(&file).await.map(|()| format!("Backed up to {}.", file.display()))?)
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
