//! What a Session's frames may load, and asking the admin for what they were refused.

use serde::Deserialize;
use serde_json::{Value, json};

use super::find_script;
use crate::cast::{Grants, LoadedCast, Permissions, ResourceClass};
use crate::content::{Kind, Owner, Script};
use crate::http::{ApiError, ApiResult};

/// Who wants to load which class of file.
#[derive(Deserialize)]
pub struct GrantRequest {
    /// A script's key. None stands for the frontends.
    script: Option<String>,
    class: ResourceClass,
}

/// Returns the grants of the card, the preset and the regex packs together, since any of them may have made a frontend.
pub async fn frontend_permissions(grants: &Grants, cast: &LoadedCast) -> ApiResult<Permissions> {
    let mut all = Permissions::default();
    for file in cast.files().iter().filter(|file| matches!(file.kind, Kind::Card | Kind::Preset | Kind::Regex)) {
        all.extend(grants.permissions(file, "").await?);
    }
    Ok(all)
}

/// Returns one script's grants. A script that another script made or rewrote has none.
pub async fn script_permissions(
    grants: &Grants,
    cast: &LoadedCast,
    owner: Owner,
    script: &Script,
) -> ApiResult<Permissions> {
    let Some((file, id)) = cast.home_of(owner, &script.id) else { return Ok(Permissions::default()) };
    Ok(grants.permissions(file, id).await?)
}

/// Grants as the page reads them, to make a frame's policy from.
pub fn describe_permissions(permissions: &Permissions) -> Value {
    let origins = ResourceClass::ALL.map(|class| (class.as_str(), permissions.origins(class).collect::<Value>()));
    json!({ "isCompatibilityMode": permissions.is_compatibility_mode, "origins": Value::from_iter(origins) })
}

impl GrantRequest {
    /// Has the console offer a grant for `origin`. A frontend's is in the card's name, or else in the first file's.
    pub async fn request(&self, origin: &str, grants: &Grants, cast: &LoadedCast) -> ApiResult<()> {
        let home = match &self.script {
            Some(key) => find_script(cast, key).map(|(owner, script)| cast.home_of(owner, &script.id))?,
            None => cast.files().iter().find(|file| file.kind != Kind::Book).map(|file| (file, "")),
        };
        let (file, script) = home.ok_or_else(|| ApiError::not_found("nothing in this story can hold a grant"))?;
        Ok(grants.request(file, script, self.class, origin).await?)
    }

    /// Has the console offer a grant for the origin that an approved address redirects to. Returns that origin.
    pub async fn request_redirect(&self, url: &str, grants: &Grants, cast: &LoadedCast) -> ApiResult<Option<String>> {
        let permissions = match &self.script {
            Some(key) => {
                let (owner, script) = find_script(cast, key)?;
                script_permissions(grants, cast, owner, script).await?
            }
            None => frontend_permissions(grants, cast).await?,
        };
        let origin = grants.unapproved_redirect(url, self.class, &permissions).await;
        if let Some(origin) = &origin {
            self.request(origin, grants, cast).await?;
        }
        Ok(origin)
    }
}
