//! What the stage page may do to its Session. Whether a frame may ask for it is the page's to decide.

use std::sync::Arc;

use axum::Json;
use axum::body::Body;
use axum::extract::{Path, State};
use serde::Deserialize;
use serde_json::{Value, json};

use super::amendments::{Author, BY_STAGE, Patch, edit_cast, hide, rewrite, unhide, write_variables};
use super::generate;
use super::grants::GrantRequest;
use super::scripts::{StorageWrite, write_storage};
use crate::chat::{Message, NodeId, Scope};
use crate::content::{CastEdit, Object, Role};
use crate::http::{ApiError, ApiResult, App, RequestRecord, Shared, read_json};
use crate::live::{Branch, OpenSession};
use crate::play::{ScriptPrompt, StageMove};
use crate::reply::prose_html;
use crate::session::Command;
use crate::state::apply_text;
use crate::words::Language;

/// The body of a request: `{NAME: {…}}`. `docs/stage.md` says what each does.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Action {
    Say {
        role: Role,
        text: String,
    },
    Trigger {},
    GoOn {},
    Regenerate {},
    Continue {},
    Swipe {
        node: NodeId,
    },
    TakeBack {
        node: NodeId,
    },
    ChooseGreeting {
        index: usize,
    },
    Command {
        text: String,
    },
    Variables {
        scope: Scope,
        node: Option<NodeId>,
        #[serde(flatten)]
        patch: Patch,
    },
    Rewrite {
        node: NodeId,
        text: Option<Arc<str>>,
        #[serde(default)]
        by: Author,
    },
    Hide {
        node: NodeId,
    },
    Unhide {
        node: NodeId,
    },
    Edit(CastEdit),
    ParseMessage {
        text: String,
        variables: Object,
    },
    EvalTemplate {
        text: String,
        #[serde(default)]
        data: Object,
    },
    Generate(Box<ScriptPrompt>),
    Models {},
    Blocked {
        #[serde(flatten)]
        wish: GrantRequest,
        origin: String,
    },
    Redirected {
        #[serde(flatten)]
        wish: GrantRequest,
        url: String,
    },
    Store(StorageWrite),
}

/// Carries out one action, and answers with its result. For a move, that is the text that a chat client would get.
pub async fn act(
    State(app): Shared,
    Path(token): Path<String>,
    language: Language,
    body: Body,
) -> ApiResult<Json<Value>> {
    let session = app.sessions.by_stage_token(&token).await?;
    let action = read_json(body).await?;
    Ok(Json(perform(&app, &session, action, language).await?))
}

async fn perform(app: &Arc<App>, session: &OpenSession, action: Action, language: Language) -> ApiResult<Value> {
    let sessions = &app.sessions;
    let grants = &app.grants;
    let play = async |chosen| make_move(app, session, chosen, language).await.map(Value::from);
    let cast = async || Branch::at_head(session).await.map(|branch| branch.cast);
    let nothing = |()| Value::from("");
    match action {
        Action::Say { role: Role::Tool, .. } => {
            Err(ApiError::bad_request("a tool's result cannot come from the stage"))
        }
        Action::Say { role, text } => play(StageMove::Say(Message::new(role, text))).await,
        Action::Trigger {} => play(StageMove::Answer).await,
        Action::GoOn {} => play(StageMove::GoOn).await,
        Action::Regenerate {} => play(StageMove::Regenerate).await,
        Action::Continue {} => play(StageMove::Continue).await,
        Action::Swipe { node } => play(StageMove::Swipe(node)).await,
        Action::TakeBack { node } => play(StageMove::TakeBack(node)).await,
        Action::ChooseGreeting { index } => play(StageMove::ChooseGreeting(index)).await,
        Action::Command { text } => command(app, session, &text, language).await,
        Action::Variables { scope, node, patch } => {
            write_variables(sessions, session, scope, node, &patch).await.map(nothing)
        }
        Action::Rewrite { node, text, by } => {
            rewrite(sessions, session, node, text, by, language).await.map(Value::from)
        }
        Action::Hide { node } => hide(sessions, session, node).await.map(nothing),
        Action::Unhide { node } => unhide(sessions, session, node).await.map(nothing),
        Action::Edit(edit) => edit_cast(sessions, session, edit).await.map(nothing),
        Action::ParseMessage { text, variables } => {
            Ok(app.engine.compute(|| apply_text(&text, variables)).await.into())
        }
        Action::EvalTemplate { text, data } => {
            let editor = sessions.edit(session.id, None).await?;
            Ok(editor.evaluate(BY_STAGE, &text, &data, &app.engine).await?.into())
        }
        Action::Generate(prompt) => {
            generate::start(app, session.clone(), *prompt, language).text().await.map(Value::from)
        }
        Action::Models {} => Ok(app.dispatcher.stage_route(session).await?.models().await?.into()),
        Action::Blocked { wish, origin } => wish.request(&origin, grants, &*cast().await?).await.map(nothing),
        Action::Redirected { wish, url } => wish.request_redirect(&url, grants, &*cast().await?).await.map(Value::from),
        Action::Store(write) => write_storage(&app.store, session, &*cast().await?, &write).await.map(nothing),
    }
}

/// Makes a move and returns its text. Hanging up stops its reply, just as it does for a chat client.
async fn make_move(app: &Arc<App>, session: &OpenSession, chosen: StageMove, language: Language) -> ApiResult<String> {
    let session = session.clone();
    app.play(RequestRecord::begin(app), language, async move |app, sink| {
        app.dispatcher.play_on_stage(&session, chosen, &sink).await
    })
    .text()
    .await
}

/// Returns the answer as one of `reply` (it is part of the story), `suggestion` (a line for the input box) and `html`.
async fn command(app: &Arc<App>, session: &OpenSession, line: &str, language: Language) -> ApiResult<Value> {
    let command = Command::parse(line).ok_or_else(|| ApiError::bad_request("a command begins with /rp"))?;
    let is_reply = command.asks_for_reply();
    let is_from_model = matches!(command, Command::Model(_));
    let session = session.clone();
    let run = async move |app: Arc<App>, sink: Arc<_>| app.dispatcher.command_on_stage(&session, command, &sink).await;
    let text = app.play(RequestRecord::begin(app), language, run).text().await?;
    Ok(match (is_reply, is_from_model) {
        (true, _) => json!({ "reply": text }),
        (false, true) => json!({ "suggestion": text }),
        (false, false) => json!({ "html": prose_html(&text) }),
    })
}
