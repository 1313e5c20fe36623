//! Getting one script ready for its frame.

use axum::Json;
use axum::body::Body;
use axum::extract::{Path, State};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::Mutex;
use url::Url;

use super::newest;
use crate::chat::ContentHash;
use crate::content::{Kind, Owner, Script};
use crate::http::{ApiError, ApiResult, App, Shared, read_json};
use crate::library::{LoadedCast, Permissions};
use crate::sandbox::{Import, built_in_module, find_imports, is_classic};
use crate::session::Branch;
use crate::state::script_id;

/// Scripts fetch side by side but pin one at a time, so that none undoes another's pin.
static PINNING: Mutex<()> = Mutex::const_new(());

#[derive(Deserialize)]
struct Wanted {
    key: String,
}

pub async fn prepare(State(app): Shared, Path(token): Path<String>, body: Body) -> ApiResult<Json<Value>> {
    let (Wanted { key }, branch) = (read_json(body).await?, newest(&app, &token).await?);
    let (owner, script) = find(&branch.cast, &key)?;
    let library = &app.sessions.library;
    let fetched = match library.resolve_imports(&branch.cast, owner, script).await? {
        Ok(fetched) => fetched,
        Err(obstacle) => return Ok(Json(json!({ "obstacle": obstacle.to_string() }))),
    };
    let pinning = PINNING.lock().await;
    let mut latest = newest(&app, &token).await?;
    let cast = library.with_modules(latest.cast.clone(), fetched.clone()).await?;
    latest.adopt("stage", &cast).await?;
    drop(pinning);

    let sources = || fetched.iter().filter_map(|(url, _)| Some((url, &**cast.content().modules.get(url)?)));
    let own = sources().map(|(url, source)| {
        (url.clone(), json!({ "source": with_absolute_imports(url, source), "isClassic": is_classic(source) }))
    });
    let built_in = sources().map(|(_, source)| source).chain([script.source()]).flat_map(built_in_modules);
    let store = &app.sessions.store;
    Ok(Json(json!({
        "source": script.source(),
        "isClassic": is_classic(script.source()),
        "modules": own.chain(built_in).collect::<Value>(),
        "storage": store.script_storage(&namespace(&branch, owner, Some(script))).await?,
        "settings": store.script_storage(&namespace(&branch, owner, None)).await?,
    })))
}

pub fn find<'a>(cast: &'a LoadedCast, key: &str) -> ApiResult<(Owner, &'a Script)> {
    let found =
        cast.content().scripts().find(|(owner, script)| script.enabled && script_id(*owner, script).as_str() == key);
    found.ok_or_else(|| ApiError::not_found("there is no such script"))
}

pub async fn permissions_of(app: &App, cast: &LoadedCast, owner: Owner, script: &Script) -> ApiResult<Permissions> {
    let Some((file, id)) = cast.home_of(owner, &script.id) else { return Ok(Permissions::default()) };
    Ok(app.sessions.library.permissions(file, id).await?)
}

/// Storage belongs to one player, card, preset and owner: to one script of it or, with None, to all of them.
pub fn namespace(branch: &Branch, owner: Owner, script: Option<&Script>) -> String {
    let [card, preset] =
        [Kind::Card, Kind::Preset].map(|kind| branch.cast.file_of_kind(kind).map(|file| &file.definition));
    let identity = json!([branch.session.record.scope, card, preset, owner, script.map(|script| &script.id)]);
    ContentHash::of(identity.to_string().as_bytes()).0.to_string()
}

pub fn built_in_modules(source: &str) -> impl Iterator<Item = (String, Value)> {
    literal_imports(source).filter_map(|url| built_in_module(&url).map(|source| (url, json!({ "source": source }))))
}

fn literal_imports(source: &str) -> impl Iterator<Item = String> + use<> {
    find_imports(source).into_iter().filter_map(Import::literal)
}

/// A frame loads modules from blobs, against which a relative import means nothing.
fn with_absolute_imports(url: &str, source: &str) -> String {
    literal_imports(source).filter(|name| name.starts_with(['.', '/'])).fold(source.into(), |source: String, name| {
        let Some(absolute) = Url::parse(url).ok().and_then(|base| base.join(&name).ok()) else { return source };
        ['"', '\'', '`'].iter().fold(source, |source, quote| {
            source.replace(&format!("{quote}{name}{quote}"), &json!(absolute.as_str()).to_string())
        })
    })
}
