//! Getting one script ready for its frame, and keeping what it stores.

use std::collections::BTreeMap;

use axum::Json;
use axum::body::Body;
use axum::extract::State;
use serde::{Deserialize, Serialize};
use serde_json::json;
use url::Url;
use utoipa::ToSchema;

use super::amendments::Patch;
use super::find_script;
use super::grants::script_permissions;
use super::links::{LinkPath, StageHead};
use crate::cast::LoadedCast;
use crate::chat::{AmendedBy, ContentHash};
use crate::content::{Kind, Object, Owner, Script};
use crate::http::frames::{FrameModule, FramePolicy, built_in_modules, literal_imports};
use crate::http::{ApiError, ApiResult, Shared, read_json};
use crate::live::OpenSession;
use crate::sandbox::is_classic;
use crate::store::Store;
use crate::words::{Language, phrase};

const MAX_STORAGE_BYTES: usize = 4 << 20;

#[derive(Deserialize, ToSchema)]
struct ScriptRequest {
    /// The script's key in the view.
    key: String,
}

/// A script that can start, or why it cannot.
#[derive(Serialize, ToSchema)]
#[serde(untagged)]
pub enum PreparedScript {
    Ready(Box<ReadyScript>),
    Blocked { reason: String },
}

/// All that a script's frame starts with.
#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct ReadyScript {
    source: String,
    /// The view's may be those of code that has been overwritten since.
    policy: FramePolicy,
    /// Whether it is run as a classic script, and not as a module.
    is_classic: bool,
    /// All that it imports, by URL.
    modules: BTreeMap<String, FrameModule>,
    /// Its `localforage`.
    storage: Object,
    /// The `extension_settings` that it shares with its owner's other scripts.
    settings: Object,
}

/// A script's write to its `localforage`, or to the `extension_settings` that it shares with its owner's other scripts.
#[derive(Deserialize, ToSchema)]
pub struct StorageWrite {
    script: String,
    shared: bool,
    #[serde(flatten)]
    patch: Patch,
}

/// Gets a script ready for its frame. Modules that are new to the Session get pinned.
#[utoipa::path(post, path = "/s/{token}/script", params(LinkPath), request_body = ScriptRequest, responses((status = OK, body = PreparedScript)))]
pub async fn prepare(
    State(app): Shared,
    StageHead(branch): StageHead,
    language: Language,
    body: Body,
) -> ApiResult<Json<PreparedScript>> {
    let casts = &app.sessions.casts;
    let ScriptRequest { key } = read_json(body).await?;
    let (owner, script) = find_script(&branch.cast, &key)?;
    let fetched = match casts.resolve_imports(&branch.cast, owner, script).await? {
        Ok(fetched) => fetched,
        Err(reason) => return Ok(Json(PreparedScript::Blocked { reason: language.say(&reason) })),
    };
    let editor = app.sessions.edit(branch.session.id, None).await?;
    let cast = casts.with_modules(editor.branch.cast.clone(), fetched.clone()).await?;
    let pinned = editor.adopt(AmendedBy::Stage, cast).await?.cast;

    let mut modules = BTreeMap::from_iter(built_in_modules(script.source()));
    for (url, _) in fetched {
        if let Some(source) = pinned.content().modules.get(&url) {
            modules.extend(built_in_modules(source));
            let module = FrameModule { source: with_absolute_imports(&url, source), is_classic: is_classic(source) };
            modules.insert(url, module);
        }
    }
    let namespace = |script| namespace(&branch.session, &branch.cast, owner, script);
    let ready = ReadyScript {
        source: script.source().into(),
        policy: script_permissions(&app.grants, &branch.cast, owner, script).await?.into(),
        is_classic: is_classic(script.source()),
        modules,
        storage: app.store.script_storage(&namespace(Some(script))).await?,
        settings: app.store.script_storage(&namespace(None)).await?,
    };
    Ok(Json(PreparedScript::Ready(ready.into())))
}

/// Makes the write, unless the storage would then be too large.
pub async fn write_storage(
    store: &Store,
    session: &OpenSession,
    cast: &LoadedCast,
    write: &StorageWrite,
) -> ApiResult<()> {
    let (owner, script) = find_script(cast, &write.script)?;
    let namespace = namespace(session, cast, owner, if write.shared { None } else { Some(script) });
    let write_if_it_fits = |stored: &mut Object| {
        write.patch.apply_to(stored);
        json!(stored).to_string().len() <= MAX_STORAGE_BYTES
    };
    if !store.change_script_storage(&namespace, session.record().player.as_ref(), write_if_it_fits).await? {
        return Err(ApiError::too_large(phrase!("stage-storage-full", mebibytes = MAX_STORAGE_BYTES >> 20)));
    }
    Ok(())
}

/// Returns the key of the storage of one player, card, preset and owner: one script's or, with `None`, all of theirs.
fn namespace(session: &OpenSession, cast: &LoadedCast, owner: Owner, script: Option<&Script>) -> String {
    let definition = |kind| cast.file_of_kind(kind).map(|file| &file.definition);
    let script = script.map(|script| &script.id);
    let identity = json!([session.record().scope.0, definition(Kind::Card), definition(Kind::Preset), owner, script]);
    ContentHash::of(identity.to_string().as_bytes()).0.to_string()
}

/// Makes a module's imports absolute, since a frame loads it from a blob.
fn with_absolute_imports(url: &str, source: &str) -> String {
    let mut rewritten = source.to_owned();
    for name in literal_imports(source).filter(|name| name.starts_with(['.', '/'])) {
        let Ok(absolute) = Url::parse(url).and_then(|base| base.join(&name)) else { continue };
        for quote in ['"', '\'', '`'] {
            rewritten = rewritten.replace(&format!("{quote}{name}{quote}"), &json!(absolute.as_str()).to_string());
        }
    }
    rewritten
}
