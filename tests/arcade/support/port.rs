//! A loopback port for a program that cannot say which one it was given.

use std::net::{Ipv4Addr, SocketAddr};

use tokio::net::TcpSocket;

/// While this lives, Linux gives the port to nobody who asks for any free one. It does not listen, so a
/// server that names the port can bind it, also after a restart.
pub struct ReservedPort(TcpSocket);

impl ReservedPort {
    pub fn new() -> Self {
        let socket = TcpSocket::new_v4().unwrap();
        socket.set_reuseaddr(true).unwrap();
        socket.bind(SocketAddr::from((Ipv4Addr::LOCALHOST, 0))).unwrap();
        Self(socket)
    }

    pub fn number(&self) -> u16 {
        self.0.local_addr().unwrap().port()
    }
}
