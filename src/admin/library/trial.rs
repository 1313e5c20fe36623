//! Trying a file, a document or a rule before it is saved. Nothing is stored, and no model is called.

use std::sync::Arc;

use axum::body::Body;
use axum::extract::State;
use axum::{Extension, Json};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;
use tokio::task::block_in_place;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::findings::{ItemFinding, ItemReport};
use super::receiving::Uploads;
use crate::admin::sessions::{
    InspectedEntry, InspectedMessage, InspectedProblem, describe_lore, describe_problems, describe_prompt,
};
use crate::admin::{OwnerLibrary, Query};
use crate::cast::first_prompt;
use crate::content::Kind;
use crate::http::{ApiResult, Part, Routes, Shared, read_json};
use crate::import::{MAX_FILE_BYTES, read_rule};
use crate::library::check_file;
use crate::live::Engine;
use crate::text::try_rule;
use crate::turn::TurnError;
use crate::words::Language;

/// Returns the routes of an editor's trials.
pub fn router() -> Routes {
    Routes::new().routes(routes!(check)).routes(routes!(document)).routes(routes!(rule))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct CheckQuery {
    /// Names content that has no name of its own.
    filename: Option<String>,
}

/// What an import would say about a file.
#[derive(Serialize, ToSchema)]
struct FileCheck {
    kind: Kind,
    name: String,
    #[serde(flatten)]
    report: ItemReport,
}

/// Checks a file or a document as an import would, and stores nothing.
#[utoipa::path(
    post, path = "/check", tag = "library", params(CheckQuery),
    request_body(content((Value = "application/json"), ("application/octet-stream"))),
    responses((status = OK, body = FileCheck)),
)]
async fn check(
    Extension(uploads): Extension<Arc<Uploads>>,
    language: Language,
    Query(CheckQuery { filename }): Query<CheckQuery>,
    body: Body,
) -> ApiResult<Json<FileCheck>> {
    let file = uploads.receive_file(body, MAX_FILE_BYTES).await?;
    let checked = block_in_place(|| check_file(&file.bytes, &filename.unwrap_or_default()))?;
    Ok(Json(FileCheck { kind: checked.kind, name: checked.name, report: ItemReport::of(&checked.report, language) }))
}

/// A document to try, and a line to try it with.
#[derive(Deserialize, ToSchema)]
struct DocumentTrial {
    #[schema(value_type = Value)]
    document: Box<RawValue>,
    /// The item that the document is to replace. Without it, the document is added to the defaults.
    item: Option<String>,
    /// What the player says after the greeting.
    #[serde(default)]
    line: String,
}

/// The prompt that a document leads to.
#[derive(Serialize, ToSchema)]
struct TrialResult {
    findings: Vec<ItemFinding>,
    prompt: Vec<InspectedMessage>,
    lore: Vec<InspectedEntry>,
    problems: Vec<InspectedProblem>,
}

/// Builds the prompt for a first line, under a profile that uses `item`, with `document` in that item's place.
///
/// It stores nothing and calls no model.
#[utoipa::path(
    post, path = "/trial", tag = "library", request_body = DocumentTrial,
    responses((status = OK, body = TrialResult)),
)]
async fn document(
    State(app): Shared,
    Extension(uploads): Extension<Arc<Uploads>>,
    OwnerLibrary(library): OwnerLibrary,
    language: Language,
    body: Body,
) -> ApiResult<Json<TrialResult>> {
    let DocumentTrial { document, item, line } = read_json(body).await?;
    let _slot = uploads.wait_for_memory().await?;
    let (cast, report) = app.casts.trial(&library, document.get().as_bytes(), item.as_deref()).await?;
    let assembly =
        app.engine.pass(&cast, |sandbox| first_prompt(&cast, sandbox, &line)).await.map_err(TurnError::from)?;
    Ok(Json(TrialResult {
        findings: report.findings.iter().map(|finding| ItemFinding::of(finding, language)).collect(),
        prompt: describe_prompt(&assembly.prompt),
        lore: describe_lore(&assembly, &cast, language),
        problems: describe_problems(&assembly.problems, language),
    }))
}

/// A regex rule, and a text to try it on.
#[derive(Deserialize, ToSchema)]
struct RuleTrial {
    /// As it stands in a regex pack's document.
    rule: Value,
    text: String,
}

/// What a rule makes of a text, or why it cannot run.
#[derive(Serialize, ToSchema)]
#[serde(untagged)]
enum RuleTrialResult {
    Ran { output: String, matches: usize },
    Failed { problem: String },
}

/// Runs one regex rule on a text.
#[utoipa::path(
    post, path = "/trial/rule", tag = "library", request_body = RuleTrial,
    responses((status = OK, body = RuleTrialResult)),
)]
async fn rule(Part(engine): Part<Engine>, language: Language, body: Body) -> ApiResult<Json<RuleTrialResult>> {
    let RuleTrial { rule, text } = read_json(body).await?;
    let rule = read_rule(&rule)?;
    Ok(Json(match engine.compute(|| try_rule(&rule, &text)).await {
        Ok((output, matches)) => RuleTrialResult::Ran { output, matches },
        Err(failure) => RuleTrialResult::Failed { problem: language.say(&failure.detail) },
    }))
}
