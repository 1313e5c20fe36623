//! Bounding the connections that serve no known caller, which anybody can open.

use std::collections::{BTreeMap, HashMap};
use std::net::IpAddr;
use std::sync::Arc;

use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;

/// The connections that are not in use. Past a limit, the address that has most of them loses its oldest.
pub struct IdleConnections {
    limit: usize,
    queues: Mutex<Queues>,
}

#[derive(Default)]
struct Queues {
    /// What closes each connection, by the ticket that it drew when it fell idle.
    by_address: HashMap<IpAddr, BTreeMap<u64, CancellationToken>>,
    count: usize,
    last_ticket: u64,
}

/// An open connection. It is idle except while a [`ConnectionUse`] of it is kept.
pub struct Connection {
    idle: Arc<IdleConnections>,
    address: IpAddr,
    /// Cancelled when it has to make room.
    pub evicted: CancellationToken,
    state: Mutex<ConnectionState>,
}

enum ConnectionState {
    Idle { ticket: u64 },
    InUse { uses: usize },
}

/// Keeps a connection from being closed to make room.
pub struct ConnectionUse(Arc<Connection>);

impl IdleConnections {
    /// Returns room for `limit` idle connections.
    pub fn new(limit: usize) -> Self {
        Self { limit, queues: Mutex::default() }
    }

    /// Notes a connection that has just been accepted.
    pub fn accept(self: &Arc<Self>, address: IpAddr) -> Arc<Connection> {
        let evicted = CancellationToken::new();
        let ticket = self.add(address, evicted.clone());
        let state = ConnectionState::Idle { ticket }.into();
        Arc::new(Connection { idle: Arc::clone(self), address, evicted, state })
    }

    fn add(&self, address: IpAddr, evicted: CancellationToken) -> u64 {
        let mut queues = self.queues.lock();
        if queues.count >= self.limit {
            queues.evict();
        }
        queues.count += 1;
        queues.last_ticket += 1;
        let ticket = queues.last_ticket;
        queues.by_address.entry(address).or_default().insert(ticket, evicted);
        ticket
    }
}

impl Queues {
    fn evict(&mut self) {
        let oldest_of_each = self.by_address.iter().filter_map(|(address, queue)| {
            let (ticket, _) = queue.first_key_value()?;
            Some((std::cmp::Reverse(queue.len()), *ticket, *address))
        });
        if let Some((_, ticket, address)) = oldest_of_each.min()
            && let Some(evicted) = self.remove(address, ticket)
        {
            tracing::debug!(%address, "closed an idle connection to make room");
            evicted.cancel();
        }
    }

    fn remove(&mut self, address: IpAddr, ticket: u64) -> Option<CancellationToken> {
        let queue = self.by_address.get_mut(&address)?;
        let evicted = queue.remove(&ticket)?;
        if queue.is_empty() {
            self.by_address.remove(&address);
        }
        self.count -= 1;
        Some(evicted)
    }
}

impl Connection {
    /// Marks it as in use.
    pub fn begin_use(self: &Arc<Self>) -> ConnectionUse {
        let mut state = self.state.lock();
        match &mut *state {
            ConnectionState::InUse { uses } => *uses += 1,
            ConnectionState::Idle { ticket } => {
                self.idle.queues.lock().remove(self.address, *ticket);
                *state = ConnectionState::InUse { uses: 1 };
            }
        }
        ConnectionUse(Arc::clone(self))
    }
}

impl Drop for ConnectionUse {
    fn drop(&mut self) {
        let Connection { idle, address, evicted, state } = &*self.0;
        let mut state = state.lock();
        match &mut *state {
            ConnectionState::InUse { uses } if *uses > 1 => *uses -= 1,
            _ => *state = ConnectionState::Idle { ticket: idle.add(*address, evicted.clone()) },
        }
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        if let ConnectionState::Idle { ticket } = *self.state.get_mut() {
            self.idle.queues.lock().remove(self.address, ticket);
        }
    }
}

#[test]
fn the_address_with_most_idle_connections_loses_its_oldest_and_none_in_use() {
    let idle = Arc::new(IdleConnections::new(3));
    let from = |host| idle.accept(IpAddr::from([127, 0, 0, host]));
    let [lone, busy] = [from(1), from(2)];
    let in_use = busy.begin_use();
    let crowd = [2; 4].map(from);
    assert_eq!(crowd.each_ref().map(|connection| connection.evicted.is_cancelled()), [true, true, false, false]);
    assert!(!lone.evicted.is_cancelled() && !busy.evicted.is_cancelled());
    drop((lone, busy, crowd, in_use));
    assert_eq!(idle.queues.lock().count, 0);
}
