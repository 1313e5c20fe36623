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
use crate::turn::Audience;
use crate::words::{Language, phrase};

/// What an action has come to. Apart from `notices`, each member is only for the actions that it names.
#[derive(Default, Clone, Serialize, ToSchema)]
pub struct ActionResult {
    /// What the player should know of how it went, each as sanitised HTML.
    pub notices: Vec<String>,
    /// For a move or a command: true if Stop has ended it, perhaps before it began.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub stopped: Option<bool>,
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

    /// Returns the size of what a move or a command has to tell.
    pub fn text_bytes(&self) -> usize {
        self.notices.iter().chain(&self.html).chain(&self.suggestion).map(String::len).sum()
    }
}

/// Makes a move. Dropping the future stops its reply.
pub async fn make_move(
    app: Arc<App>,
    session: OpenSession,
    chosen: StageMove,
    audience: Audience,
) -> ApiResult<ActionResult> {
    let language = audience.language;
    let played = session.clone();
    let (tell, told) = oneshot::channel();
    let events = app.play(RequestRecord::begin(&app), audience, async move |app, sink| {
        app.dispatcher.play_on_stage(&played, chosen, &sink).await?;
        _ = tell.send(sink.take_notices());
        Ok(())
    });
    // The page reads the reply from the story.
    events.text().await?;
    let notices = told.await.map_err(|_| ApiError::crashed())?;
    ActionResult::of_notices(&notices, &session, language).await
}

/// Runs a line that begins with `/rp`. Dropping the future stops any reply to it.
pub async fn run_command(
    app: Arc<App>,
    session: OpenSession,
    line: String,
    audience: Audience,
) -> ApiResult<ActionResult> {
    let language = audience.language;
    let command = Command::parse(&line).ok_or_else(|| ApiError::bad_request(phrase!("stage-not-a-command")))?;
    let is_suggestion = matches!(command, Command::Model(_)) && !command.asks_for_reply();
    let played = session.clone();
    let (tell, told) = oneshot::channel();
    let events = app.play(RequestRecord::begin(&app), audience, async move |app, sink| {
        let end = app.dispatcher.command_on_stage(&played, command, &sink).await?;
        _ = tell.send((end, sink.take_notices()));
        Ok(())
    });
    let text = events.text().await?;
    let (end, notices) = told.await.map_err(|_| ApiError::crashed())?;
    Ok(match end {
        StageCommandEnd::Replied => ActionResult::of_notices(&notices, &session, language).await?,
        StageCommandEnd::Answered if is_suggestion => {
            ActionResult { suggestion: Some(text), ..ActionResult::default() }
        }
        StageCommandEnd::Answered => ActionResult { html: Some(prose_html(&text)), ..ActionResult::default() },
    })
}
