//! Every release must open what the first one stored. That release wrote the fixtures, and printed
//! the JSON beside them.

use std::{fs, sync::Arc};

use serde_json::Value;
use sqlx::Connection;

use crate::{support::postgres::Postgres, *};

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
        let (client, export) = (log_in(&player["pass"]).await, &player["export"]);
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
    // The saved game goes on, and its result joins the old ones on the board.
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
