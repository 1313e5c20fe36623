//! Taking the two ports, and saying what to do if one is taken.

use std::io::ErrorKind;
use std::net::SocketAddr;
use std::time::Duration;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use super::Result;
use super::routes::SERVER_NAME;
use crate::config::Config;
use crate::http::{Listener, Port, own_address};

const PROBE_TIME: Duration = Duration::from_secs(2);
const PROBE_BYTES: u64 = 4 << 10;
/// How far the suggested port is from the one that is taken.
const PORT_STEP: u16 = 10;

/// Listens at the main address and at the stage's.
pub async fn bind_both(config: &Config) -> Result<[(Port, Listener); 2]> {
    let other_port = config.listen.port().wrapping_add(PORT_STEP);
    let other = SocketAddr::new(config.listen.ip(), other_port);
    let advice = format!("choose another with --listen {other}");
    let main = bind(config.listen, &advice).await?;
    let stage_advice = if config.stage_listen.port() == config.listen.port().wrapping_add(1) {
        format!("{advice}, as the stage takes the port after that, or set `listen` under [stage] in the config")
    } else {
        "set `listen` under [stage] in the config to another address".into()
    };
    Ok([main, bind(config.stage_listen, &stage_advice).await?])
}

async fn bind(address: SocketAddr, advice: &str) -> Result<(Port, Listener)> {
    let error = match Port::bind(address).await {
        Ok(bound) => return Ok(bound),
        Err(error) => error,
    };
    let own = own_address(address);
    let problem = if error.kind() != ErrorKind::AddrInUse {
        format!("{error}; {advice}")
    } else if is_ours(own).await {
        format!(
            "another agentrp-proxy is already running at http://{own}. Use that one, or stop it. \
             To run a second, give it a --data-dir of its own, and {advice}"
        )
    } else {
        format!("another program is using that port; stop it, or {advice}")
    };
    Err(format!("cannot listen on {address}: {problem}").into())
}

/// Returns whether the program at an address of this machine answers as this one does.
async fn is_ours(address: SocketAddr) -> bool {
    let probe = async {
        let mut socket = TcpStream::connect(address).await?;
        socket.write_all(b"GET /healthz HTTP/1.1\r\nhost: localhost\r\nconnection: close\r\n\r\n").await?;
        let mut answer = String::new();
        socket.take(PROBE_BYTES).read_to_string(&mut answer).await.map(|_| answer)
    };
    let answer = tokio::time::timeout(PROBE_TIME, probe).await;
    answer.is_ok_and(|answer| answer.is_ok_and(|answer| answer.contains(&format!("server: {SERVER_NAME}"))))
}
