//! What a Session's frames may load, and asking the admin for what they were refused.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::find_script;
use crate::cast::{Grants, LoadedCast, Permissions, ResourceClass};
use crate::content::{Kind, Owner, Script};
use crate::http::{ApiError, ApiResult};
use crate::words::phrase;

/// The grants that the page makes a frame's Content Security Policy from.
#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct FramePolicy {
    /// Any HTTPS origin, and `eval`.
    is_compatibility_mode: bool,
    origins: ApprovedOrigins,
}

/// The origins that are approved for each class of file.
#[derive(Serialize, ToSchema)]
struct ApprovedOrigins {
    script: Vec<String>,
    style: Vec<String>,
    font: Vec<String>,
    image: Vec<String>,
    media: Vec<String>,
    frame: Vec<String>,
    connect: Vec<String>,
}

impl From<Permissions> for FramePolicy {
    fn from(permissions: Permissions) -> Self {
        let approved = |class| permissions.origins(class).map(String::from).collect();
        let origins = ApprovedOrigins {
            script: approved(ResourceClass::Script),
            style: approved(ResourceClass::Style),
            font: approved(ResourceClass::Font),
            image: approved(ResourceClass::Image),
            media: approved(ResourceClass::Media),
            frame: approved(ResourceClass::Frame),
            connect: approved(ResourceClass::Connect),
        };
        Self { is_compatibility_mode: permissions.is_compatibility_mode, origins }
    }
}

/// Who wants to load which class of file.
#[derive(Deserialize, ToSchema)]
#[schema(as = FrameWish)]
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
            None => frontend_permissions(grants, cast).await?,
        };
        let origin = grants.unapproved_redirect(url, self.class, &permissions).await;
        if let Some(origin) = &origin {
            self.request(origin, grants, cast).await?;
        }
        Ok(origin)
    }
}
