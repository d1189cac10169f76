//! One connection's task, from the socket through its guards to SSH.

use std::{net::SocketAddr, sync::Arc, time::Duration};

use tokio::{
    io::{self, AsyncReadExt, AsyncWriteExt, BufReader},
    net::TcpStream,
};
use tokio_util::sync::CancellationToken;
use tracing::Span;

use super::{
    Options,
    admission::{Admission, Place},
    proxy,
    throttle::throttled,
};
use crate::{metrics::GaugeGuard, ssh};

/// The size of the read buffer. Russh reads a packet's length and its body apart, and this makes a key one
/// system call.
const READ_BUFFER: usize = 128;
const REFUSAL_WAIT: Duration = Duration::from_millis(500);

/// What every connection's task shares.
pub struct Shared {
    pub options: Options,
    pub admission: Arc<Admission>,
    pub ssh: Arc<ssh::Service>,
}

pub async fn run(
    shared: Arc<Shared>,
    stream: std::net::TcpStream,
    peer: SocketAddr,
    place: Place,
    stop: CancellationToken,
) {
    let _counted = GaugeGuard::new(&shared.ssh.arcade.metrics.tasks);
    let Ok(stream) = TcpStream::from_std(stream) else { return };
    let hang_up = place.hang_up.clone();
    let work = serve(&shared, stream, peer, place, stop);
    let why = hang_up.run_until_cancelled(work).await;
    tracing::debug!(why = why.unwrap_or("hung up on"), "ended");
}

async fn serve(
    shared: &Shared,
    stream: TcpStream,
    mut peer: SocketAddr,
    mut place: Place,
    stop: CancellationToken,
) -> &'static str {
    // Without this, a frame can wait 40 ms for an acknowledgement.
    let _ = stream.set_nodelay(true);
    let mut stream = BufReader::with_capacity(READ_BUFFER, stream);
    if shared.options.is_proxy(peer) {
        match Box::pin(proxy::source(&mut stream)).await {
            Ok(source) => peer = source.unwrap_or(peer),
            Err(_) => {
                shared.ssh.arcade.metrics.refusals.count("proxy_header");
                return Box::pin(refuse(stream, "This port expects a PROXY header from your address.")).await;
            }
        }
    }
    Span::current()
        .record("peer", tracing::field::display(SocketAddr::new(peer.ip().to_canonical(), peer.port())));
    let origin = peer.ip().into();
    if shared.ssh.arcade.connections.blocks(origin) {
        shared.ssh.arcade.metrics.refusals.count("blocked");
        return Box::pin(refuse(stream, "Your address is blocked from this arcade.")).await;
    }
    if let Err(why) = place.check_address(origin) {
        return Box::pin(refuse(stream, why)).await;
    }
    let ssh = Box::pin(shared.ssh.clone().serve(stream, origin, Box::new(place), stop));
    let quota = shared.ssh.arcade.quotas.of(origin);
    throttled(shared.options.cpu_share, &quota.connections, &shared.ssh.arcade.metrics.pauses, ssh).await
}

async fn refuse(mut stream: BufReader<TcpStream>, why: &'static str) -> &'static str {
    let tell = async {
        stream.write_all(&ssh::refusal(why)).await?;
        stream.shutdown().await?;
        // Closing with input unread would reset the connection, and the client would miss the reason.
        io::copy(&mut stream.take(16 * 1024), &mut io::sink()).await
    };
    let _ = tokio::time::timeout(REFUSAL_WAIT, tell).await;
    why
}
