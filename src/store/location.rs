//! Where a database is, as `--database` names it.

use std::{fmt, path::PathBuf, str::FromStr};

use anyhow::{anyhow, bail, ensure};
use sqlx::{ConnectOptions, any::AnyConnectOptions};
use url::Url;

#[derive(Clone, PartialEq, Eq)]
pub enum Location {
    Sqlite(PathBuf),
    Postgres(Url),
}

impl FromStr for Location {
    type Err = anyhow::Error;

    /// No error repeats the text, which may hold a password.
    fn from_str(text: &str) -> anyhow::Result<Self> {
        let text = text.trim();
        if let Some(path) = text.strip_prefix("sqlite://").or_else(|| text.strip_prefix("sqlite:")) {
            let path = path.split_once('?').map_or(path, |(path, _)| path);
            ensure!(
                !path.is_empty() && path != ":memory:",
                "--database needs a file, as in sqlite://data/trilobyte.db"
            );
            Ok(Self::Sqlite(path.into()))
        } else if text.starts_with("postgres://") || text.starts_with("postgresql://") {
            let remedy = "percent-encode any / ? # or @ in the password";
            let url = Url::parse(text)
                .map_err(|cause| anyhow!("--database is not a valid URL ({cause}); {remedy}"))?;
            // An unescaped delimiter moves the rest of the password into a part that we would print.
            ensure!(
                !url.path().contains('@') && url.fragment().is_none(),
                "--database is not a valid URL; {remedy}"
            );
            Ok(Self::Postgres(url))
        } else {
            bail!("--database must be sqlite://PATH or postgres://USER:PASSWORD@HOST/NAME")
        }
    }
}

/// Never shows a password.
impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Sqlite(path) => write!(f, "{}", path.display()),
            Self::Postgres(url) => write!(
                f,
                "postgres://{}:{}{}",
                url.host_str().unwrap_or(""),
                url.port().unwrap_or(5432),
                url.path()
            ),
        }
    }
}

impl Location {
    pub(super) fn options(&self) -> anyhow::Result<AnyConnectOptions> {
        sqlx::any::install_default_drivers();
        let url = match self {
            Self::Postgres(url) => url.to_string(),
            Self::Sqlite(path) => {
                let file =
                    Url::from_file_path(std::path::absolute(path)?).map_err(|()| anyhow!("not a path"))?;
                format!("sqlite://{}", file.path())
            }
        };
        Ok(AnyConnectOptions::from_str(&url)?.disable_statement_logging())
    }

    pub(super) fn remedy(&self) -> &'static str {
        match self {
            Self::Sqlite(_) => {
                "check that it is a Trilobyte database on a writable disk with room, or restore a backup"
            }
            Self::Postgres(_) => {
                "check that PostgreSQL is running, and the host, user, password and name in --database"
            }
        }
    }
}
