//! A simulated player's connection: a whole SSH client, or a light one that leaves the cores to the server.

use std::{collections::VecDeque, future::poll_fn, mem::MaybeUninit, pin::Pin};

use anyhow::{Context, Result, bail, ensure};
use russh::{Channel, ChannelMsg, client::Msg};
use tokio::{
    io::{self, AsyncRead, AsyncReadExt, AsyncWriteExt, ReadBuf},
    net::TcpStream,
};

use crate::support::{
    client::{Client, Key, dial},
    terminal::emulator,
};

const RECORDED_KEYS: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Decrypts each frame.
    Whole,
    /// Also shows each frame in a terminal emulator.
    Emulating,
    /// Whole, but one player in 25 emulates, and only those are timed. Under motion it takes an
    /// emulator to tell the answer to a key from a late frame of the move before.
    Sampled,
    /// Logs in like the others and encrypts its keys ahead. From then on it is a bare socket, which
    /// sends those packets and counts what comes back. The server cannot tell the difference.
    Light,
}

pub enum Line {
    Ssh { channel: Channel<Msg>, _client: Client, screen: Option<Box<vt100::Parser>> },
    Bare { socket: TcpStream, packets: VecDeque<Vec<u8>> },
}

impl Line {
    /// Logs in to 2187 and waits for the first frame.
    pub async fn open(port: u16, key: &Key, size: (u16, u16), kind: Kind) -> Result<Self> {
        if kind != Kind::Light {
            return Self::start(Client::new(port, "2187", Some(key)).await?, size, kind).await;
        }
        let (mut socket, (inner, mut tap)) = (dial(port).await?, io::duplex(4096));
        let log_in = async {
            let (reader, writer) = io::split(inner);
            let client = Client::over(reader, writer, Client::WINDOW).await?;
            Self::start(client.log_in("2187", Some(key)).await?, size, kind).await
        };
        let mut line = tokio::select! {
            line = log_in => line?,
            _ = io::copy_bidirectional(&mut socket, &mut tap) => bail!("closed during login"),
        };
        let (mut packets, mut packet) = (VecDeque::new(), [0; 256]);
        for number in 0..RECORDED_KEYS {
            line.press(number).await?;
            let length = tap.read(&mut packet).await?;
            packets.push_back(packet[..length].to_vec());
        }
        Ok(Self::Bare { socket, packets })
    }

    async fn start(client: Client, (columns, rows): (u16, u16), kind: Kind) -> Result<Self> {
        let channel = client.start("", Some(("xterm-256color", columns.into(), rows.into()))).await?;
        let screen = (kind == Kind::Emulating).then(|| Box::new(emulator(columns, rows)));
        let mut line = Self::Ssh { channel, _client: client, screen };
        line.output().await?;
        Ok(line)
    }

    pub fn screen(&self) -> Option<&vt100::Screen> {
        match self {
            Self::Ssh { screen, .. } => screen.as_ref().map(|parser| parser.screen()),
            Self::Bare { .. } => None,
        }
    }

    /// Sends the player's next key, which is their `number`th.
    pub async fn press(&mut self, number: usize) -> Result<()> {
        match self {
            Self::Ssh { channel, .. } => channel.data_bytes(&b"asdw"[number % 4..][..1]).await?,
            Self::Bare { socket, packets } => {
                socket.write_all(&packets.pop_front().context("out of recorded keys")?).await?
            }
        }
        Ok(())
    }

    /// Waits for output, and returns its length. Safe to cancel.
    pub async fn output(&mut self) -> Result<usize> {
        match self {
            Self::Ssh { channel, screen, .. } => loop {
                match channel.wait().await {
                    Some(ChannelMsg::Data { data }) => {
                        screen.iter_mut().for_each(|screen| screen.process(&data));
                        return Ok(data.len());
                    }
                    Some(ChannelMsg::Failure | ChannelMsg::Close) | None => bail!("closed by the server"),
                    Some(_) => {}
                }
            },
            Self::Bare { socket, .. } => {
                // The buffer is on the stack only while it is read into, and not in each player's future.
                let length = poll_fn(|cx| {
                    let mut buffer = [MaybeUninit::uninit(); 8192];
                    let mut buffer = ReadBuf::uninit(&mut buffer);
                    Pin::new(&mut *socket).poll_read(cx, &mut buffer).map_ok(|()| buffer.filled().len())
                })
                .await?;
                ensure!(length > 0, "closed by the server");
                Ok(length)
            }
        }
    }
}
