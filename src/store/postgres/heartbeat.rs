//! Telling a database that is busy from one that has fallen silent.
//!
//! No time limit can do that, since a migration may rightly take an hour. So the control connection asks the server
//! every second which connections it is working for, and a wait goes on for as long as the answers justify it.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::watch;
use tokio::time::{Instant, sleep};
use tokio_util::task::AbortOnDropHandle;

use super::control::Control;
use super::errors::no_answer;
use crate::store::Result;

const INTERVAL: Duration = Duration::from_secs(1);
/// How long a wait goes on with nothing to justify it. A lost control connection is replaced well within this.
const SILENCE: Duration = Duration::from_secs(10);
const WHO_IS_SERVED: &str =
    "SELECT pid FROM pg_stat_activity WHERE usename = session_user AND wait_event IS DISTINCT FROM 'ClientRead'";

/// What is known of the server, for as long as this is kept.
pub struct Heartbeat {
    latest: watch::Receiver<Beat>,
    task: AbortOnDropHandle<()>,
}

/// One answer of the server's.
struct Beat {
    at: Instant,
    /// The ids of its processes that are not waiting for their client.
    working: Vec<i32>,
}

impl Heartbeat {
    /// Starts asking. Fails if the first question gets no answer.
    pub async fn start(control: Arc<Control>) -> Result<Self> {
        let (sender, latest) = watch::channel(beat(&control).await?);
        Ok(Self { latest, task: AbortOnDropHandle::new(tokio::spawn(keep_beating(control, sender))) })
    }

    /// Waits for `work` unless the server is silent, or falls silent meanwhile.
    pub async fn unless_silent<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        let silence = async {
            while !self.is_silent() {
                sleep(INTERVAL).await;
            }
        };
        tokio::select! {
            biased;
            () = silence => Err(no_answer()),
            outcome = work => outcome,
        }
    }

    /// Returns once it is clear that the server's process `pid` will not answer what it has just been sent.
    ///
    /// That may take `time_to_arrive` before the server begins to work on it.
    pub async fn until_lost(&self, pid: i32, time_to_arrive: Duration) {
        let mut justified_until = Instant::now() + time_to_arrive;
        while !self.is_silent() && justified_until.elapsed() < SILENCE {
            sleep(INTERVAL).await;
            let beat = self.latest.borrow();
            if beat.working.contains(&pid) {
                justified_until = justified_until.max(beat.at);
            }
        }
    }

    /// Stops asking, which ends every wait.
    pub fn stop(&self) {
        self.task.abort();
    }

    /// Returns whether the server has not answered for so long that nothing waits for it any more.
    pub fn is_silent(&self) -> bool {
        self.task.is_finished() || self.latest.borrow().at.elapsed() >= SILENCE
    }
}

async fn keep_beating(control: Arc<Control>, latest: watch::Sender<Beat>) {
    let mut is_failing = false;
    loop {
        sleep(INTERVAL).await;
        match beat(&control).await {
            Ok(beat) => {
                latest.send_replace(beat);
                if std::mem::take(&mut is_failing) {
                    tracing::info!("the database answers again");
                }
            }
            Err(_) if is_failing => {}
            Err(error) => {
                tracing::warn!(%error, "the database has missed a heartbeat");
                is_failing = true;
            }
        }
    }
}

async fn beat(control: &Control) -> Result<Beat> {
    let client = control.client().await?;
    control.end_abandoned(&client).await?;
    let rows = control.ask(&client, WHO_IS_SERVED, &[]).await?;
    let working = rows.iter().map(|row| Ok(row.try_get("pid")?)).collect::<Result<_>>()?;
    Ok(Beat { at: Instant::now(), working })
}
