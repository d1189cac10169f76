//! What the operator can see of one connection, and do to it.

use super::Login;
use crate::{model::Error, ui::Banner};

impl Login {
    /// The player's name, which is empty until the database has said who this is.
    pub(in crate::arcade) fn name(&self) -> String {
        self.account().read(|state| state.row().name.clone())
    }

    pub fn banner(&self) -> Option<Banner> {
        self.banner.lock().clone()
    }

    pub(in crate::arcade) fn set_banner(&self, banner: Option<Banner>) {
        if std::mem::replace(&mut *self.banner.lock(), banner.clone()) != banner {
            self.changed.send_replace(());
        }
    }

    /// Why the operator has ended this connection.
    pub fn dismissal(&self) -> Option<Error> {
        self.dismissal.get().cloned()
    }

    pub(in crate::arcade) fn dismiss(&self, why: Error) {
        tracing::info!(name = self.name(), address = %self.quota.origin, %why, "disconnecting a player");
        let _ = self.dismissal.set(why);
        self.changed.send_replace(());
    }

    /// Logs the player with their address. The id lets an operator follow them through changes of name.
    pub(super) fn log_player(&self) {
        let id = self.account().id.0.to_string();
        let address = self.quota.origin;
        tracing::info!(name = self.name(), id, %address, "identified");
    }
}
