//! Two replicas on one PostgreSQL behind HAProxy, configured as in `deploy/`.

use std::{fs, process::Stdio};

use rustix::process::Signal;

use crate::{
    clients::shell,
    support::{port::ReservedPort, postgres::Postgres},
    *,
};

/// Returns its port, and what keeps it running there.
pub fn haproxy(replicas: [&Server; 2]) -> (u16, (tokio::process::Child, ReservedPort)) {
    let reserved = ReservedPort::new();
    let port = reserved.number();
    let servers = replicas
        .map(|replica| format!("server {0} 127.0.0.1:{0} port {1}", replica.port, replica.http.port()));
    let config = include_str!("../../deploy/haproxy.cfg")
        .replace(":::2187 v4v6", &format!("127.0.0.1:{port}"))
        .replace(" resolvers container", "")
        .replace("server-template replica 8 arcade:2187 port 9187", &servers.join("\n"));
    fs::write(replicas[0].folder.path().join("haproxy.cfg"), config).unwrap();
    let process = shell(replicas[0], port, "PATH=$PATH:/usr/sbin exec haproxy -n 200 -db -f haproxy.cfg")
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    (port, (process, reserved))
}

#[tokio::test]
#[ignore = "needs PostgreSQL, HAProxy and OpenSSH's ssh"]
async fn a_game_goes_on_at_the_other_replica_and_limits_see_real_addresses() {
    let postgres = Postgres::new();
    let first =
        Server::start(&["--database", &postgres.url(), "--proxy-from", "127.0.0.1/32", "--max-per-ip", "4"]);
    let mut replicas = [first.twin(), first];
    let (port, _haproxy) = haproxy([&replicas[0], &replicas[1]]);

    let key = new_key();
    let join = async || {
        eventually("HAProxy lets us through", async || Client::new(port, "2187", Some(&key)).await.ok()).await
    };
    let mut terminal = join().await.terminal("").await;
    let moves = terminal.play("asdw".repeat(28)).await;
    let serving = replicas.iter().position(|replica| replica.metric("players") == 1.0).unwrap();
    terminal.client.run("whoami").await;
    replicas[serving].stop(Signal::KILL).await;
    let mut terminal = join().await.terminal("").await;
    assert_eq!(terminal.see("Moves").await.figure("Moves"), moves);
    assert!(terminal.play("asdw").await > moves);

    let survivor = &replicas[1 - serving];
    let _crowd = [join().await, join().await, join().await];
    let from = async |address: &str| {
        shell(survivor, port, &format!("$SSH -b {address} 127.0.0.1 help")).output().await.unwrap()
    };
    assert!(String::from_utf8_lossy(&from("127.0.0.1").await.stderr).contains("Too many connections"));
    assert!(from("127.0.0.7").await.status.success() && survivor.log().contains("127.0.0.7:"));
}
