//! Russh's callbacks. Anyone gets in, every request gets its reply, and only sessions are served:
//! russh refuses forwarding and other kinds of channel unless told otherwise.

use std::{sync::Arc, time::Duration};

use futures_util::future::BoxFuture;
use russh::{
    ChannelId, ChannelOpenFailure, Error, Pty,
    keys::{Algorithm, Certificate, HashAlg, ssh_key::public::KeyData},
    server::{Auth, ChannelOpenHandle, Msg, PublicKeyOffer, Response, Session, VerifiedPublicKey},
};
use tokio::sync::mpsc::UnboundedSender;
use tokio_util::sync::CancellationToken;

use super::{
    Service, Ticket,
    channel::{Channel, Client},
    config::{WINDOW, methods},
};
use crate::{
    arcade::{ConnectionGuard, Visitor},
    model::{Pass, PublicKey},
    rate::Origin,
    term::window_size,
    transport::Disconnect,
};

const MAX_OPEN_CHANNELS: usize = 4;
/// The most channels over a connection's life. Russh remembers each one that the server closes.
const MAX_CHANNELS_EVER: u32 = 200;
const MAX_USER_CHARS: usize = 64;
/// The most unread input. Only a client that ignores the window gets this far ahead.
const MAX_BACKLOG: usize = 4 * WINDOW as usize;
/// The smallest window that russh still renews.
const TRICKLE_WINDOW: u32 = 2;
const TRICKLE_PAUSE: Duration = Duration::from_millis(25);

type Starter = UnboundedSender<BoxFuture<'static, Result<(), Disconnect>>>;

pub struct Handler {
    service: Arc<Service>,
    origin: Origin,
    ticket: Box<dyn Ticket>,
    starter: Starter,
    stop: CancellationToken,
    client: Option<Client>,
    _guard: Option<ConnectionGuard>,
    channels: Vec<Channel>,
    channels_ever: u32,
    is_trickling: bool,
}

impl Handler {
    pub fn new(
        service: Arc<Service>,
        origin: Origin,
        ticket: Box<dyn Ticket>,
        starter: Starter,
        stop: CancellationToken,
    ) -> Self {
        Self {
            service,
            origin,
            ticket,
            starter,
            stop,
            client: None,
            _guard: None,
            channels: Vec::new(),
            channels_ever: 0,
            is_trickling: false,
        }
    }

    /// Logs the client in. The user name is never logged, since it may be a pass.
    fn accept(&mut self, user: &str, key: Option<&KeyData>) -> Result<Auth, Error> {
        let user: String = user.chars().take(MAX_USER_CHARS).collect();
        let key = key.map(|key| PublicKey {
            fingerprint: key.fingerprint(HashAlg::Sha256).to_string(),
            kind: key.algorithm().to_string(),
        });
        let visitor =
            Visitor { pass: Pass::is_meant_by(&user).then(|| user.clone()), key, origin: self.origin };
        let method = match &visitor {
            Visitor { pass: Some(_), .. } => "pass",
            Visitor { key: Some(_), .. } => "key",
            _ => "guest",
        };
        let arcade = &self.service.arcade;
        let login = self.ticket.admit().map(|()| arcade.begin_login(visitor));
        if let Ok(login) = &login {
            tracing::info!(method, "logged in");
            arcade.metrics.logins.count(method);
            self._guard = Some(arcade.connections.add(login, method, self.ticket.hang_up()));
        }
        self.client = Some(Client { user, login });
        Ok(Auth::Accept)
    }

    fn channel(&mut self, id: ChannelId) -> Option<&mut Channel> {
        self.channels.iter_mut().find(|channel| channel.id == id && !channel.is_closed())
    }

    fn start(&mut self, id: ChannelId, line: &[u8], session: &mut Session) -> Result<(), Error> {
        let service = self.service.clone();
        let client = self.client.clone();
        let stop = self.stop.clone();
        let work = self
            .channel(id)
            .zip(client)
            .and_then(|(channel, client)| channel.start(service, client, line, stop));
        reply(id, work.is_some_and(|work| self.starter.send(work).is_ok()), session)
    }
}

fn reply(id: ChannelId, success: bool, session: &mut Session) -> Result<(), Error> {
    if success { session.channel_success(id) } else { session.channel_failure(id) }
}

fn try_another() -> Result<Auth, Error> {
    Ok(Auth::Reject { proceed_with_methods: Some(methods()), partial_success: false })
}

impl russh::server::Handler for Handler {
    type Error = Error;

    /// Refuses the first probe, which makes a client show its key if it has one. A guest or a pass needs no
    /// key, and is let in.
    async fn auth_none(&mut self, user: &str) -> Result<Auth, Error> {
        if user.eq_ignore_ascii_case("guest") || Pass::is_meant_by(user) {
            self.accept(user, None)
        } else {
            try_another()
        }
    }

    /// Says whether a key is worth a signature. An offer is unsigned, so it decides nothing else.
    async fn auth_publickey_offered(&mut self, _: &str, offer: PublicKeyOffer<'_>) -> Result<Auth, Error> {
        if matches!(offer.algorithm, Algorithm::Dsa | Algorithm::Other(_)) {
            try_another()
        } else {
            Ok(Auth::Accept)
        }
    }

    async fn auth_publickey(&mut self, user: &str, key: VerifiedPublicKey<'_>) -> Result<Auth, Error> {
        self.accept(user, Some(key.public_key.key_data()))
    }

    /// Logs in the key that signed, whoever certified it.
    async fn auth_openssh_certificate(
        &mut self,
        user: &str,
        certificate: &Certificate,
    ) -> Result<Auth, Error> {
        self.accept(user, Some(certificate.public_key()))
    }

    async fn auth_keyboard_interactive<'a>(
        &'a mut self,
        user: &str,
        _: &str,
        _: Option<Response<'a>>,
    ) -> Result<Auth, Error> {
        self.accept(user, None)
    }

    async fn auth_password(&mut self, user: &str, _: &str) -> Result<Auth, Error> {
        self.accept(user, None)
    }

    async fn channel_open_session(
        &mut self,
        channel: russh::Channel<Msg>,
        answer: ChannelOpenHandle,
        _: &mut Session,
    ) -> Result<(), Error> {
        self.channels.retain(|channel| !channel.is_closed());
        if self.channels.len() < MAX_OPEN_CHANNELS && self.channels_ever < MAX_CHANNELS_EVER {
            self.channels_ever += 1;
            self.channels.reserve_exact(1);
            self.channels.push(Channel::new(channel, self.service.motion));
            answer.accept().await;
        } else {
            self.service.dropped("channels");
            answer.reject(ChannelOpenFailure::ResourceShortage).await;
        }
        Ok(())
    }

    async fn pty_request(
        &mut self,
        id: ChannelId,
        term: &str,
        columns: u32,
        rows: u32,
        _: u32,
        _: u32,
        _: &[(Pty, u32)],
        session: &mut Session,
    ) -> Result<(), Error> {
        let channel = self.channel(id).filter(|channel| !channel.is_started());
        let granted = channel.is_some_and(|channel| {
            channel.window = Some(window_size(columns, rows));
            channel.environment.set("TERM", term)
        });
        reply(id, granted, session)
    }

    async fn env_request(
        &mut self,
        id: ChannelId,
        name: &str,
        value: &str,
        session: &mut Session,
    ) -> Result<(), Error> {
        let kept = self.channel(id).is_some_and(|channel| channel.environment.set(name, value));
        reply(id, kept, session)
    }

    async fn window_change_request(
        &mut self,
        id: ChannelId,
        columns: u32,
        rows: u32,
        _: u32,
        _: u32,
        session: &mut Session,
    ) -> Result<(), Error> {
        let channel = self.channel(id).filter(|channel| channel.window.is_some());
        let resized = channel.map(|channel| channel.inbox.resize(window_size(columns, rows)));
        reply(id, resized.is_some(), session)
    }

    async fn shell_request(&mut self, id: ChannelId, session: &mut Session) -> Result<(), Error> {
        self.start(id, b"", session)
    }

    async fn exec_request(&mut self, id: ChannelId, line: &[u8], session: &mut Session) -> Result<(), Error> {
        self.start(id, line, session)
    }

    async fn subsystem_request(
        &mut self,
        id: ChannelId,
        _: &str,
        session: &mut Session,
    ) -> Result<(), Error> {
        reply(id, false, session)
    }

    async fn x11_request(
        &mut self,
        id: ChannelId,
        _: bool,
        _: &str,
        _: &str,
        _: u32,
        session: &mut Session,
    ) -> Result<(), Error> {
        reply(id, false, session)
    }

    async fn signal(&mut self, id: ChannelId, _: russh::Sig, session: &mut Session) -> Result<(), Error> {
        reply(id, false, session)
    }

    /// Slows down a client whose session is behind. Russh renews the window by itself, and waiting in `data`
    /// for the session would deadlock: the client's grant for the server's output arrives behind its input.
    /// So the window shrinks to a trickle, and the connection keeps running.
    fn adjust_window(&mut self, id: ChannelId, current: u32) -> u32 {
        let is_behind = self.channel(id).is_some_and(|channel| channel.inbox.backlog() >= WINDOW as usize);
        self.is_trickling = is_behind && current == TRICKLE_WINDOW;
        if is_behind { TRICKLE_WINDOW } else { WINDOW }
    }

    async fn data(&mut self, id: ChannelId, bytes: &[u8], session: &mut Session) -> Result<(), Error> {
        let Some(channel) = self.channel(id) else { return Ok(()) };
        channel.probe_lag(session);
        let inbox = channel.inbox.clone();
        if inbox.backlog() + bytes.len() > MAX_BACKLOG {
            self.service.dropped("input_overflow");
            return Err(Error::Pending);
        }
        inbox.push(bytes);
        if std::mem::take(&mut self.is_trickling) {
            let _ = Box::pin(tokio::time::timeout(TRICKLE_PAUSE, inbox.emptied())).await;
        }
        Ok(())
    }

    async fn channel_eof(&mut self, id: ChannelId, _: &mut Session) -> Result<(), Error> {
        self.channel(id).into_iter().for_each(|channel| channel.inbox.end());
        Ok(())
    }

    async fn channel_close(&mut self, id: ChannelId, _: &mut Session) -> Result<(), Error> {
        self.channels.retain(|channel| channel.id != id);
        Ok(())
    }
}
