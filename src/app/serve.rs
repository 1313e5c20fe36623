//! Starting and stopping the server.

use std::io::Write;
use std::net::SocketAddr;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::http::{Method, StatusCode, Uri};
use axum::response::Redirect;
use axum::routing::get;
use tokio::net::TcpListener;
use tokio::sync::{Semaphore, watch};

use super::{Result, welcome};
use crate::config::{Config, Secret};
use crate::http::{self, ApiError, App, Hosts, Metrics};
use crate::library::Library;
use crate::sandbox::Sandbox;
use crate::session::Sessions;
use crate::store::{self, Store};
use crate::upstream::Upstreams;
use crate::{admin, ambient, proxy, stage};

const UPLOAD_SLOTS: usize = 2;
const TIDY_EVERY: Duration = Duration::from_secs(10 * 60);
/// How long running replies get to finish. A second signal ends them at once.
const GRACE: Duration = Duration::from_secs(5 * 60);

pub async fn run(config: Config, wants_samples: bool) -> Result<()> {
    let (main, side) =
        (bind(config.listen, "`listen`").await?, bind(config.stage_listen, "`listen` under [stage]").await?);
    let (main_url, side_url) = (welcome::url_of(main.local_addr()?), welcome::url_of(side.local_addr()?));
    let _claim = store::claim_folder(&config.data_dir)?;
    let store = Arc::new(Store::open(&config.data_dir)?);
    let library = Library::new(Arc::clone(&store), config.allow_private_imports);
    if wants_samples && store.is_new {
        welcome::add_samples(&library).await?;
    }
    let stage_url = config.stage_url.as_ref().map_or_else(|| format!("{side_url}/s/"), |url| url.join("s/"));
    let is_token_ours = config.admin_token.is_none();
    let app = Arc::new(App {
        hosts: Hosts::new(&config),
        admin_token: config.admin_token.map_or_else(|| stored_token(&config.data_dir), Ok)?,
        sessions: Sessions::new(
            store,
            library,
            Upstreams::new(&config.upstreams),
            Sandbox::new(std::env::current_exe()?),
            config.chat,
            stage_url,
        ),
        client_keys: config.client_keys,
        allowed_origins: config.allowed_origins,
        upload_slots: Semaphore::new(UPLOAD_SLOTS),
        metrics: Metrics::default(),
        stopping: watch::Sender::new(false),
    });
    let mut signals = Signals::new()?;
    let routes = proxy::router(&app).merge(admin::router(&app)).route("/", get(async || Redirect::to("/admin")));
    tokio::spawn(http::serve(Arc::clone(&app), main, finish(routes, &app)));
    tokio::spawn(http::serve(Arc::clone(&app), side, finish(stage::router(&app), &app)));
    tokio::spawn(keep_tidy(Arc::clone(&app)));
    // Nobody may be reading our output, and that is no reason to stop.
    _ = std::io::stdout().write_all(welcome::banner(&app, &main_url, &side_url, is_token_ours).await?.as_bytes());

    signals.next().await;
    tracing::info!("stopping once running replies have finished");
    app.stopping.send_replace(true);
    tokio::select! {
        _ = tokio::time::timeout(GRACE, app.stopping.closed()) => {}
        () = signals.next() => {}
    }
    Ok(())
}

async fn bind(address: SocketAddr, setting: &str) -> Result<TcpListener> {
    let advice = format!(
        "set {setting} to another address in a config file (see config.example.toml) and pass it with --config"
    );
    Ok(TcpListener::bind(address).await.map_err(|error| format!("cannot listen on {address}: {error}; {advice}"))?)
}

fn finish(routes: Router<Arc<App>>, app: &Arc<App>) -> Router {
    let unknown = async |uri: Uri| {
        ApiError::not_found(format!("there is no route {}; a chat client's base URL ends in /v1", uri.path()))
    };
    let wrong_method = async |method: Method| {
        ApiError::new(StatusCode::METHOD_NOT_ALLOWED, "wrong_method", format!("this route does not take {method}"))
    };
    routes
        .route("/healthz", get(async || "ok\n"))
        .fallback(unknown)
        .method_not_allowed_fallback(wrong_method)
        .with_state(Arc::clone(app))
}

fn stored_token(folder: &Path) -> Result<Secret> {
    let path = folder.join("admin-token");
    if let Some(token) = std::fs::read_to_string(&path).ok().and_then(|text| text.try_into().ok()) {
        return Ok(token);
    }
    let (token, mut options) = (ambient::token(), std::fs::File::options());
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let written =
        options.write(true).create(true).truncate(true).open(&path).and_then(|mut file| writeln!(file, "{token}"));
    written.map_err(|error| format!("cannot write {}: {error}", path.display()))?;
    Ok(token.try_into()?)
}

async fn keep_tidy(app: Arc<App>) {
    loop {
        if let Err(error) = app.sessions.tidy().await {
            tracing::warn!(%error, "cannot tidy the data");
        }
        tokio::time::sleep(TIDY_EVERY).await;
    }
}

/// Ctrl-C and, where there is one, SIGTERM.
struct Signals {
    #[cfg(unix)]
    terminate: tokio::signal::unix::Signal,
}

impl Signals {
    fn new() -> std::io::Result<Self> {
        Ok(Self {
            #[cfg(unix)]
            terminate: tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate())?,
        })
    }

    async fn next(&mut self) {
        #[cfg(unix)]
        let terminate = self.terminate.recv();
        #[cfg(not(unix))]
        let terminate = std::future::pending::<()>();
        tokio::select! {
            _ = terminate => {}
            _ = tokio::signal::ctrl_c() => {}
        }
    }
}
