//! Listening sockets.

use std::{
    io::{self, ErrorKind},
    net::{Ipv4Addr, SocketAddr},
    time::Duration,
};

use socket2::{Domain, Socket, Type};
use tokio::net::{TcpListener, TcpStream};

/// The length of the queue of connections, with room for the crowd that comes back after a restart. The
/// kernel may allow less.
const BACKLOG: i32 = 4096;
const LONGEST_PAUSE: Duration = Duration::from_secs(1);

pub fn bind(address: SocketAddr, flag: &str) -> anyhow::Result<TcpListener> {
    let bound = listen(address).or_else(|error| match error.kind() {
        ErrorKind::AddrInUse | ErrorKind::PermissionDenied => Err(error),
        // "Every address" still has a meaning on a host without IPv6.
        _ if address.is_ipv6() && address.ip().is_unspecified() => {
            listen((Ipv4Addr::UNSPECIFIED, address.port()).into())
        }
        _ => Err(error),
    });
    bound.map_err(|cause| {
        let remedy = match cause.kind() {
            ErrorKind::AddrInUse => "Stop the program that has the port, or choose another",
            ErrorKind::PermissionDenied => {
                "A port below 1024 needs CAP_NET_BIND_SERVICE. Grant that, or choose a higher one"
            }
            _ => "Choose an address that this machine has",
        };
        anyhow::anyhow!("cannot listen on {address}: {cause}\n{remedy} with {flag}.")
    })
}

fn listen(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = Socket::new(Domain::for_address(address), Type::STREAM, None)?;
    if address.is_ipv6() {
        socket.set_only_v6(false)?;
    }
    socket.set_reuse_address(true)?;
    socket.set_nonblocking(true)?;
    socket.bind(&address.into())?;
    socket.listen(BACKLOG)?;
    TcpListener::from_std(socket.into())
}

/// Accepts a connection, and never fails. Errors such as running out of descriptors pass, so it waits and
/// tries again.
pub async fn accept(listener: &TcpListener) -> (TcpStream, SocketAddr) {
    let mut pause = Duration::from_millis(10);
    loop {
        match listener.accept().await {
            Ok(accepted) => return accepted,
            Err(error) => tracing::warn!(%error, "cannot accept a connection; trying again"),
        }
        tokio::time::sleep(pause).await;
        pause = LONGEST_PAUSE.min(2 * pause);
    }
}

/// Closes the listener, and returns the connections that were not accepted yet. A balancer counts them as
/// delivered, and would not try another replica if they were cut off.
pub fn close(listener: TcpListener) -> Vec<(std::net::TcpStream, SocketAddr)> {
    let Ok(listener) = listener.into_std() else { return Vec::new() };
    let waiting = std::iter::from_fn(|| listener.accept().ok()).take(BACKLOG as usize);
    waiting.filter(|(stream, _)| stream.set_nonblocking(true).is_ok()).collect()
}
