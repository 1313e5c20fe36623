//! Getting one script ready for its frame, and keeping what it stores.

use axum::Json;
use axum::body::Body;
use serde::Deserialize;
use serde_json::{Value, json};
use url::Url;

use super::amendments::{BY_STAGE, Patch};
use super::grants::{describe_permissions, script_permissions};
use super::{StageHead, find_script};
use crate::cast::{Casts, Grants, LoadedCast};
use crate::chat::ContentHash;
use crate::content::{Kind, Object, Owner, Script};
use crate::http::{ApiError, ApiResult, Part, read_json};
use crate::live::{OpenSession, Sessions};
use crate::sandbox::{Import, built_in_module, find_imports, is_classic};
use crate::store::Store;

const MAX_STORAGE_BYTES: usize = 4 << 20;

#[derive(Deserialize)]
struct ScriptRequest {
    key: String,
}

/// A script's write to its `localforage`, or to the `extension_settings` that it shares with its owner's other scripts.
#[derive(Deserialize)]
pub struct StorageWrite {
    script: String,
    shared: bool,
    #[serde(flatten)]
    patch: Patch,
}

/// Returns a script's source, grants, modules and storage, or the `obstacle` that stops it. New modules get pinned.
pub async fn prepare(
    StageHead(branch): StageHead,
    Part(sessions): Part<Sessions>,
    Part(casts): Part<Casts>,
    Part(grants): Part<Grants>,
    Part(store): Part<Store>,
    body: Body,
) -> ApiResult<Json<Value>> {
    let ScriptRequest { key } = read_json(body).await?;
    let (owner, script) = find_script(&branch.cast, &key)?;
    let fetched = match casts.resolve_imports(&branch.cast, owner, script).await? {
        Ok(fetched) => fetched,
        Err(obstacle) => return Ok(Json(json!({ "obstacle": obstacle.to_string() }))),
    };
    let editor = sessions.edit(branch.session.id, None).await?;
    let cast = casts.with_modules(editor.branch.cast.clone(), fetched.clone()).await?;
    let pinned = editor.adopt(BY_STAGE, cast).await?.cast;

    let mut modules = Object::from_iter(built_in_modules(script.source()));
    for (url, _) in fetched {
        if let Some(source) = pinned.content().modules.get(&url) {
            modules.extend(built_in_modules(source));
            let module = json!({ "source": with_absolute_imports(&url, source), "isClassic": is_classic(source) });
            modules.insert(url, module);
        }
    }
    let namespace = |script| namespace(&branch.session, &branch.cast, owner, script);
    Ok(Json(json!({
        "source": script.source(),
        // The view's may be those of code that has been overwritten since.
        "policy": describe_permissions(&script_permissions(&grants, &branch.cast, owner, script).await?),
        "isClassic": is_classic(script.source()),
        "modules": modules,
        "storage": store.script_storage(&namespace(Some(script))).await?,
        "settings": store.script_storage(&namespace(None)).await?,
    })))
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
    if !store.change_script_storage(&namespace, write_if_it_fits).await? {
        return Err(ApiError::too_large(format!("a script's storage is limited to {} MiB", MAX_STORAGE_BYTES >> 20)));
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

/// Returns the modules among those that `source` imports which the binary answers itself, by URL.
pub fn built_in_modules(source: &str) -> impl Iterator<Item = (String, Value)> {
    literal_imports(source).filter_map(|url| built_in_module(&url).map(|source| (url, json!({ "source": source }))))
}

fn literal_imports(source: &str) -> impl Iterator<Item = String> + use<> {
    find_imports(source).into_iter().filter_map(Import::literal)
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
