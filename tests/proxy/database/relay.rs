//! A network between a proxy and its database, which can lose all that is sent.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

/// Passes connections on to a database. One that it has lost stays open at both ends, and carries nothing ever again.
pub struct Relay {
    /// The database's URL, by way of this relay.
    pub url: String,
    accepted: Arc<AtomicUsize>,
    /// Connections are numbered as they are accepted, and those below this number are lost.
    first_sound: Arc<AtomicUsize>,
}

impl Relay {
    pub fn to(database_url: &str) -> Self {
        let mut url = url::Url::parse(database_url).unwrap();
        let server = url.socket_addrs(|| Some(5432)).unwrap()[0];
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        url.set_host(Some("127.0.0.1")).unwrap();
        url.set_port(Some(listener.local_addr().unwrap().port())).unwrap();
        let relay = Self { url: url.into(), accepted: Arc::default(), first_sound: Arc::default() };
        let (accepted, first_sound) = (Arc::clone(&relay.accepted), Arc::clone(&relay.first_sound));
        std::thread::spawn(move || {
            for client in listener.incoming().flatten() {
                let number = accepted.fetch_add(1, Ordering::SeqCst);
                let server = TcpStream::connect(server).unwrap();
                for (from, to) in [(client.try_clone().unwrap(), server.try_clone().unwrap()), (server, client)] {
                    let first_sound = Arc::clone(&first_sound);
                    std::thread::spawn(move || pass_on(from, to, || number < first_sound.load(Ordering::SeqCst)));
                }
            }
        });
        relay
    }

    /// Loses every connection, new ones too.
    pub fn lose_all(&self) {
        self.first_sound.store(usize::MAX, Ordering::SeqCst);
    }

    /// Loses the connections so far, and passes new ones on.
    pub fn lose_only_old(&self) {
        self.first_sound.store(self.accepted.load(Ordering::SeqCst), Ordering::SeqCst);
    }
}

fn pass_on(mut from: TcpStream, mut to: TcpStream, is_lost: impl Fn() -> bool) {
    to.set_nodelay(true).unwrap();
    let mut buffer = [0; 16 << 10];
    loop {
        let length = from.read(&mut buffer).unwrap_or(0);
        if is_lost() {
            // Not even a hang-up gets through.
            return std::mem::forget((from, to));
        }
        if length == 0 || to.write_all(&buffer[..length]).is_err() {
            _ = to.shutdown(Shutdown::Both);
            return;
        }
    }
}
