//! `/admin/api/access`: the pages, names and network that may reach the proxy, and who has lately tried to.

use std::net::SocketAddr;
use std::sync::Arc;

use axum::Json;
use axum::body::Body;
use axum::extract::State;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::routes;

use crate::config::{HostName, WebOrigin};
use crate::http::{
    AccessChange, ApiError, ApiResult, App, Arrival, ArrivalOutcome, Port, Routes, Shared, lan_addresses, read_json,
};
use crate::words::{Language, Phrase, Worded, phrase};

const MAX_NAMES: usize = 100;

/// Returns the routes that show and change access.
pub fn router() -> Routes {
    Routes::new().routes(routes!(get, put))
}

/// What is allowed on top of the config, and how connecting has lately gone.
#[derive(Serialize, ToSchema)]
struct AccessView {
    /// Pages that may call `/v1`, with a key.
    allowed_origins: Vec<String>,
    /// Names that the proxy answers to, with a key. They open no admin route.
    allowed_hosts: Vec<String>,
    /// Whether both ports are open to the local network, with a key.
    lan: bool,
    config: ConfiguredAccess,
    /// How other machines of the local network reach the proxy, the likeliest way first. Empty if they cannot.
    lan_addresses: Vec<LanAddress>,
    recent: RecentAccess,
}

/// What the config allows. It cannot be changed here.
#[derive(Serialize, ToSchema)]
struct ConfiguredAccess {
    allowed_origins: Vec<String>,
    allowed_hosts: Vec<String>,
    /// Whether `listen` is open to other machines, whatever `lan` says.
    listens_outside: bool,
}

#[derive(Serialize, ToSchema)]
struct LanAddress {
    /// What `/v1` follows.
    proxy: String,
    /// What replaces the origin of a stage's link. Null if that is `stage.public_url`, or the stage cannot be reached.
    #[schema(required)]
    stage: Option<String>,
}

/// What has come to this process since it started, each newest first.
#[derive(Serialize, ToSchema)]
struct RecentAccess {
    /// Those that are allowed by now are left out.
    refused_origins: Vec<String>,
    refused_hosts: Vec<String>,
    requests: Vec<ClientRequest>,
}

/// A chat client's request.
#[derive(Serialize, ToSchema)]
struct ClientRequest {
    at_ms: i64,
    /// False for a look at the models.
    is_chat: bool,
    #[schema(required)]
    origin: Option<String>,
    #[schema(required)]
    host: Option<String>,
    outcome: RequestOutcome,
    /// The Session that it played in.
    #[schema(required)]
    session: Option<String>,
    /// What its client was told, if it failed.
    #[schema(required)]
    problem: Option<String>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum RequestOutcome {
    Waiting,
    Answered,
    /// It had no key that is known here.
    NeedsKey,
    Failed,
    /// Its client hung up first.
    Abandoned,
}

/// A change. Whatever it leaves out stays as it is.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct AccessForm {
    allowed_origins: Option<Vec<String>>,
    /// A whole address stands for its host.
    allowed_hosts: Option<Vec<String>>,
    lan: Option<bool>,
    // These let a program send back what it has got.
    #[serde(default, rename = "config")]
    #[schema(ignore, value_type = Object)]
    _config: IgnoredAny,
    #[serde(default, rename = "lan_addresses")]
    #[schema(ignore, value_type = Object)]
    _lan_addresses: IgnoredAny,
    #[serde(default, rename = "recent")]
    #[schema(ignore, value_type = Object)]
    _recent: IgnoredAny,
}

/// Returns what is allowed on top of the config, and the last few requests and refusals.
#[utoipa::path(get, path = "/access", tag = "setup", responses((status = OK, body = AccessView)))]
async fn get(State(app): Shared, language: Language) -> ApiResult<Json<AccessView>> {
    app.access.catch_up(&app.store).await?;
    Ok(Json(describe(&app, language)))
}

/// Changes what is allowed, with no restart. 422 if the ports cannot be opened.
#[utoipa::path(put, path = "/access", tag = "setup", request_body = AccessForm, responses((status = OK, body = AccessView)))]
async fn put(State(app): Shared, language: Language, body: Body) -> ApiResult<Json<AccessView>> {
    let AccessForm { allowed_origins, allowed_hosts, lan, .. } = read_json(body).await?;
    let origins = allowed_origins.map(|given| read_names(given, |text| Ok(WebOrigin::try_from(text)?.0)));
    let hosts = allowed_hosts.map(|given| read_names(given, |text| Ok(HostName::try_from(text)?.0)));
    let change = AccessChange { origins: origins.transpose()?, hosts: hosts.transpose()?, lan };
    // Apart from the connection, which must not leave the ports open and the change unstored.
    let changing = Arc::clone(&app);
    let changed = app.tasks.spawn(async move { changing.access.change(change, &changing.store).await });
    changed.await.map_err(|_| ApiError::crashed())??;
    Ok(Json(describe(&app, language)))
}

/// Returns each name as requests spell it, once.
fn read_names(given: Vec<String>, read: impl Fn(String) -> Result<String, Phrase>) -> ApiResult<Vec<String>> {
    if given.len() > MAX_NAMES {
        return Err(ApiError::bad_request(phrase!("access-too-many", limit = MAX_NAMES)));
    }
    let mut names = Vec::new();
    for text in given {
        let name = read(text).map_err(ApiError::bad_request)?;
        if !names.contains(&name) {
            names.push(name);
        }
    }
    Ok(names)
}

fn describe(app: &App, language: Language) -> AccessView {
    let access = &app.access;
    let added = access.added();
    let mut recent = RecentAccess {
        refused_origins: access.arrivals.refused_origins(),
        refused_hosts: access.arrivals.refused_hosts(),
        requests: access.arrivals.requests().iter().map(|arrival| describe_request(arrival, language)).collect(),
    };
    recent.refused_origins.retain(|origin| !access.allows_origin(origin));
    recent.refused_hosts.retain(|host| !access.allows_host(host));
    AccessView {
        allowed_origins: added.origins,
        allowed_hosts: added.hosts,
        lan: added.lan,
        config: ConfiguredAccess {
            allowed_origins: access.configured_origins.clone(),
            allowed_hosts: access.configured_hosts.clone(),
            listens_outside: !access.main.is_for_this_machine(),
        },
        lan_addresses: describe_lan(app, added.lan),
        recent,
    }
}

fn describe_lan(app: &App, is_open: bool) -> Vec<LanAddress> {
    let addresses = lan_addresses().unwrap_or_else(|error| {
        tracing::warn!(%error, "cannot list this machine's network addresses");
        Vec::new()
    });
    let describe = |address: std::net::Ipv4Addr| {
        let url_at = |port: &Port| {
            let listens_there = port.address.ip().is_unspecified() || port.address.ip() == address;
            let is_reached = if port.is_for_this_machine() { is_open } else { listens_there };
            is_reached.then(|| app.url_of(SocketAddr::from((address, port.address.port()))))
        };
        let stage = url_at(&app.access.stage).filter(|_| app.access.stage_url.is_none());
        Some(LanAddress { proxy: url_at(&app.access.main)?, stage })
    };
    addresses.into_iter().filter_map(describe).collect()
}

fn describe_request(arrival: &Arrival, language: Language) -> ClientRequest {
    let (outcome, session, problem) = match arrival.outcome.get() {
        None => (RequestOutcome::Waiting, None, None),
        Some(ArrivalOutcome::Abandoned) => (RequestOutcome::Abandoned, None, None),
        Some(ArrivalOutcome::Answered(session)) => (RequestOutcome::Answered, session.clone(), None),
        Some(ArrivalOutcome::Failed(error)) => {
            let outcome =
                if error.code == "invalid_api_key" { RequestOutcome::NeedsKey } else { RequestOutcome::Failed };
            (outcome, None, Some(language.say(&error.phrase())))
        }
    };
    let Arrival { at_ms, is_chat, origin, host, .. } = arrival;
    ClientRequest {
        at_ms: *at_ms,
        is_chat: *is_chat,
        origin: origin.clone(),
        host: host.clone(),
        outcome,
        session,
        problem,
    }
}
