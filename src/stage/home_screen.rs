//! What a phone needs to keep a stage on its home screen.

use axum::Json;
use axum::extract::Path;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use serde::Serialize;

use super::links::{LinkPath, StageHead};
use crate::content::Kind;
use crate::http::{ApiResult, Part, image};
use crate::library::Pictures;

const ICON_PIXELS: u32 = 512;
/// The page's own, while it is dark.
const BACKGROUND: &str = "#141219";

/// A web app manifest. Its addresses are relative to its own, so they hold behind any `public_url`.
#[derive(Serialize)]
struct Manifest {
    name: String,
    start_url: String,
    scope: String,
    display: &'static str,
    background_color: &'static str,
    icons: [Icon; 1],
}

#[derive(Serialize)]
struct Icon {
    src: &'static str,
    sizes: String,
    #[serde(rename = "type")]
    kind: &'static str,
}

/// Returns the manifest that makes each story an app of its own.
pub async fn manifest(StageHead(branch): StageHead, Path(LinkPath { token }): Path<LinkPath>) -> impl IntoResponse {
    let page = format!("../{token}");
    let manifest = Manifest {
        name: branch.cast.game().vocabulary.group.clone(),
        start_url: page.clone(),
        scope: page,
        display: "standalone",
        background_color: BACKGROUND,
        icons: [Icon { src: "icon", sizes: format!("{ICON_PIXELS}x{ICON_PIXELS}"), kind: "image/png" }],
    };
    ([(CONTENT_TYPE, "application/manifest+json")], Json(manifest))
}

/// Returns the story's icon, which is made of its first card's portrait.
pub async fn icon(StageHead(branch): StageHead, Part(pictures): Part<Pictures>) -> ApiResult {
    image(pictures.icon(branch.cast.file_of_kind(Kind::Card), ICON_PIXELS).await?)
}
