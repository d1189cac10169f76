//! What the operator has set for everyone: the announcement, and the networks that are kept out.

use ipnet::IpNet;
use sqlx::AnyConnection;

use super::{Result, Store, bus};
use crate::model::Message;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Moderation {
    pub announcement: Option<Announcement>,
    pub blocked: Vec<IpNet>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Announcement {
    id: i64,
    pub text: String,
}

impl Store {
    pub async fn moderation(&self) -> Result<Moderation> {
        let read = self.pool.read(async |db| {
            let announcement =
                sqlx::query_as("SELECT id, text FROM announcement").fetch_optional(&mut *db).await?;
            let networks = sqlx::query_scalar("SELECT network FROM blocked_networks ORDER BY network");
            let networks: Vec<String> = networks.fetch_all(db).await?;
            Ok(Moderation {
                announcement: announcement.map(|(id, text)| Announcement { id, text }),
                blocked: networks.iter().filter_map(|network| network.parse().ok()).collect(),
            })
        });
        read.await
    }

    /// Sets the announcement, or clears it with `None`.
    pub async fn announce(&self, text: Option<&str>) -> Result<()> {
        let query = match text {
            Some(text) => sqlx::query(
                "INSERT INTO announcement (only_row, id, text) VALUES (1, $1, $2)
                 ON CONFLICT (only_row) DO UPDATE SET id = excluded.id, text = excluded.text",
            )
            .bind(rand::random::<i64>())
            .bind(text),
            None => sqlx::query("DELETE FROM announcement"),
        };
        self.moderate(async |db| query.execute(db).await.map(drop)).await
    }

    /// Blocks or unblocks a network. Returns whether that changed anything.
    pub async fn set_blocked(&self, network: IpNet, is_blocked: bool) -> Result<bool> {
        let query = sqlx::query(if is_blocked {
            "INSERT INTO blocked_networks (network) VALUES ($1) ON CONFLICT DO NOTHING"
        } else {
            "DELETE FROM blocked_networks WHERE network = $1"
        });
        self.moderate(async |db| Ok(query.bind(network.to_string()).execute(db).await?.rows_affected() > 0))
            .await
    }

    async fn moderate<T>(&self, work: impl AsyncFnOnce(&mut AnyConnection) -> sqlx::Result<T>) -> Result<T> {
        self.pool
            .write(async |db| {
                let result = work(db).await?;
                bus::post(db, None, &[Message::ModerationChanged]).await.map(|()| result)
            })
            .await
    }
}
