//! Trying a file, a document or a rule before it is saved. Nothing is stored, and no model is called.

use std::sync::Arc;

use axum::body::Body;
use axum::extract::State;
use axum::{Extension, Json};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::findings::{ItemFinding, ItemReport};
use super::receiving::Uploads;
use crate::admin::sessions::{
    InspectedEntry, InspectedMessage, InspectedProblem, describe_lore, describe_problems, describe_prompt,
};
use crate::admin::{OwnerLibrary, Query};
use crate::ambient;
use crate::cast::TrialCast;
use crate::content::{Kind, Object};
use crate::http::frames::EmbeddedMessage;
use crate::http::{ApiResult, Part, Routes, Shared, read_json};
use crate::import::{MAX_FILE_BYTES, read_rule};
use crate::live::{Engine, StageLinks};
use crate::play::SampleTurn;
use crate::text::{Scene, try_rule};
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
    OwnerLibrary(library): OwnerLibrary,
    language: Language,
    Query(CheckQuery { filename }): Query<CheckQuery>,
    body: Body,
) -> ApiResult<Json<FileCheck>> {
    let file = uploads.receive_file(body, MAX_FILE_BYTES).await?;
    let item = library.check(&file.bytes, &filename.unwrap_or_default()).await?;
    let report = ItemReport::of(&library.links_of(&[&item]).await?.report_of(&item), language);
    Ok(Json(FileCheck { kind: item.summary.kind, name: item.summary.name, report }))
}

/// A document to try, and a turn to try it with.
#[derive(Deserialize, ToSchema)]
struct DocumentTrial {
    #[schema(value_type = Value)]
    document: Box<RawValue>,
    /// The item that the document is to replace. Without it, the document is added to the defaults.
    item: Option<String>,
    /// What the player says after the greeting.
    #[serde(default)]
    line: String,
    /// The game's state before that line, in place of the initial one. It passes through the card's schema.
    #[schema(value_type = Option<HashMap<String, Value>>)]
    state: Option<Object>,
    /// What the model might answer, with its update.
    #[serde(default)]
    reply: String,
}

/// What a document leads to.
#[derive(Serialize, ToSchema)]
struct TrialResult {
    findings: Vec<ItemFinding>,
    prompt: Vec<InspectedMessage>,
    lore: Vec<InspectedEntry>,
    problems: Vec<InspectedProblem>,
    /// The game's state before the line. Null if the card has none.
    #[schema(required, value_type = Option<HashMap<String, Value>>)]
    state_before: Option<Value>,
    /// The game's state after the reply or, without one, after the line.
    #[schema(required, value_type = Option<HashMap<String, Value>>)]
    state: Option<Value>,
    /// Why each part of the reply's update that was not applied was not.
    refusals: Vec<String>,
    /// The card's panels for the reply or, without one, for the greeting. Null if it has none there.
    #[schema(required)]
    panel: Option<TrialPanel>,
}

/// A card's panels, and the page that shows them once it is posted the `message`.
#[derive(Serialize, ToSchema)]
struct TrialPanel {
    url: String,
    message: EmbeddedMessage,
}

/// Plays a first turn under a profile that uses `item`, with `document` in that item's place.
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
    links: StageLinks,
    body: Body,
) -> ApiResult<Json<TrialResult>> {
    let DocumentTrial { document, item, line, state, reply } = read_json(body).await?;
    let _slot = uploads.wait_for_memory().await?;
    let TrialCast { cast, report, granted_files } =
        app.casts.trial(&library, document.get().as_bytes(), item.as_deref()).await?;
    let permissions = app.grants.frontend_permissions(&granted_files).await?;
    let sample = SampleTurn { state, line: &line, reply: &reply };
    let turn = app.engine.pass(&cast, |sandbox| sample.play(&cast, sandbox)).await?;
    let scene = Scene::between_turns(&turn.shown_history, ambient::moment());
    let draw = || EmbeddedMessage::of_last(&cast, scene, &turn.shown_state, None, permissions);
    let message = app.engine.compute(draw).await;
    Ok(Json(TrialResult {
        findings: report.findings.iter().map(|finding| ItemFinding::of(finding, language)).collect(),
        prompt: describe_prompt(&turn.assembly.prompt),
        lore: describe_lore(&turn.assembly, &cast, language),
        problems: describe_problems(&turn.problems, language),
        state_before: turn.before.variables.stat_data().cloned(),
        state: turn.after.variables.stat_data().cloned(),
        refusals: turn.refusals.iter().map(|refusal| language.say(refusal)).collect(),
        panel: message.filter(EmbeddedMessage::has_panel).map(|message| TrialPanel { url: links.trial(), message }),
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
