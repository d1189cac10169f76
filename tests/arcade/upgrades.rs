//! Every release must open what the earlier ones stored. They wrote the fixtures, and printed the JSON
//! beside them.

use std::{fs, sync::Arc};

use serde_json::Value;
use sqlx::Connection;

use crate::{
    operating::said,
    support::{postgres::Postgres, server::trilobyte},
    *,
};

/// A later release may add fields, and reveals a daily's record once its day is over.
#[track_caller]
fn assert_holds(now: &Value, then: &Value) {
    match then {
        Value::Null => {}
        Value::Object(fields) => fields.iter().for_each(|(name, then)| assert_holds(&now[name], then)),
        Value::Array(items) => {
            assert_eq!(now.as_array().map(Vec::len), Some(items.len()), "{now} was {then}");
            items.iter().enumerate().for_each(|(index, then)| assert_holds(&now[index], then));
        }
        _ => assert_eq!(now, then),
    }
}

async fn check_schema_1(server: &Server, expected: &str) {
    let expected: Value = serde_json::from_str(expected).unwrap();
    let log_in = async |pass: &Value| Client::new(server.port, pass.as_str().unwrap(), None).await.unwrap();
    assert!(log_in(&expected["banned"]).await.run("whoami").await.error.contains("banned"));
    for player in expected["players"].as_array().unwrap() {
        let client = log_in(&player["pass"]).await;
        let export = &player["export"];
        assert_holds(&client.run("export").await.json(), export);
        let scores = client.run("scores --json").await.json();
        for then in player["all_time"].as_array().unwrap() {
            let is_same = |page: &&Value| page["board"] == then["board"] && page["period"] == "all";
            assert_holds(scores["boards"].as_array().unwrap().iter().find(is_same).unwrap(), then);
        }
        for game in export["games"].as_array().unwrap().iter().filter(|game| game["board"] == "2187") {
            let mut replay = Client::guest(server.port)
                .await
                .terminal(&format!("replay {}", game["id"].as_str().unwrap()))
                .await;
            assert_eq!(replay.press("f", "The end").await.figure("Score"), game["score"]);
        }
    }
    // The saved game goes on, and its result joins the old ones on the leaderboard.
    let player = &expected["players"][1];
    let mut terminal = log_in(&player["pass"]).await.terminal("2187").await;
    assert_eq!(terminal.see("Moves").await.figure("Moves"), player["export"]["saves"]["2187"]["moves"]);
    let score = post_a_score(&mut terminal).await;
    let page = terminal.client.run("scores --json").await.json()["boards"][2].clone();
    assert_eq!((&page["you"]["score"], &page["players"]), (&score.into(), &2.into()));
}

#[tokio::test]
async fn a_sqlite_file_of_schema_1_opens_whole() {
    let folder = Arc::new(tempfile::tempdir().unwrap());
    fs::write(folder.path().join("old.db"), include_bytes!("../fixtures/schema-1.sqlite")).unwrap();
    let server = Server::start_in(folder, &["--database", "sqlite://old.db"]);
    check_schema_1(&server, include_str!("../fixtures/schema-1.sqlite.json")).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_postgresql_dump_of_schema_1_opens_whole() {
    let postgres = Postgres::new();
    let mut database = sqlx::PgConnection::connect(&postgres.url()).await.unwrap();
    sqlx::raw_sql(include_str!("../fixtures/schema-1.postgres.sql")).execute(&mut database).await.unwrap();
    let server = Server::start(&["--database", &postgres.url()]);
    check_schema_1(&server, include_str!("../fixtures/schema-1.postgres.json")).await;
}

const SCHEMA_5_BACKUP: &[u8] = include_bytes!("../fixtures/schema-5.backup");

async fn restore_schema_5(flags: &[&str]) {
    let folder = Arc::new(tempfile::tempdir().unwrap());
    fs::write(folder.path().join("backup.db"), SCHEMA_5_BACKUP).unwrap();
    let mut restore = trilobyte(folder.path());
    let (status, text) = said(&restore.args(["admin", "restore", "backup.db"]).args(flags).output().unwrap());
    assert_eq!(status, Some(0), "{text}");
    let server = Server::start_in(folder, flags);
    let players: Vec<Value> = serde_json::from_str(include_str!("../fixtures/schema-5.backup.json")).unwrap();
    for mut player in players {
        // Duels are deleted after 90 days, so the fixture's may be gone.
        player["export"]["duels"].take();
        let client = Client::new(server.port, player["pass"].as_str().unwrap(), None).await.unwrap();
        assert_holds(&client.run("export").await.json(), &player["export"]);
    }
}

#[tokio::test]
async fn a_backup_of_schema_5_restores_whole() {
    restore_schema_5(&[]).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_backup_of_schema_5_restores_whole_into_postgresql() {
    restore_schema_5(&["--database", &Postgres::new().url()]).await;
}

#[test]
fn a_nightly_job_still_writes_over_a_backup_of_schema_5() {
    let server = Server::start(&[]);
    let file = server.folder.path().join("nightly.db");
    fs::write(&file, SCHEMA_5_BACKUP).unwrap();
    assert!(server.operate(&["admin", "backup", "nightly.db"]).status.success());
    assert!(fs::read(file).unwrap() != SCHEMA_5_BACKUP);
}

#[tokio::test]
async fn neither_backup_nor_restore_migrates_so_an_older_release_can_go_back() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("old.db"), include_bytes!("../fixtures/schema-1.sqlite")).unwrap();
    for line in ["admin backup backup.db --database sqlite://old.db", "admin restore backup.db"] {
        assert!(trilobyte(folder.path()).args(line.split(' ')).status().unwrap().success(), "{line}");
    }
    let url = format!("sqlite://{}/data/trilobyte.db", folder.path().display());
    let mut restored = sqlx::SqliteConnection::connect(&url).await.unwrap();
    let version = sqlx::query_scalar::<_, i64>("SELECT MAX(version) FROM _sqlx_migrations");
    assert_eq!(version.fetch_one(&mut restored).await.unwrap(), 1);
}
