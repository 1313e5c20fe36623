//! What the stage page may do to its Session. Whether a frame may ask for it is the page's to decide.

use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::extract::State;
use axum::{Extension, Json};
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};

use super::amendments::{Author, Patch, edit_cast, hide, rewrite, unhide, write_variables};
use super::detached::DetachedMoves;
use super::generate;
use super::grants::GrantRequest;
use super::links::{LinkPath, StageSession};
use super::moves::{ActionResult, make_move, run_command};
use super::scripts::{StorageWrite, write_storage};
use crate::chat::{AmendedBy, Message, NodeId, Scope};
use crate::content::{CastEdit, Object, Role};
use crate::http::{ApiError, ApiResult, App, Query, Shared, read_json};
use crate::live::{Branch, OpenSession, TurnSource};
use crate::play::{ScriptPrompt, StageMove};
use crate::state::apply_text;
use crate::turn::Audience;
use crate::words::phrase;

/// How long Stop waits for a reply to be stored.
const STOP_TIME: Duration = Duration::from_secs(5);

/// One thing to do, as `{NAME: {…}}`.
#[derive(Deserialize, ToSchema)]
#[schema(as = StageAction)]
#[serde(rename_all = "camelCase")]
enum Action {
    /// Adds a message, and asks for no reply.
    Say { role: Role, text: String },
    /// Has the model answer the last message.
    Trigger {},
    /// Has the model go on, with no new line from the player.
    GoOn {},
    /// Has the model write the last reply anew.
    Regenerate {},
    /// Has the speakers of a group's last `round` speak again, from this part on.
    RegenerateFrom { node: NodeId },
    /// Has the model lengthen the last reply.
    Continue {},
    /// Ends the moves that are under way, whichever page made them. What the model has written so far is kept.
    Stop {},
    /// Waits for the move that was sent with this number, and gives its answer once more.
    Rejoin { number: u32 },
    /// Puts another of the last reply's versions in its place.
    Swipe { node: NodeId },
    /// Deletes the last message, and what it did to the state.
    TakeBack { node: NodeId },
    /// Goes on from any message of the Session, such as the end of a stretch on the map.
    GoTo { node: NodeId },
    /// Begins the story again from a greeting, counted from 0.
    ChooseGreeting { index: usize },
    /// Opens a story that has never had a message with the first greeting. Any other stays as it is.
    Greet {},
    /// Runs a line that begins with `/rp`.
    Command { text: String },
    /// Writes variables, at a message or else at the head.
    Variables {
        scope: Scope,
        node: Option<NodeId>,
        #[serde(flatten)]
        patch: Patch,
    },
    /// Gives a message another text or, with none, deletes it.
    Rewrite {
        node: NodeId,
        text: Option<Arc<str>>,
        #[serde(default)]
        by: Author,
    },
    /// Keeps a message from the model.
    Hide { node: NodeId },
    /// Lets the model read a hidden message again.
    Unhide { node: NodeId },
    /// Changes the Session's own copy of a book, its rules or its scripts.
    Edit(CastEdit),
    /// Applies the updates in a text to these variables, and stores nothing.
    ParseMessage { text: String, variables: Object },
    /// Runs an EJS template.
    EvalTemplate {
        text: String,
        #[serde(default)]
        data: Object,
    },
    /// Has the model answer a script's prompt.
    Generate(Box<ScriptPrompt>),
    /// Lists the models of the story's provider.
    Models {},
    /// Has the console offer a grant for an origin.
    Blocked {
        #[serde(flatten)]
        wish: GrantRequest,
        origin: String,
    },
    /// Has the console offer a grant for the origin that an approved address leads to.
    Redirected {
        #[serde(flatten)]
        wish: GrantRequest,
        url: String,
    },
    /// Writes to a script's storage.
    Store(StorageWrite),
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct MoveQuery {
    /// Any number of the page's choosing, by which it can `rejoin` a move or a command.
    number: Option<u32>,
}

/// Carries out one action. A move or a command goes on if the connection drops.
#[utoipa::path(post, path = "/s/{token}/actions", params(LinkPath, MoveQuery), request_body = Action, responses((status = OK, body = ActionResult)))]
pub async fn act(
    State(app): Shared,
    StageSession(session): StageSession,
    Extension(moves): Extension<Arc<DetachedMoves>>,
    Query(MoveQuery { number }): Query<MoveQuery>,
    audience: Audience,
    body: Body,
) -> ApiResult<Json<ActionResult>> {
    let action = read_json(body).await?;
    Ok(Json(perform(&app, &session, &moves, number, action, audience).await?))
}

async fn perform(
    app: &Arc<App>,
    session: &OpenSession,
    moves: &Arc<DetachedMoves>,
    number: Option<u32>,
    action: Action,
    audience: Audience,
) -> ApiResult<ActionResult> {
    let sessions = &app.sessions;
    let grants = &app.grants;
    let language = audience.language;
    let play = async |chosen| {
        let work = make_move(Arc::clone(app), session.clone(), chosen, audience.clone());
        moves.run(app, session, number, work).await
    };
    let cast = async || Branch::at_head(session).await.map(|branch| branch.cast);
    let nothing = |()| ActionResult::default();
    match action {
        Action::Say { role: Role::Tool, .. } => Err(ApiError::bad_request(phrase!("stage-no-tool-results"))),
        Action::Say { role, text } => play(StageMove::Say(Message::new(role, text))).await,
        Action::Trigger {} => play(StageMove::Answer).await,
        Action::GoOn {} => play(StageMove::GoOn).await,
        Action::Regenerate {} => play(StageMove::Regenerate).await,
        Action::RegenerateFrom { node } => play(StageMove::RegenerateFrom(node)).await,
        Action::Continue {} => play(StageMove::Continue).await,
        Action::Swipe { node } => play(StageMove::Swipe(node)).await,
        Action::TakeBack { node } => play(StageMove::TakeBack(node)).await,
        Action::GoTo { node } => play(StageMove::GoTo(node)).await,
        Action::ChooseGreeting { index } => play(StageMove::ChooseGreeting(index)).await,
        Action::Greet {} => play(StageMove::Greet).await,
        Action::Command { text } => {
            moves.run(app, session, number, run_command(Arc::clone(app), session.clone(), text, audience)).await
        }
        Action::Stop {} => {
            sessions.stop_stage_moves(session.id).await?;
            // So that the view which the page loads next has what was written.
            session.presence.wait(|source| source == TurnSource::Stage, STOP_TIME).await;
            Ok(ActionResult::default())
        }
        Action::Rejoin { number } => moves.rejoin(session.id, number).await,
        Action::Variables { scope, node, patch } => {
            write_variables(sessions, session, scope, node, &patch).await.map(nothing)
        }
        Action::Rewrite { node, text, by } => {
            let notices = rewrite(sessions, session, node, text, by).await?;
            ActionResult::of_notices(&notices, session, language).await
        }
        Action::Hide { node } => hide(sessions, session, node).await.map(nothing),
        Action::Unhide { node } => unhide(sessions, session, node).await.map(nothing),
        Action::Edit(edit) => edit_cast(sessions, session, edit).await.map(nothing),
        Action::ParseMessage { text, variables } => {
            let variables = app.engine.compute(|| apply_text(&text, variables)).await;
            Ok(ActionResult { variables: Some(variables), ..ActionResult::default() })
        }
        Action::EvalTemplate { text, data } => {
            let editor = sessions.edit(session.id, None).await?;
            Ok(ActionResult::of_text(editor.evaluate(AmendedBy::Stage, &text, &data, &app.engine).await?))
        }
        Action::Generate(prompt) => {
            generate::start(app, session.clone(), *prompt, audience).text().await.map(ActionResult::of_text)
        }
        Action::Models {} => {
            let models = app.dispatcher.stage_route(session).await?.models().await?;
            Ok(ActionResult { models: Some(models), ..ActionResult::default() })
        }
        Action::Blocked { wish, origin } => wish.request(&origin, grants, &*cast().await?).await.map(nothing),
        Action::Redirected { wish, url } => {
            let origin = wish.request_redirect(&url, grants, &*cast().await?).await?;
            Ok(ActionResult { origin, ..ActionResult::default() })
        }
        Action::Store(write) => write_storage(&app.store, session, &*cast().await?, &write).await.map(nothing),
    }
}
