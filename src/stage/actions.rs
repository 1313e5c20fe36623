//! What the stage page may do to its Session. Whether a frame may ask for it is the page's to decide.

use std::sync::Arc;

use axum::Json;
use axum::body::Body;
use axum::extract::{Path, State};
use serde::Deserialize;
use serde_json::value::to_raw_value;
use serde_json::{Value, json};
use tokio::sync::oneshot;

use super::{newest, scripts};
use crate::chat::{NodeId, Scope, apply_changes, diff};
use crate::content::{Edit, Kind, Object, Role};
use crate::http::{ApiError, ApiResult, App, Shared, read_json};
use crate::library::Class;
use crate::session::{Branch, ReplyEvent, ReplySink};
use crate::state::apply_text;
use crate::text::Template;

const MAX_STORAGE_BYTES: usize = 4 << 20;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Action {
    Say {
        role: Role,
        text: String,
    },
    Trigger {},
    ChooseGreeting {
        index: usize,
    },
    /// Only the difference is applied, so a write that two pages both make counts once.
    Variables {
        scope: Scope,
        node: Option<NodeId>,
        before: Value,
        after: Value,
    },
    Rewrite {
        node: NodeId,
        text: Option<Arc<str>>,
    },
    Edit(Edit),
    ParseMessage {
        text: String,
        variables: Object,
    },
    Generate(Generate),
    Models {},
    Blocked {
        script: Option<String>,
        class: Class,
        origin: String,
    },
    /// `shared` is the settings of all the scripts with this one's owner.
    Store {
        script: String,
        shared: bool,
        before: Value,
        after: Value,
    },
}

#[derive(Deserialize)]
struct Generate {
    input: Option<String>,
    history: Option<usize>,
    messages: Option<Vec<RawMessage>>,
}

#[derive(Deserialize)]
struct RawMessage {
    role: Role,
    content: String,
    #[serde(default)]
    has_macros: bool,
}

pub async fn act(State(app): Shared, Path(token): Path<String>, body: Body) -> ApiResult<Json<Value>> {
    let action: Action = read_json(body).await?;
    let ((listener, mut events), (done, outcome)) = (ReplySink::channel(), oneshot::channel());
    app.spawn(async move |app| drop(done.send(perform(&app, &token, action, listener).await)));
    // Hanging up drops `events`, which stops a reply just as it does for a chat client.
    let mut text = String::new();
    while let Some(event) = events.recv().await {
        if let ReplyEvent::Delta(chunk) = *event {
            text.push_str(&chunk.text);
        }
    }
    let result = outcome.await.map_err(|_| ApiError::crashed())??;
    Ok(Json(result.unwrap_or_else(|| text.into())))
}

/// None stands for the text that went to `listener`.
async fn perform(app: &App, token: &str, action: Action, listener: ReplySink) -> ApiResult<Option<Value>> {
    let mut branch = newest(app, token).await?;
    match action {
        Action::Say { role: Role::Tool, .. } => {
            return Err(ApiError::bad_request("a tool's result cannot come from the stage"));
        }
        Action::Say { role, text } => branch.add_unseen(role, &text).await?,
        Action::Trigger {} => branch.trigger(&listener).await?,
        Action::ChooseGreeting { index } => branch.choose_greeting(index).await?,
        Action::Edit(edit) => branch.edit("stage", vec![edit]).await?,
        Action::Generate(request) => generate(&mut branch, request, &listener).await?,
        Action::Models {} => return Ok(Some(branch.models().await?.into())),
        Action::ParseMessage { text, variables } => {
            return Ok(Some(tokio::task::block_in_place(|| apply_text(&text, variables)).into()));
        }
        Action::Rewrite { node, text } => {
            branch
                .amend("stage", |state| {
                    Arc::make_mut(&mut state.memory).rewrites.insert(node, text);
                    Ok(())
                })
                .await?
        }
        Action::Variables { scope, node, before, after } => {
            if let Some(node) = node {
                branch = Branch::at(&app.sessions, &branch.session, node).await?;
            }
            branch
                .amend("stage", |state| {
                    patch(state.variables.edit(scope), &before, &after);
                    Ok(())
                })
                .await?;
        }
        Action::Blocked { script, class, origin } => {
            request_grant(app, &branch, script.as_deref(), class, &origin).await?
        }
        Action::Store { script, shared, before, after } => {
            let (owner, script) = scripts::find(&branch.cast, &script)?;
            let namespace = scripts::namespace(&branch, owner, Some(script).filter(|_| !shared));
            let fits = |stored: &mut Object| {
                patch(stored, &before, &after);
                json!(stored).to_string().len() <= MAX_STORAGE_BYTES
            };
            let too_large =
                || ApiError::too_large(format!("a script's storage is limited to {} MiB", MAX_STORAGE_BYTES >> 20));
            app.sessions.store.change_script_storage(&namespace, fits).await?.then_some(()).ok_or_else(too_large)?;
        }
    }
    Ok(None)
}

/// Makes in `target` the changes that lead from `before` to `after`.
fn patch(target: &mut Object, before: &Value, after: &Value) {
    let mut value = Value::Object(target.clone());
    apply_changes(&mut value, &diff(before, after));
    if let Value::Object(patched) = value {
        *target = patched;
    }
}

async fn generate(
    branch: &mut Branch<'_>,
    Generate { input, history, messages }: Generate,
    listener: &ReplySink,
) -> ApiResult<()> {
    let expand = |RawMessage { role, content, has_macros }| {
        let expanded = has_macros
            .then(|| branch.with_expander(&branch.state, |expander| expander.expand(&Template::parse(&content)).ok()))
            .flatten();
        let content = expanded.map_or(content, |expansion| expansion.text().to_string());
        (!content.is_empty()).then(|| json!({ "role": role, "content": content }))
    };
    let messages =
        messages.and_then(|messages| to_raw_value(&messages.into_iter().filter_map(expand).collect::<Value>()).ok());
    Ok(branch
        .generate(input.as_deref().filter(|input| !input.is_empty()), history, messages.as_deref(), listener)
        .await?)
}

/// What a frontend wants is asked for in the card's name, or else in that of the first file.
async fn request_grant(
    app: &App,
    branch: &Branch<'_>,
    script: Option<&str>,
    class: Class,
    origin: &str,
) -> ApiResult<()> {
    let cast = &branch.cast;
    let home = match script {
        Some(key) => scripts::find(cast, key).map(|(owner, script)| cast.home_of(owner, &script.id))?,
        None => cast.files().iter().find(|file| file.kind != Kind::Book).map(|file| (file, "")),
    };
    let (file, script) = home.ok_or_else(|| ApiError::not_found("nothing in this story can hold a grant"))?;
    Ok(app.sessions.library.request_grant(file, script, class, origin).await?)
}
