//! Running the player's moves and commands, and what the page is told of an action.

use std::sync::Arc;

use serde::Serialize;
use tokio::sync::oneshot;
use utoipa::ToSchema;

use crate::content::Object;
use crate::http::{ApiError, ApiResult, App, RequestRecord};
use crate::live::{Branch, OpenSession};
use crate::play::{StageCommandEnd, StageMove};
use crate::reply::prose_html;
use crate::session::{Command, Notice};
use crate::words::{Language, phrase};

/// What an action has come to. Apart from `notices`, each member is only for the actions that it names.
#[derive(Default, Serialize, ToSchema)]
pub struct ActionResult {
    /// What the player should know of how it went, each as sanitised HTML.
    pub notices: Vec<String>,
    /// For `command`: its answer, as sanitised HTML.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub html: Option<String>,
    /// For `command`: a line for the input box.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub suggestion: Option<String>,
    /// For `evalTemplate` and `generate`: what was written.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub text: Option<String>,
    /// For `parseMessage`: the variables after the updates.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub variables: Option<Object>,
    /// For `models`: their names.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub models: Option<Vec<String>>,
    /// For `redirected`: the origin that now waits for approval, if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub origin: Option<String>,
}

impl ActionResult {
    /// Returns the result of an action that has only these notices to tell.
    pub async fn of_notices(notices: &[Notice], session: &OpenSession, accepted: Language) -> ApiResult<Self> {
        if notices.is_empty() {
            return Ok(Self::default());
        }
        let language = Branch::at_head(session).await?.language(accepted);
        Ok(Self {
            notices: notices.iter().map(|notice| prose_html(&notice.words(language))).collect(),
            ..Self::default()
        })
    }

    /// Returns the result of an action that has written a text for a script.
    pub fn of_text(text: String) -> Self {
        Self { text: Some(text), ..Self::default() }
    }
}

/// Makes a move. Hanging up stops its reply, just as it does for a chat client.
pub async fn make_move(
    app: &Arc<App>,
    session: &OpenSession,
    chosen: StageMove,
    language: Language,
) -> ApiResult<ActionResult> {
    let played = session.clone();
    let (tell, told) = oneshot::channel();
    let events = app.play(RequestRecord::begin(app), language, async move |app, sink| {
        app.dispatcher.play_on_stage(&played, chosen, &sink).await?;
        _ = tell.send(sink.take_notices());
        Ok(())
    });
    // The page reads the reply from the story.
    events.text().await?;
    let notices = told.await.map_err(|_| ApiError::crashed())?;
    ActionResult::of_notices(&notices, session, language).await
}

/// Runs a line that begins with `/rp`.
pub async fn run_command(
    app: &Arc<App>,
    session: &OpenSession,
    line: &str,
    language: Language,
) -> ApiResult<ActionResult> {
    let command = Command::parse(line).ok_or_else(|| ApiError::bad_request(phrase!("stage-not-a-command")))?;
    let is_suggestion = matches!(command, Command::Model(_)) && !command.asks_for_reply();
    let played = session.clone();
    let (tell, told) = oneshot::channel();
    let events = app.play(RequestRecord::begin(app), language, async move |app, sink| {
        let end = app.dispatcher.command_on_stage(&played, command, &sink).await?;
        _ = tell.send((end, sink.take_notices()));
        Ok(())
    });
    let text = events.text().await?;
    let (end, notices) = told.await.map_err(|_| ApiError::crashed())?;
    Ok(match end {
        StageCommandEnd::Replied => ActionResult::of_notices(&notices, session, language).await?,
        StageCommandEnd::Answered if is_suggestion => {
            ActionResult { suggestion: Some(text), ..ActionResult::default() }
        }
        StageCommandEnd::Answered => ActionResult { html: Some(prose_html(&text)), ..ActionResult::default() },
    })
}
