//! Reads a PostgreSQL URL as psql does, and writes it so that sqlx does the same.
//!
//! Sqlx skips the settings that it does not know, and checks a certificate in fewer cases than psql. So each
//! setting is either passed on, ignored because it changes nothing here, or refused.

use std::{collections::BTreeMap, fs, path::Path};

use anyhow::{Context, anyhow, bail, ensure};
use url::{Url, form_urlencoded};

const ENCODE_PASSWORD: &str = "percent-encode any / ? # or @ in the password";
const SEVERAL_HOSTS: &str = "--database names several hosts, and the arcade takes one; name a proxy or an address that follows the primary";

/// The settings that sqlx acts on.
const PASSED_ON: &[&str] = &[
    "application_name",
    "dbname",
    "host",
    "hostaddr",
    "options",
    "password",
    "port",
    "sslcert",
    "sslkey",
    "sslmode",
    "sslrootcert",
    "statement-cache-capacity",
    "user",
];

/// The settings that only tune a connection. The arcade has its own values for them.
const IGNORED: &[&str] = &[
    "client_encoding",
    "connect_timeout",
    "fallback_application_name",
    "keepalives",
    "keepalives_count",
    "keepalives_idle",
    "keepalives_interval",
    "load_balance_hosts",
    "sslcompression",
    "sslsni",
    "tcp_user_timeout",
];

/// The settings that sqlx lacks, with the values that ask for no more than it does anyway.
const MET_ANYWAY: &[(&str, &[&str])] = &[
    ("channel_binding", &["disable", "prefer"]),
    ("gssencmode", &["disable", "prefer"]),
    ("ssl_max_protocol_version", &["TLSv1.3"]),
    ("ssl_min_protocol_version", &["TLSv1", "TLSv1.1", "TLSv1.2"]),
    ("sslcertmode", &["allow"]),
    ("sslnegotiation", &["postgres"]),
    ("target_session_attrs", &["any", "primary", "read-write"]),
];

/// The variables from which psql takes a setting that the URL leaves out, where that setting needs a check.
const VARIABLES: &[(&str, &str)] = &[
    ("channel_binding", "PGCHANNELBINDING"),
    ("gssencmode", "PGGSSENCMODE"),
    ("require_auth", "PGREQUIREAUTH"),
    ("requirepeer", "PGREQUIREPEER"),
    ("service", "PGSERVICE"),
    ("ssl_max_protocol_version", "PGSSLMAXPROTOCOLVERSION"),
    ("ssl_min_protocol_version", "PGSSLMINPROTOCOLVERSION"),
    ("sslcert", "PGSSLCERT"),
    ("sslcertmode", "PGSSLCERTMODE"),
    ("sslcrl", "PGSSLCRL"),
    ("sslcrldir", "PGSSLCRLDIR"),
    ("sslkey", "PGSSLKEY"),
    ("sslmode", "PGSSLMODE"),
    ("sslnegotiation", "PGSSLNEGOTIATION"),
    ("sslrootcert", "PGSSLROOTCERT"),
    ("target_session_attrs", "PGTARGETSESSIONATTRS"),
];

type Settings = BTreeMap<String, String>;

/// Parses and checks a URL. `variable` reads the environment. No error repeats a part of the URL that may be
/// a password.
pub fn parse(text: &str, variable: impl Fn(&str) -> Option<String>) -> anyhow::Result<Url> {
    let variable = |name: &str| variable(name).filter(|value| !value.is_empty());
    let mut url = parse_address(text)?;
    let mut settings = read_query(&url);
    let host = settings.get("host").cloned().or(url.host_str().map(String::from)).or(variable("PGHOST"));
    ensure!(!host.iter().chain(settings.get("hostaddr")).any(|host| host.contains(',')), SEVERAL_HOSTS);

    for (name, variable_name) in VARIABLES {
        if let Some(value) = variable(variable_name).filter(|_| !settings.contains_key(*name)) {
            check_setting(name, &value).with_context(|| format!("{variable_name} is set"))?;
            settings.insert(name.to_string(), value);
        }
    }
    settings.iter().try_for_each(|(name, value)| check_setting(name, value))?;
    settle_tls(&mut settings, variable)?;

    // Sqlx takes a certificate's own text from a variable, but not from a URL.
    settings.retain(|name, value| is_passed_on(name) && !is_pem(value));
    url.query_pairs_mut().clear().extend_pairs(&settings);
    Ok(url)
}

fn parse_address(text: &str) -> anyhow::Result<Url> {
    // A user with no host is how a socket is named. The `url` crate wants a host, which `host=` overrides.
    let text = if text.contains("host=") { text.replacen("@/", "@localhost/", 1) } else { text.into() };
    let url = Url::parse(&text).map_err(|cause| {
        let hosts = text.rsplit('@').next().unwrap_or_default().split('?').next().unwrap_or_default();
        if hosts.contains(',') {
            anyhow!(SEVERAL_HOSTS)
        } else {
            anyhow!("--database is not a valid URL ({cause}); {ENCODE_PASSWORD}")
        }
    })?;
    // An unescaped delimiter moves the rest of the password into a part that would be printed.
    ensure!(
        !url.path().contains('@')
            && url.fragment().is_none()
            && !url.query_pairs().any(|(name, _)| name.contains('@')),
        "--database is not a valid URL; {ENCODE_PASSWORD}"
    );
    Ok(url)
}

/// The settings under psql's names. An empty value counts as none.
fn read_query(url: &Url) -> Settings {
    let mut settings = Settings::new();
    for pair in url.query().unwrap_or_default().split('&') {
        // Psql does not read a plus as a space. In `options` it can only have been meant as one.
        let pair = if pair.starts_with("options") { pair.into() } else { pair.replace('+', "%2B") };
        for (name, value) in form_urlencoded::parse(pair.as_bytes()) {
            let (name, value) = match (&*name, &*value) {
                ("ssl", "true") | ("requiressl", "1") => ("sslmode", "require"),
                ("ssl-mode", value) => ("sslmode", value),
                ("ssl-root-cert" | "ssl-ca", value) => ("sslrootcert", value),
                ("ssl-cert", value) => ("sslcert", value),
                ("ssl-key", value) => ("sslkey", value),
                other => other,
            };
            if !value.is_empty() {
                settings.insert(name.into(), value.into());
            }
        }
    }
    settings
}

fn is_passed_on(name: &str) -> bool {
    PASSED_ON.contains(&name) || name.starts_with("options[")
}

fn is_pem(value: &str) -> bool {
    value.trim_start().starts_with("-----BEGIN")
}

fn check_setting(name: &str, value: &str) -> anyhow::Result<()> {
    match MET_ANYWAY.iter().find(|(known, _)| *known == name) {
        Some((_, values)) => ensure!(
            values.contains(&value),
            "the arcade cannot connect with that {name}; leave it out, or make it {}",
            values.join(" or ")
        ),
        None => ensure!(
            is_passed_on(name) || IGNORED.contains(&name),
            "the arcade does not know the PostgreSQL setting {name:?}; check its spelling, or leave it out"
        ),
    }
    Ok(())
}

/// Sets `sslmode` and `sslrootcert` to what psql would make of them, and checks the files that will be read.
fn settle_tls(settings: &mut Settings, variable: impl Fn(&str) -> Option<String>) -> anyhow::Result<()> {
    let home_root = variable("HOME").map(|home| format!("{home}/.postgresql/root.crt"));
    let mut root = settings.remove("sslrootcert").or(home_root.filter(|path| Path::new(path).exists()));
    let asked = settings.remove("sslmode").map(|mode| mode.to_lowercase());
    let mode = match (asked.as_deref(), root.as_deref()) {
        (None | Some("verify-full"), Some("system")) => {
            // Sqlx always trusts the public authorities, and an empty file adds none.
            root = variable("SSL_CERT_FILE").or(Some("/dev/null".into()));
            "verify-full"
        }
        (_, Some("system")) => bail!("sslrootcert=system needs sslmode=verify-full"),
        (Some("require"), Some(_)) => "verify-ca",
        (Some("verify-ca"), None) => bail!("sslmode=verify-ca needs sslrootcert; or use sslmode=verify-full"),
        (None, _) => "prefer",
        (Some(mode @ ("disable" | "allow" | "prefer" | "require" | "verify-ca" | "verify-full")), _) => mode,
        _ => bail!("sslmode must be disable, allow, prefer, require, verify-ca or verify-full"),
    };
    settings.insert("sslmode".into(), mode.into());
    if let Some(root) = root.filter(|_| mode.starts_with("verify")) {
        settings.insert("sslrootcert".into(), root);
    }
    for name in ["sslrootcert", "sslcert", "sslkey"] {
        if let Some(path) = settings.get(name).filter(|path| mode != "disable" && !is_pem(path)) {
            fs::read(path).with_context(|| format!("cannot read the {name} file {path}"))?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use sqlx::{ConnectOptions, postgres::PgConnectOptions};

    use crate::testing::{damaged, seeded};

    fn parse(text: &str, variables: &[(&str, &str)]) -> Result<url::Url, String> {
        let variable = |name: &str| variables.iter().find(|set| set.0 == name).map(|set| set.1.into());
        super::parse(text, variable).map_err(|error| format!("{error:#}"))
    }

    #[test]
    fn settings_are_passed_on_as_psql_means_them() {
        for (query, variables, meant) in [
            ("", &[][..], "sslmode=prefer"),
            ("ssl=true&connect_timeout=9&channel_binding=prefer", &[], "sslmode=require"),
            ("password=a+b&options=-c+x%3D1", &[], "options=-c+x%3D1&password=a%2Bb&sslmode=prefer"),
            ("ssl-mode=require&ssl-ca=/dev/null", &[], "sslmode=verify-ca&sslrootcert=%2Fdev%2Fnull"),
            ("sslmode=require", &[("PGSSLROOTCERT", "-----BEGIN X-----")], "sslmode=verify-ca"),
            ("sslmode=disable&sslrootcert=missing", &[("PGSSLMODE", "require")], "sslmode=disable"),
            ("", &[("PGSSLROOTCERT", "system")], "sslmode=verify-full&sslrootcert=%2Fdev%2Fnull"),
        ] {
            assert_eq!(parse(&format!("postgres://db/x?{query}"), variables).unwrap().query(), Some(meant));
        }
        let socket = parse("postgres://me@/x?host=/run/postgresql", &[]).unwrap();
        let options = PgConnectOptions::from_url(&socket).unwrap();
        assert_eq!(options.get_socket().unwrap().to_str(), Some("/run/postgresql"));
    }

    #[test]
    fn what_cannot_be_done_is_refused_by_name() {
        for (rest, variables, cause) in [
            ("a,b/x", &[][..], "several hosts"),
            ("a:5432,b:5432/x", &[], "several hosts"),
            ("a/x?host=a,b", &[], "several hosts"),
            ("a/x?sslmod=require", &[], "sslmod"),
            ("a/x?sslcrl=revoked.pem", &[], "sslcrl"),
            ("a/x?channel_binding=require", &[], "channel_binding"),
            ("a/x?ssl_min_protocol_version=TLSv1.3", &[], "ssl_min_protocol_version"),
            ("a/x?sslmode=require&sslrootcert=system", &[], "needs sslmode=verify-full"),
            ("a/x?sslmode=verify-ca", &[], "needs sslrootcert"),
            ("a/x?sslmode=verify-full&sslrootcert=missing", &[], "sslrootcert file missing"),
            ("a/x", &[("PGSSLMODE", "required")], "sslmode must be"),
            ("a/x", &[("PGCHANNELBINDING", "require")], "PGCHANNELBINDING"),
        ] {
            let error = parse(&format!("postgres://me:s3cret@{rest}"), variables).unwrap_err();
            assert!(error.contains(cause) && !error.contains("s3cret"), "{rest}: {error}");
        }
        assert!(!parse("postgres://me:1?s3cret@a/x?ssl=true", &[]).unwrap_err().contains("s3cret"));
    }

    proptest! {
        #![proptest_config(seeded(500))]

        #[test]
        fn a_damaged_url_gets_a_tls_mode_or_an_error_without_its_password(
            rest in damaged("db:5432/x?sslmode=require&connect_timeout=9&options=-c+x%3D1".into()),
        ) {
            match parse(&format!("postgres://me:s3cret@{rest}"), &[]) {
                Ok(url) => prop_assert!(url.query_pairs().any(|(name, _)| name == "sslmode"), "{url}"),
                Err(error) => prop_assert!(!error.contains("s3cret"), "{error}"),
            }
        }
    }
}
