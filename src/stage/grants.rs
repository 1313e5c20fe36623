//! What a Session's frames may load, and asking the admin for what they were refused.

use serde::Deserialize;
use utoipa::ToSchema;

use super::find_script;
use crate::cast::{Grants, LoadedCast, Permissions, ResourceClass};
use crate::content::{Kind, Owner, Script};
use crate::http::{ApiError, ApiResult};
use crate::words::phrase;

/// Who wants to load which class of file.
#[derive(Deserialize, ToSchema)]
#[schema(as = FrameWish)]
pub struct GrantRequest {
    /// A script's key. None stands for the frontends.
    script: Option<String>,
    class: ResourceClass,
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

impl GrantRequest {
    /// Has the console offer a grant for `origin`. A frontend's is in the card's name, or else in the first file's.
    pub async fn request(&self, origin: &str, grants: &Grants, cast: &LoadedCast) -> ApiResult<()> {
        let home = match &self.script {
            Some(key) => find_script(cast, key).map(|(owner, script)| cast.home_of(owner, &script.id))?,
            None => cast.files().iter().find(|file| file.kind != Kind::Book).map(|file| (file, "")),
        };
        let (file, script) = home.ok_or_else(|| ApiError::not_found(phrase!("stage-nothing-holds-grants")))?;
        Ok(grants.request(file, script, self.class, origin).await?)
    }

    /// Has the console offer a grant for the origin that an approved address redirects to. Returns that origin.
    pub async fn request_redirect(&self, url: &str, grants: &Grants, cast: &LoadedCast) -> ApiResult<Option<String>> {
        let permissions = match &self.script {
            Some(key) => {
                let (owner, script) = find_script(cast, key)?;
                script_permissions(grants, cast, owner, script).await?
            }
            None => grants.frontend_permissions(cast.files()).await?,
        };
        let origin = grants.fetcher.unapproved_redirect(url, self.class, &permissions).await;
        if let Some(origin) = &origin {
            self.request(origin, grants, cast).await?;
        }
        Ok(origin)
    }
}
