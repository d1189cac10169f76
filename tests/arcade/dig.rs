//! Dig and review without a terminal: the one try, the bots' board, and what must stay secret.

use serde_json::{Value, json};

use super::*;
use crate::support::client::Ran;

fn lines(ran: &Ran) -> Vec<Value> {
    assert_eq!(ran.status, Some(0), "{ran:?}");
    ran.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

async fn own_row(client: &Client, board: &str) -> Value {
    let scores = client.run("scores --json").await.json();
    let mut pages = scores["boards"].as_array().unwrap().iter();
    pages.find(|page| page["board"] == board && page["period"] == "today").unwrap()["you"].clone()
}

#[tokio::test]
async fn a_level_and_a_seed_fix_the_deal_and_the_solver_makes_par() {
    let server = Server::start(&[]);
    let (client, command) = (Client::guest(server.port).await, "dig --level 3 --seed 5 --auto --json");
    let ran = client.run(command).await;
    let auto = lines(&ran);
    let last = auto.last().unwrap();
    assert_eq!((&last["won"], &last["over"], &last["moves"]), (&json!(true), &json!(true), &last["par"]));
    assert_eq!(ran.out.as_bytes(), server.operate(&command.split(' ').collect::<Vec<_>>()).stdout);
    assert_eq!(lines(&client.run("dig --level 3 --seed 5 --json").await), auto[..1]);
    assert!(client.pipe("dig --level 3 --seed 5", b"w").await.out.contains(&format!("Par {}", last["par"])));
}

#[tokio::test]
async fn with_an_effort_the_engine_digs_the_same_deal_in_fewer_moves() {
    let server = Server::start(&[]);
    let (client, mut moves, mut par) = (Client::guest(server.port).await, 0, 0);
    for seed in 1..=12 {
        let deal = format!("dig --level 4 --seed {seed} --json");
        let auto = lines(&client.run(&format!("{deal} --auto --effort 1")).await);
        assert_eq!(lines(&client.run(&deal).await), auto[..1]);
        let last = auto.last().unwrap();
        assert_eq!(last["won"], true);
        (moves, par) = (moves + last["moves"].as_u64().unwrap(), par + last["par"].as_u64().unwrap());
    }
    assert!(moves < par, "{moves} against {par}");
}

#[tokio::test]
async fn a_digs_review_accounts_for_every_move() {
    let server = Server::start(&[]);
    let client = Client::with_key(server.port, &new_key()).await;
    // Level 1 is often dug by keys in turn, and not always.
    let mut is_dug = false;
    while !is_dug {
        let played = lines(&client.pipe("dig --level 1 --json", "asdw".repeat(200).as_bytes()).await);
        let (last, review) = (played.last().unwrap(), client.run("review --json").await.json());
        let figure = |name: &str| review[name].as_f64().unwrap();
        let costs = review["moves"].as_array().unwrap().iter().map(|graded| graded["cost"].as_f64().unwrap());
        assert!((costs.sum::<f64>() - figure("lost")).abs() < 1e-6, "{review}");
        let moves = figure("expected") + figure("lost") - figure("luck") - figure("left");
        assert!((moves - last["moves"].as_f64().unwrap()).abs() < 1e-6, "{review}");
        is_dug = last["won"] == true;
        assert_eq!(is_dug, figure("left") == 0.0);
    }
    assert!(client.run("review").await.out.contains("This deal needs about "));
}

#[tokio::test]
async fn the_daily_is_one_try_that_resumes_on_any_replica_and_json_makes_it_a_bots() {
    let (server, key) = (Server::start(&[]), new_key());
    let twin = server.twin();
    let bot = Client::with_key(server.port, &key).await;
    let begun = lines(&bot.pipe("dig --json", b"asd").await);
    assert_eq!(lines(&Client::guest(twin.port).await.run("dig --json").await), begun[..1]);

    let person = Client::with_key(twin.port, &key).await;
    assert_eq!(lines(&person.run("dig --json").await)[0]["board"], begun[3]["board"]);
    let ended = person.pipe("dig --plain", "asdw".repeat(80).as_bytes()).await;
    assert!(ended.out.contains("Game over") && ended.error.contains("(bot)"), "{ended:?}");
    assert_eq!(
        (own_row(&person, "dig-bots").await["rank"].clone(), own_row(&person, "dig").await),
        (json!(1), Value::Null)
    );

    let again = lines(&person.pipe("dig --json", b"wasd").await);
    assert_eq!((again.len(), &again[0]["over"]), (1, &json!(true)));
    assert_eq!(lines(&person.pipe("dig --again --json", b"asd").await), begun);
    let me = person.run("whoami --json").await.json();
    assert_eq!(
        (&me["streak"], &me["today"]["dig"]["done"], &me["statistics"][0]["games"]),
        (&json!(1), &json!(true), &json!(1))
    );
}

#[tokio::test]
async fn only_its_player_may_review_todays_dig_and_nobody_gets_its_seed() {
    let server = Server::start(&[]);
    let player = Client::with_key(server.port, &new_key()).await;
    player.pipe("dig", b"asdw").await;
    assert_eq!(player.run("review").await.status, Some(1));
    assert!(player.run("dig --give-up").await.error.contains("Dig: not dug"));

    let (review, export) = (player.run("review --json").await.json(), player.run("export").await.json());
    let keys: String =
        review["moves"].as_array().unwrap().iter().map(|graded| graded["key"].as_str().unwrap()).collect();
    assert_eq!(
        (&export["saves"]["dig"]["keys"], &export["games"][0]["record"]),
        (&json!(keys), &Value::Null)
    );
    assert!(review["accuracy"].as_u64().unwrap() <= 100);
    for graded in review["moves"].as_array().unwrap() {
        assert_eq!(graded["key"] == graded["best"], graded["grade"] == "best");
    }

    let id = own_row(&player, "dig").await["id"].as_str().unwrap().to_owned();
    assert!(player.run(&format!("review {id}")).await.out.contains("Accuracy"));
    let stranger = Client::guest(server.port).await.run(&format!("review {id} --json")).await;
    assert!(stranger.status == Some(1) && stranger.out.is_empty() && stranger.error.contains("midnight"));
    player.run("delete --yes").await;
    assert!(!Client::guest(server.port).await.run("scores --json").await.out.contains(&id));
}

#[tokio::test]
async fn linking_keeps_the_used_try_and_its_place_on_the_board() {
    let server = Server::start(&[]);
    let (phone, laptop) = (new_key(), Client::with_key(server.port, &new_key()).await);
    let pass = laptop
        .run("pass")
        .await
        .out
        .split_whitespace()
        .find(|word| word.starts_with("tb-"))
        .unwrap()
        .to_owned();
    let played = Client::with_key(server.port, &phone).await;
    played.run("dig --give-up").await;
    assert!(played.run("review").await.out.starts_with("No move was made"));
    assert_eq!(played.run(&format!("link {pass}")).await.status, Some(0));
    assert_eq!(lines(&laptop.pipe("dig --json", b"asd").await)[0]["over"], true);
    assert_eq!(own_row(&laptop, "dig").await["rank"], 1);
}

#[tokio::test]
async fn a_bad_level_seed_day_or_id_is_named_and_costs_no_try() {
    let server = Server::start(&[]);
    let client = Client::with_key(server.port, &new_key()).await;
    for (command, status, cause) in [
        ("dig --level 6", 2, "the levels are"),
        ("dig --level 1 --seed x", 2, "--seed"),
        ("dig --seed 1", 2, "--level"),
        ("dig --auto", 2, "--level"),
        ("dig --auto --again", 2, "--level"),
        ("dig --level 1 --effort 1", 2, "--auto"),
        ("dig --level 1 --auto --effort 0", 2, "1..=50"),
        ("dig --day soon", 2, "a day is written"),
        ("dig --day 2140-01-01", 1, "has not come yet"),
        ("review nonsense", 2, "12 letters"),
        ("review 000000000000", 1, "No game has"),
        ("2187 --auto --effort 51", 2, "1..=50"),
    ] {
        let ran = client.pipe(command, b"wasd").await;
        assert!(
            ran.status == Some(status) && ran.out.is_empty() && ran.error.contains(cause),
            "{command}: {ran:?}"
        );
    }
    assert_eq!(client.run("whoami --json").await.json()["today"]["dig"], Value::Null);
}

#[tokio::test]
async fn training_without_a_terminal_is_saved_resumed_and_reviewed() {
    let server = Server::start(&[]);
    let client = Client::with_key(server.port, &new_key()).await;
    let begun = lines(&client.pipe("dig --level 5 --json", b"asd").await);
    assert_eq!(lines(&client.run("dig --level 5 --json").await)[0]["board"], begun[3]["board"]);
    client.pipe("dig --level 5", "asdw".repeat(200).as_bytes()).await;
    let me = client.run("whoami").await.out;
    assert!(me.contains("Dig training: ") && me.contains(" of 1 dug"), "{me}");
    let review = client.run("review --json").await.json();
    assert!(review["moves"].as_array().unwrap().len() > 3, "{review}");
    assert!(!client.run("scores --json").await.out.contains("dig-training"));
}
