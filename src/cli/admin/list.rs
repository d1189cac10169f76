//! `admin list`, which streams, since there may be very many players.

use std::io::Write;

use serde::Serialize;

use super::Context;
use crate::{
    model::{Day, typed},
    store::ListedPlayer,
};

#[derive(clap::Args)]
pub struct List {
    /// Only names that hold this text, in any case; or the owner of this key fingerprint
    #[arg(long, value_name = "TEXT")]
    search: Option<String>,
    /// At most so many
    #[arg(long, value_name = "N")]
    limit: Option<u64>,
    /// Print a JSON array
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Json<'a> {
    name: &'a str,
    /// The player's id, as text, since not every reader of JSON keeps 63 bits.
    id: String,
    created: String,
    keys: &'a [String],
    banned: bool,
    name_locked: bool,
}

impl List {
    pub(super) async fn run(self, Context { store, out }: &mut Context) -> anyhow::Result<()> {
        // Punctuation stays: without it a search could match more, and its list may go on to `delete`.
        let search = typed::normalised(&self.search.unwrap_or_default());
        let limit = self.limit.unwrap_or(u64::MAX);
        let mut last = String::new();
        let mut count = 0;
        out.write_all(if self.json { b"[" } else { b"" })?;
        while let page @ [.., final_player] =
            &store.list_players(search.trim(), &last, limit - count).await?[..]
        {
            for player in page {
                if self.json {
                    writeln!(out, "{}", if count > 0 { "," } else { "" })?;
                    write_json(player, out)?;
                } else {
                    write_line(player, out)?;
                }
                count += 1;
            }
            last.clone_from(&final_player.name);
        }
        Ok(out.write_all(if self.json { b"\n]\n" } else { b"" })?)
    }
}

fn write_line(player: &ListedPlayer, out: &mut impl Write) -> std::io::Result<()> {
    let keys = if player.fingerprints.is_empty() { "guest".into() } else { player.fingerprints.join(",") };
    let banned = if player.banned { "\tbanned" } else { "" };
    writeln!(out, "{}\t{}\t{keys}{banned}", player.name, Day::of(player.created_at))
}

fn write_json(player: &ListedPlayer, out: &mut impl Write) -> std::io::Result<()> {
    let json = Json {
        name: &player.name,
        id: player.id.0.to_string(),
        created: Day::of(player.created_at).to_string(),
        keys: &player.fingerprints,
        banned: player.banned,
        name_locked: player.name_locked,
    };
    Ok(serde_json::to_writer(out, &json)?)
}
