//! The clients that people really use.

use std::{
    fs,
    os::unix::{fs::PermissionsExt, process::CommandExt},
    process::Stdio,
};

use russh::{ChannelMsg, client::KeyboardInteractiveAuthResponse};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    process::Command,
};

use crate::{
    support::{
        server::{BINARY, PATIENCE, trilobyte},
        terminal::{assert_restored, emulator, figure},
    },
    *,
};

/// Options that keep OpenSSH away from the user's own keys, agent and settings.
const ALONE: &str = "-F /dev/null -o StrictHostKeyChecking=no -o UserKnownHostsFile=/dev/null -o LogLevel=ERROR \
    -o IdentityFile=none -o IdentityAgent=none";

/// A shell line, in which `$SSH` is OpenSSH with the server's port.
pub fn shell(server: &Server, port: u16, line: &str) -> Command {
    let mut command = Command::new("bash");
    command
        .args(["-c", line])
        .current_dir(server.folder.path())
        .env_clear()
        .kill_on_drop(true)
        .stdin(Stdio::null());
    command
        .env("PATH", std::env::var("PATH").unwrap())
        .env("HOME", server.folder.path())
        .env("TERM", "xterm-256color");
    command.env("PORT", port.to_string()).env("ALONE", ALONE).env("SSH", format!("ssh {ALONE} -p {port}"));
    command
}

async fn run(server: &Server, line: &str) -> (Option<i32>, String) {
    let output =
        tokio::time::timeout(PATIENCE, shell(server, server.port, line).output()).await.expect(line).unwrap();
    (output.status.code(), String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into())
}

/// Plays 2187 to its end through a client, and checks that it leaves cleanly.
async fn play_through(server: &Server, line: &str) {
    let mut child = shell(server, server.port, line)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let mut keyboard = child.stdin.take().unwrap();
    let mut screen = child.stdout.take().unwrap();
    let mut terminal = emulator(80, 24);
    for (keys, expected) in
        [(String::new(), "Score"), ("wasde".repeat(1500), "Game over"), ("q".into(), "Thanks for playing")]
    {
        keyboard.write_all(keys.as_bytes()).await.unwrap();
        let is_shown = |screen: &vt100::Screen| {
            screen.contents().contains(expected)
                && (expected != "Game over" || figure(screen, "Moves") > Some(50))
        };
        while !is_shown(terminal.screen()) {
            let mut bytes = [0; 4096];
            let count = tokio::time::timeout(PATIENCE, screen.read(&mut bytes)).await.expect(line).unwrap();
            assert!(count > 0, "{line}: closed at\n{}", terminal.screen().contents());
            terminal.process(&bytes[..count]);
        }
    }
    assert_restored(terminal.screen());
    assert!(child.wait().await.unwrap().success(), "{line}");
}

#[tokio::test]
async fn a_client_without_a_key_is_let_in_unprompted_and_its_password_is_not_logged() {
    let server = Server::start(&[]);
    let connect = async || Client::connect(server.port, Client::WINDOW, "").await.unwrap();
    let answer = connect().await.handle.authenticate_keyboard_interactive_start("me", None).await.unwrap();
    assert!(matches!(answer, KeyboardInteractiveAuthResponse::Success));
    let mut phone = connect().await;
    assert!(phone.handle.authenticate_password("me", "my-real-password").await.unwrap().success());
    assert_eq!(phone.run("whoami --json").await.json()["guest"], true);
    assert!(!server.log().contains("my-real-password"));
}

#[tokio::test]
async fn a_person_who_forgot_the_terminal_is_told_how_to_get_one() {
    let server = Server::start(&[]);
    let client = Client::guest(server.port).await;
    let flagged = client.start("2187 --plain", None).await.unwrap();
    for command in ["2187", "infinity"] {
        let mut channel = client.start(command, None).await.unwrap();
        let hint = loop {
            if let ChannelMsg::ExtendedData { data, .. } = channel.wait().await.unwrap() {
                break String::from_utf8(data.to_vec()).unwrap();
            }
        };
        assert!(hint.ends_with(&format!("ssh -t -p {} 127.0.0.1 {command}\n", server.port)), "{hint}");
        assert_eq!((hint.lines().count(), finish(channel, b"").await.status), (1, Some(0)));
    }
    assert_eq!(finish(flagged, b"").await.error, "");
}

#[tokio::test]
async fn a_bot_that_sends_words_is_told_the_keys_once() {
    let server = Server::start(&[]);
    let client = Client::guest(server.port).await;
    let keys = client.pipe("2187 --json --seed 1", b"d, W\r\n").await;
    let words = client.pipe("2187 --json --seed 1", b"down\nup\n").await;
    assert_eq!((&words.out, &keys.error[..]), (&keys.out, ""));
    let many = client.pipe("2187 --json", "up\n".repeat(1000).as_bytes()).await;
    assert!(many.error == words.error && many.error.lines().count() == 1 && many.error.contains("w up"));
}

#[tokio::test]
async fn a_terminal_that_draws_blocks_two_cells_wide_gets_ascii() {
    let server = Server::start(&[]);
    let mut terminal = open(&server, &new_key(), "2187").await;
    assert!(!terminal.see("Moves").await.text().is_ascii());
    assert!(String::from_utf8_lossy(&terminal.raw).contains("\x1b[6n"));
    terminal.send("\x1b[1;7R\x1b[?1;2c").await.until(|text| text.is_ascii() && text.contains("Moves")).await;
    assert_eq!(terminal.figure("Moves"), 0);
}

#[tokio::test]
#[ignore = "needs OpenSSH's ssh, PuTTY's plink and Dropbear's dbclient"]
async fn each_client_plays_a_whole_game() {
    let server = Server::start(&[]);
    let fingerprint = run(&server, "ssh-keygen -lf keys/ssh_host_ed25519_key | cut -d' ' -f2").await.1;
    play_through(&server, "$SSH -tt 2187@127.0.0.1").await;
    play_through(
        &server,
        "$SSH -tt -C -o KexAlgorithms=ecdh-sha2-nistp256 -c aes128-ctr -m hmac-sha2-256 127.0.0.1 2187",
    )
    .await;
    play_through(&server, "$SSH -tt -o HostKeyAlgorithms=ecdsa-sha2-nistp256 2187@127.0.0.1").await;
    play_through(
        &server,
        &format!("plink -batch -noagent -t -C -P $PORT -hostkey {} 2187@127.0.0.1", fingerprint.trim()),
    )
    .await;
    // Dropbear asks for a pty only if it has a terminal itself.
    play_through(
        &server,
        "script -qec 'stty rows 24 cols 80; dbclient -y -y -t -p $PORT 2187@127.0.0.1' /dev/null",
    )
    .await;
}

#[tokio::test]
#[ignore = "needs OpenSSH's ssh, ssh-agent and ssh-keygen"]
async fn every_kind_of_key_gets_in() {
    let server = Server::start(&[]);
    let keys = "for type in rsa ecdsa ed25519; do ssh-keygen -qN '' -t $type -f $type; done; cp ed25519 certified; cp ed25519.pub certified.pub
        ssh-keygen -q -s rsa -I me certified.pub; for n in $(seq 12); do ssh-keygen -qN '' -t ed25519 -f many$n; done";
    assert_eq!(run(&server, keys).await.0, Some(0));
    let whoami = async |line: &str| {
        serde_json::from_str::<serde_json::Value>(
            &run(&server, &format!("{line} 127.0.0.1 whoami --json")).await.1,
        )
        .expect(line)
    };
    for (options, kind) in
        [("-i rsa", "ssh-rsa"), ("-i ecdsa", "ecdsa-sha2-nistp256"), ("-i ed25519", "ssh-ed25519")]
    {
        assert_eq!(whoami(&format!("$SSH -o BatchMode=yes {options}")).await["keys"][0]["kind"], kind);
    }
    let by_certificate =
        whoami("$SSH -i certified -o PubkeyAcceptedAlgorithms=ssh-ed25519-cert-v01@openssh.com").await;
    assert_eq!(by_certificate, whoami("$SSH -i ed25519").await);
    let agent = "ssh-agent bash -c 'ssh-add -q many? many??; ssh -o IdentityAgent=$SSH_AUTH_SOCK $ALONE -p $PORT \"$@\"' -";
    assert_eq!(whoami(agent).await["guest"], false);
    for keyless in ["$SSH", "$SSH -o BatchMode=yes -l guest"] {
        assert_eq!(whoami(keyless).await["guest"], true);
    }
    // OpenSSH 10 can no longer make such a key.
    if run(&server, "ssh-keygen -qN '' -t dsa -f dsa").await.0 == Some(0) {
        assert_eq!(whoami("$SSH -i dsa -o PubkeyAcceptedAlgorithms=+ssh-dss").await["guest"], true);
    }
}

#[tokio::test]
#[ignore = "needs OpenSSH's ssh, sftp and scp"]
async fn nothing_is_run_read_or_forwarded() {
    let server = Server::start(&[]);
    for (line, status, expected) in [
        ("$SSH -T 127.0.0.1", 0, "ssh -t"),
        ("$SSH -A -X 127.0.0.1 infinity alpha", 0, "ALPHA\ttrue"),
        ("$SSH 127.0.0.1 mosh-server new", 2, "unrecognized subcommand"),
        ("$SSH 127.0.0.1 'help; touch made'", 2, "unrecognized subcommand"),
        ("$SSH -tt 127.0.0.1 \"exec sh -c 'touch made'\"", 2, "there is no shell here"),
        ("sftp $ALONE -P $PORT 127.0.0.1", 255, "subsystem request failed"),
        ("scp -O $ALONE -P $PORT 127.0.0.1:keys/ssh_host_ed25519_key made", 1, "unrecognized subcommand"),
        ("$SSH -W 127.0.0.1:$PORT 127.0.0.1", 255, "forwarding failed"),
        ("$SSH -N -o ExitOnForwardFailure=yes -R 0:127.0.0.1:$PORT 127.0.0.1", 255, "forwarding failed"),
    ] {
        let (code, text) = run(&server, line).await;
        assert!(
            code == Some(status) && text.contains(expected) && !text.contains('\x1b'),
            "{line}: {code:?} {text}"
        );
    }
    assert!(!server.folder.path().join("made").exists());
}

#[tokio::test]
#[ignore = "needs OpenSSH's ssh"]
async fn a_dictionary_piped_through_ssh_to_a_paused_reader_loses_nothing() {
    let server = Server::start(&[]);
    fs::write(server.folder.path().join("list"), "alpha\nradar\n".repeat(175_000)).unwrap();
    let (_, counts) =
        run(&server, "$SSH 127.0.0.1 infinity < list | (sleep 3; cut -f2 | sort | uniq -c)").await;
    assert_eq!(counts.split_whitespace().collect::<Vec<_>>(), ["175000", "false", "175000", "true"]);
}

#[tokio::test]
#[ignore = "needs OpenSSH's ssh and ssh-keygen"]
async fn openssh_shows_why_it_is_turned_away_and_can_use_other_host_keys() {
    let server = Server::start(&["--max-per-ip", "1"]);
    run(&server, "ssh-keygen -qN '' -t rsa -f keys/ssh_host_rsa_key").await;
    let server = server.twin();
    assert_eq!(run(&server, "$SSH -o HostKeyAlgorithms=rsa-sha2-512 127.0.0.1 help").await.0, Some(0));
    until("it has gone", || server.metric("tasks") == 0.0).await;
    let _held = Client::guest(server.port).await;
    assert!(run(&server, "$SSH 127.0.0.1").await.1.contains("Too many connections from your address"));
}

#[tokio::test]
#[ignore = "needs OpenSSH's ssh"]
async fn a_folder_with_only_an_ed25519_key_gains_an_ecdsa_key_if_it_can() {
    let server = Server::start(&[]);
    let folder = server.folder.path();
    let ecdsa = server.folder.path().join("keys/ssh_host_ecdsa_key");
    assert_eq!(fs::metadata(&ecdsa).unwrap().permissions().mode() & 0o777, 0o600);
    fs::remove_file(&ecdsa).unwrap();
    let prepare = format!(
        "echo arcade $(ssh-keygen -yf keys/ssh_host_ed25519_key) > known; cp {BINARY} copy
         mkdir -m 777 other; chmod 755 .; chmod 444 keys/*; chmod 555 keys"
    );
    assert_eq!(run(&server, &prepare).await, (Some(0), String::new()));
    let returning = "ssh -o StrictHostKeyChecking=yes -o UserKnownHostsFile=known -o HostKeyAlias=arcade \
        $ALONE -p $PORT 127.0.0.1 infinity alpha";

    // Root could write there all the same.
    let mut unprivileged = std::process::Command::new(folder.join("copy"));
    unprivileged
        .current_dir(folder)
        .envs(trilobyte(folder).get_envs().filter_map(|(name, value)| Some((name, value?))));
    if rustix::process::geteuid().is_root() {
        unprivileged.uid(65534);
    }
    let flags = ["--listen", "127.0.0.1:0", "--database", "sqlite://other/db"];
    let read_only = Server::start_by(unprivileged, server.folder.clone(), &flags);
    assert!(read_only.log().contains("no ECDSA host key") && !ecdsa.exists());
    assert_eq!(run(&read_only, returning).await, (Some(0), "ALPHA\ttrue\n".into()));

    run(&server, "chmod 755 keys").await;
    let writable = server.twin();
    assert!(ecdsa.exists());
    assert_eq!(run(&writable, returning).await, (Some(0), "ALPHA\ttrue\n".into()));
}

#[tokio::test]
#[ignore = "needs OpenSSH's ssh"]
async fn a_variable_that_is_not_utf8_is_logged_as_the_reason_for_a_drop() {
    let server = Server::start(&[]);
    run(&server, r"LC_NAME=$'Ren\xe9' $SSH -o 'SendEnv=LC_*' 127.0.0.1 help").await;
    until("it is logged", || server.log().contains("may not be UTF-8")).await;
    until("it is counted", || server.refusals("unreadable") == 1.0).await;
}
