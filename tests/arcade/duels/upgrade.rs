//! Duels across the upgrade from schema 5. That release wrote the fixture, and printed the JSON beside it.

use std::{fs, sync::Arc, time::SystemTime};

use serde_json::json;
use sqlx::{Connection, PgConnection};

use super::*;

#[tokio::test]
async fn open_codes_recordings_ratings_and_a_run_in_progress_survive() {
    let then: Value = serde_json::from_str(include_str!("../../fixtures/schema-5-duels.json")).unwrap();
    let folder = Arc::new(tempfile::tempdir().unwrap());
    let path = folder.path().join("old.db");
    fs::write(&path, include_bytes!("../../fixtures/schema-5-duels.sqlite")).unwrap();
    let age =
        SystemTime::UNIX_EPOCH.elapsed().unwrap().as_millis() as i64 - then["made_at"].as_i64().unwrap();
    let bring_forward = format!(
        "UPDATE duels SET closes_at = closes_at + {age};
         UPDATE duel_runs SET due_at = due_at + {age}, started_at = started_at + {age}"
    );
    execute(&format!("sqlite://{}", path.display()), &bring_forward).await;
    let server = Server::start_in(folder, &["--database", "sqlite://old.db"]);
    let log_in = async |who: &str| Client::new(server.port, then[who].as_str().unwrap(), None).await.unwrap();
    let ada = log_in("ada").await;
    let bob = log_in("bob").await;
    let code = then["code"].as_str().unwrap();

    let resumed = lines(&bob.pipe(&format!("duel {code} --json"), to_the_end().as_bytes()).await);
    assert_eq!(
        (&resumed[0]["board"], &resumed[0]["moves"]),
        (&then["last_line"]["board"], &then["last_line"]["moves"])
    );
    assert_eq!(entries(&results(&ada, code).await, &["name"]).as_array().unwrap().len(), 2);
    let fields = ["rank", "name", "dug", "moves", "merges", "seconds", "bot", "recording", "rating"];
    let quick = results(&bob, then["quick"]["code"].as_str().unwrap()).await;
    assert_eq!(entries(&quick, &fields), entries(&then["quick"], &fields));
    let scores = bob.run("scores --json").await.json();
    let you =
        &scores["boards"].as_array().unwrap().iter().find(|page| page["board"] == "duel").unwrap()["you"];
    assert_eq!((&you["score"], &you["provisional"]), (&then["rating"], &json!(true)));
    let newcomer = Client::guest(server.port).await.pipe("duel", to_the_end().as_bytes()).await;
    assert!(newcomer.out.contains("Recorded Ada"), "{newcomer:?}");
}

/// A replica of schema 5 knows the tables by their old names.
#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn an_older_replica_can_write_a_dig_of_one_round_and_finds_no_other_kind() {
    let postgres = Postgres::new();
    let server = Server::start(&["--database", &postgres.url()]);
    let (_, ada) = named(&server, "Ada").await;
    let mut codes = Vec::new();
    for flags in ["--game trace", "--rounds 2", ""] {
        let code =
            ada.run(&format!("duel --new {flags} --json")).await.json()["code"].as_str().unwrap().to_owned();
        lines(&ada.run(&format!("duel {code} --json")).await);
        codes.push(code);
    }
    let mut older = PgConnection::connect(&postgres.url()).await.unwrap();
    let seen = "SELECT (SELECT COUNT(*) FROM duels), (SELECT COUNT(*) FROM duel_runs), (SELECT COUNT(*) FROM duel_lists)";
    assert_eq!(sqlx::query_as::<_, (i64, i64, i64)>(seen).fetch_one(&mut older).await.unwrap(), (1, 1, 1));
    let finish = "SELECT id FROM duel_runs FOR UPDATE SKIP LOCKED;
        UPDATE duels SET revision = revision + 1, check_at = NULL;
        INSERT INTO duel_lists SELECT player_id, duel_id, 0, 1 FROM duel_runs ON CONFLICT DO NOTHING;
        INSERT INTO duel_ratings SELECT id, 0, 1500, 350, 0.06, 1 FROM players;
        UPDATE duel_runs SET owner = 7, is_held = 0, turns = 'a0:1000 ', ending = 'left', millis = 2000";
    sqlx::raw_sql(finish).execute(&mut older).await.unwrap();
    for (code, table) in codes.iter().zip([json!([]), json!([]), json!([["Ada", 1]])]) {
        assert_eq!(entries(&results(&ada, code).await, &["name", "moves"]), table);
    }
}
