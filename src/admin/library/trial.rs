//! Trying a document or a rule before it is saved.

use std::sync::Arc;

use axum::body::Body;
use axum::extract::State;
use axum::routing::post;
use axum::{Extension, Json};
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::receiving::Uploads;
use crate::admin::OwnerLibrary;
use crate::admin::sessions::describe_prompt;
use crate::cast::first_prompt;
use crate::http::{ApiResult, Part, Routes, Shared, read_json};
use crate::import::read_rule;
use crate::live::Engine;
use crate::text::try_rule;
use crate::turn::TurnError;

/// Returns the routes of an editor's trials.
pub fn router() -> Routes {
    Routes::new().route("/trial", post(document)).route("/trial/rule", post(rule))
}

#[derive(Deserialize)]
struct DocumentTrial {
    document: Box<RawValue>,
    /// The item that the document is to replace.
    item: Option<String>,
    #[serde(default)]
    line: String,
}

#[derive(Deserialize)]
struct RuleTrial {
    rule: Value,
    text: String,
}

async fn document(
    State(app): Shared,
    Extension(uploads): Extension<Arc<Uploads>>,
    OwnerLibrary(library): OwnerLibrary,
    body: Body,
) -> ApiResult<Json<Value>> {
    let DocumentTrial { document, item, line } = read_json(body).await?;
    let _slot = uploads.wait_for_memory().await?;
    let (cast, report) = app.casts.trial(&library, document.get().as_bytes(), item.as_deref()).await?;
    let assembly =
        app.engine.pass(&cast, |sandbox| first_prompt(&cast, sandbox, &line)).await.map_err(TurnError::from)?;
    Ok(Json(json!({
        "findings": report.findings,
        "prompt": describe_prompt(&assembly.prompt),
        "lore": assembly.verdicts.of_every_entry(cast.content()),
        "problems": assembly.problems,
    })))
}

async fn rule(Part(engine): Part<Engine>, body: Body) -> ApiResult<Json<Value>> {
    let RuleTrial { rule, text } = read_json(body).await?;
    let rule = read_rule(&rule)?;
    Ok(Json(match engine.compute(|| try_rule(&rule, &text)).await {
        Ok((output, matches)) => json!({ "output": output, "matches": matches }),
        Err(failure) => json!({ "problem": failure.detail.to_string() }),
    }))
}
