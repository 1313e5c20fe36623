//! Starting and stopping the server.

use std::io::Write;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::data::{self, Data};
use super::signals::{Signal, Signals};
use super::{Result, ports, routes, upkeep, welcome};
use crate::config::{Config, Flags, Secret};
use crate::http::{self, Access, App, Keys, Metrics, Tls, Traffic};
use crate::memory::Chores;
use crate::play::Dispatcher;
use crate::turn::{Locator, Turns};
use crate::upstream::{KeyVault, Upstreams};
use crate::{ambient, store};

/// The limit on open files is raised to this if it is lower, as far as the system allows.
const WANTED_OPEN_FILES: u64 = 16_384;
const USUAL_OPEN_FILES: usize = 1_024;
/// Containers allow a million, whose connections would not fit in memory.
const MAX_OPEN_FILES: u16 = u16::MAX;
/// How long the calls that have ended get to reach the ledger, when the server stops.
const LEDGER_GRACE: Duration = Duration::from_secs(10);

/// Serves until it is asked to stop. `path` is the file that the config came from, if it came from one.
pub async fn run(config: Config, path: Option<&Path>, flags: Flags) -> Result<()> {
    let [(main_port, main), (stage_port, side)] = ports::bind_both(&config).await?;
    let access = Access::new(&config, main_port, stage_port);
    let _claim = config.database_url.is_none().then(|| store::lock_folder(&config.data_dir)).transpose()?;
    let is_token_ours = config.admin_token.is_none();
    // A reload cannot move the data.
    let flags = Flags { data_dir: Some(config.data_dir.clone()), ..flags };
    let data_place = data::place_of(&config)?;
    let retention_days = config.chat.retention_days;
    let app = Arc::new(build(config, access).await?);
    app.store.charge_calls_of_last_run().await?;
    end_links_of_removed_keys(&app).await?;
    if path.is_none() && app.store.is_new {
        app.libraries.host().add_samples().await?;
    }

    let mut signals = Signals::new()?;
    app.access.load(&app.store).await?;
    for (listener, routes) in [main, side].into_iter().zip(routes::of_both_ports(&app)) {
        tokio::spawn(http::serve(Arc::clone(&app), listener, routes));
    }
    app.access.catch_up(&app.store).await?;
    let mut upkeep = JoinSet::new();
    upkeep.spawn(upkeep::keep_tidy(Arc::clone(&app), retention_days));
    upkeep.spawn(upkeep::answer_reload_requests(Arc::clone(&app)));
    if app.store.is_shared() {
        upkeep.spawn(upkeep::keep_in_step(Arc::clone(&app)));
    }
    // Nobody may be reading our output, and that is no reason to stop.
    _ = std::io::stdout().write_all(welcome::banner(&app, &data_place, is_token_ours).await?.as_bytes());

    let grace = loop {
        if let Signal::Stop { grace } = signals.next().await {
            break grace;
        }
        match reload(&app, path, &flags).await {
            Ok(()) => {
                tracing::info!("reloaded the upstreams, the keys and any certificate; other settings need a restart")
            }
            Err(error) => tracing::error!(%error, "the config was not reloaded, and the old one stays in use"),
        }
    };
    finish_replies(&app, grace, &mut signals).await;
    // A task that is blocked on the database must not outlive the runtime.
    app.store.close();
    upkeep.shutdown().await;
    Ok(())
}

/// Takes no more requests, and gives running replies `grace` to finish. A second signal to stop ends the wait.
async fn finish_replies(app: &App, grace: Duration, signals: &mut Signals) {
    tracing::info!("stopping once running replies have finished");
    app.stopping.cancel();
    app.tasks.close();
    tokio::select! {
        _ = tokio::time::timeout(grace, app.tasks.wait()) => {}
        () = async { while let Signal::Reload = signals.next().await {} } => {}
    }
    if app.tasks.is_empty() {
        // Whatever is not entered by then is charged as it was reserved.
        _ = tokio::time::timeout(LEDGER_GRACE, app.upstreams.finish_bookkeeping()).await;
    }
}

/// Makes the parts of a running proxy, and joins them.
async fn build(config: Config, access: Access) -> Result<App> {
    let tls = Tls::default();
    tls.load(config.tls.as_ref())?;
    let keys = keys_of(&config)?;
    let Data { store, libraries, pictures, grants, casts, sessions, engine, .. } = Data::open(&config).await?;
    grants.catch_up().await?;
    let upstreams = Arc::new(Upstreams::new(KeyVault::new(&config), config.currency.clone()));
    upstreams.configure(config.upstreams.clone(), &store).await?;
    let metrics = Metrics::default();
    let tasks = TaskTracker::new();
    let stopping = CancellationToken::new();
    let chores = Chores {
        sessions: sessions.clone(),
        tasks: tasks.clone(),
        stopping: stopping.clone(),
        count_tokens: Arc::new(metrics.token_meter()),
    };
    let locator = Locator {
        sessions: sessions.clone(),
        engine: Arc::clone(&engine),
        upstreams: Arc::clone(&upstreams),
        restores_history: config.chat.restore_history,
    };
    let turns = Turns { locator, sessions: sessions.clone(), engine: Arc::clone(&engine), chores: chores.clone() };
    let dispatcher = Dispatcher {
        turns,
        sessions: sessions.clone(),
        libraries: Arc::clone(&libraries),
        upstreams: Arc::clone(&upstreams),
        engine: Arc::clone(&engine),
        chores,
        side_requests: config.chat.side_requests,
    };
    Ok(App {
        access,
        tls,
        keys: keys.into(),
        pictures,
        store,
        libraries,
        casts,
        grants,
        upstreams,
        sessions: sessions.into(),
        engine,
        dispatcher: dispatcher.into(),
        traffic: Traffic::new(open_files()),
        metrics,
        tasks,
        stopping,
    })
}

/// Returns how many files and connections the process can keep open, after raising its limit.
fn open_files() -> usize {
    match rlimit::increase_nofile_limit(WANTED_OPEN_FILES) {
        Ok(limit) => u16::try_from(limit).unwrap_or(MAX_OPEN_FILES).into(),
        Err(error) => {
            tracing::warn!(%error, "cannot raise the limit on open files, so the proxy takes fewer connections");
            USUAL_OPEN_FILES
        }
    }
}

/// Takes the upstreams, the keys and the certificate from the config as it is now. Calls under way finish on the old ones.
async fn reload(app: &App, path: Option<&Path>, flags: &Flags) -> Result<()> {
    let config = Config::load(path, flags)?;
    let keys = keys_of(&config)?;
    app.tls.load(config.tls.as_ref())?;
    *app.keys.write() = keys;
    end_links_of_removed_keys(app).await?;
    Ok(app.upstreams.configure(config.upstreams, &app.store).await?)
}

/// Ends the stage links of the keys that have left `client_keys` since the config was last read, or of keyless use.
async fn end_links_of_removed_keys(app: &App) -> Result<()> {
    let listed = app.keys.read().clients.clone();
    if app.store.set_listed_keys(&listed).await? {
        app.store.sync().await?;
        app.sessions.signal_all();
        tracing::info!(
            "a key has left `client_keys`, or keyless use has ended, and its stage links have ended with it"
        );
    }
    Ok(())
}

fn keys_of(config: &Config) -> Result<Keys> {
    let admin = match &config.admin_token {
        Some(token) => token.clone(),
        None if config.database_url.is_some() => {
            return Err(
                "replicas need the same admin token; with `database_url`, set `token` or `token_file` under [admin]"
                    .into(),
            );
        }
        None => stored_token(&config.data_dir)?,
    };
    Ok(Keys { clients: config.client_keys.clone(), admin })
}

fn stored_token(folder: &Path) -> Result<Secret> {
    let path = folder.join("admin-token");
    if let Some(token) = std::fs::read_to_string(&path).ok().and_then(|text| text.try_into().ok()) {
        return Ok(token);
    }
    let token = ambient::token();
    let mut options = std::fs::File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let written =
        options.write(true).create(true).truncate(true).open(&path).and_then(|mut file| writeln!(file, "{token}"));
    written.map_err(|error| format!("cannot write {}: {error}", path.display()))?;
    Ok(token.try_into()?)
}
