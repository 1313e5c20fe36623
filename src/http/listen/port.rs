//! A listening socket, which can be opened to the local network and closed again while the proxy runs.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::time::Duration;

use axum::http::StatusCode;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{mpsc, oneshot};
use tokio_util::sync::CancellationToken;

use super::network::is_on_local_network;
use crate::http::{ApiError, ApiResult};
use crate::words::{Phrase, phrase};

const PAUSE: Duration = Duration::from_millis(100);
/// A worker that is being started holds a copy of the old socket for a moment.
const BIND_TRIES: usize = 3;

/// Whether a port is to be open, and where to say how that went.
type Switch = (bool, oneshot::Sender<io::Result<()>>);

/// The handle of a [`Listener`].
pub struct Port {
    /// Where the config has it listen.
    pub address: SocketAddr,
    switches: mpsc::Sender<Switch>,
}

/// Accepts a port's connections.
pub struct Listener {
    /// None only if it could not be bound again.
    socket: Option<TcpListener>,
    home: SocketAddr,
    /// Set while it is open to the local network, and cancelled when that ends.
    lan: Option<CancellationToken>,
    switches: mpsc::Receiver<Switch>,
    /// Those that were waiting when the socket was replaced.
    waiting: Vec<(TcpStream, SocketAddr)>,
}

/// A new connection.
pub struct Accepted {
    pub socket: TcpStream,
    pub address: IpAddr,
    /// Cancelled when its peer may no longer reach the port.
    pub shut_out: CancellationToken,
}

impl Port {
    /// Listens at an address.
    pub async fn bind(address: SocketAddr) -> io::Result<(Self, Listener)> {
        let socket = TcpListener::bind(address).await?;
        let home = socket.local_addr()?;
        let (sender, switches) = mpsc::channel(1);
        let listener = Listener { socket: Some(socket), home, lan: None, switches, waiting: Vec::new() };
        Ok((Self { address: home, switches: sender }, listener))
    }

    /// Returns whether the config has it listen only for this machine.
    pub fn is_for_this_machine(&self) -> bool {
        self.address.ip().is_loopback()
    }

    /// Opens it to the local network, or closes it again. One that the config has listen outside stays as it is.
    pub async fn open_to_lan(&self, is_open: bool) -> ApiResult<()> {
        if !self.is_for_this_machine() {
            return Ok(());
        }
        let (done, outcome) = oneshot::channel();
        self.switches.send((is_open, done)).await.map_err(|_| ApiError::crashed())?;
        outcome.await.map_err(|_| ApiError::crashed())?.map_err(|error| {
            let message =
                phrase!("access-port-failed", port = self.address.port().to_string(), cause = Phrase::of_cause(&error));
            ApiError::new(StatusCode::UNPROCESSABLE_ENTITY, "cannot_listen", message)
        })
    }
}

impl Listener {
    /// Waits for the next connection that may be served, and follows its [`Port`] meanwhile.
    pub async fn accept(&mut self) -> Accepted {
        loop {
            let Some((socket, peer)) = self.next_connection().await else { continue };
            let address = peer.ip().to_canonical();
            let shut_out = match &self.lan {
                _ if address.is_loopback() || !self.home.ip().is_loopback() => CancellationToken::new(),
                Some(lan) if is_on_local_network(address) => lan.child_token(),
                _ => {
                    tracing::info!(%address, "closed a connection from outside the local network");
                    continue;
                }
            };
            return Accepted { socket, address, shut_out };
        }
    }

    /// Returns `None` if something else has happened first.
    async fn next_connection(&mut self) -> Option<(TcpStream, SocketAddr)> {
        if let Some(waiting) = self.waiting.pop() {
            return Some(waiting);
        }
        let Some(socket) = &self.socket else {
            if let Err(error) = self.bind(self.home).await {
                tracing::error!(%error, address = %self.home, "cannot listen any more, and will try again");
                tokio::time::sleep(PAUSE * 10).await;
            }
            return None;
        };
        tokio::select! {
            accepted = socket.accept() => match accepted {
                Ok(connection) => return Some(connection),
                // Most likely out of file descriptors, which other connections will give back.
                Err(error) => {
                    tracing::warn!(%error, "cannot accept a connection");
                    tokio::time::sleep(PAUSE).await;
                }
            },
            Some((is_open, done)) = self.switches.recv() => {
                let switched = self.switch(is_open).await;
                _ = done.send(switched);
            }
        }
        None
    }

    /// Replaces the socket, since a port cannot be bound to one address and to all at once.
    async fn switch(&mut self, is_open: bool) -> io::Result<()> {
        if is_open == self.lan.is_some() {
            return Ok(());
        }
        if let Some(lan) = self.lan.take() {
            lan.cancel();
        }
        self.close()?;
        if !is_open {
            return self.bind(self.home).await;
        }
        let everywhere: IpAddr =
            if self.home.is_ipv4() { Ipv4Addr::UNSPECIFIED.into() } else { Ipv6Addr::UNSPECIFIED.into() };
        self.bind((everywhere, self.home.port()).into()).await?;
        self.lan = Some(CancellationToken::new());
        Ok(())
    }

    /// Closes the socket, and keeps the connections that were waiting at it.
    fn close(&mut self) -> io::Result<()> {
        let Some(socket) = self.socket.take() else { return Ok(()) };
        let socket = socket.into_std()?;
        while let Ok((connection, peer)) = socket.accept() {
            connection.set_nonblocking(true)?;
            self.waiting.push((TcpStream::from_std(connection)?, peer));
        }
        Ok(())
    }

    async fn bind(&mut self, address: SocketAddr) -> io::Result<()> {
        let mut bound = TcpListener::bind(address).await;
        for _ in 1..BIND_TRIES {
            if bound.is_ok() {
                break;
            }
            tokio::time::sleep(PAUSE).await;
            bound = TcpListener::bind(address).await;
        }
        self.socket = Some(bound?);
        Ok(())
    }
}
