//! Writing a request to a provider.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::parts::write_call;
use crate::chat::{Attachment, ContentHash, Options, PromptMessage, SessionId, surrogates};
use crate::content::{Object, Role};
use crate::wire::body::{OutgoingPrompt, ends_in_prefill};
use crate::wire::marks::MarkPlan;
use crate::wire::settings::BodySettings;
use crate::wire::{BodyDraft, CacheMarkKind, Messages, ModelTraits, Prefill, RequestBody, anthropic};

const PATH: &str = "chat/completions";
/// Where DeepSeek takes a prefill.
const BETA_PATH: &str = "/beta/chat/completions";

/// The member of a request that carries the prompt.
#[derive(Serialize, Deserialize)]
struct WirePrompt<M> {
    messages: M,
}

#[derive(Default, Serialize)]
struct WireMessage<'a> {
    role: Role,
    content: Option<Content<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tool_calls: Vec<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tool_call_id: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'a str>,
    /// The reasoning, which DeepSeek wants back from every turn that made a call.
    #[serde(skip_serializing_if = "str::is_empty")]
    reasoning_content: &'a str,
    #[serde(flatten)]
    provider_data: Object,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Content<'a> {
    Text(Cow<'a, str>),
    Parts(Vec<Part<'a>>),
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Part<'a> {
    Text {
        text: Cow<'a, str>,
        #[serde(flatten)]
        mark: Option<&'a Value>,
    },
    ImageUrl {
        image_url: Picture<'a>,
    },
    #[serde(untagged)]
    Other(&'a Object),
}

#[derive(Serialize)]
struct Picture<'a> {
    url: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    detail: Option<&'a str>,
}

/// Writes the request for a reply. Every option is passed on, and so are messages that the proxy has not changed.
pub fn write_request(mut draft: BodyDraft, messages: &Messages) -> RequestBody {
    let outgoing = draft.prepare(messages);
    let headers = match *messages {
        Messages::Roleplay { session, .. } => ask_for_caching(&mut draft, session),
        Messages::Plain { .. } => Vec::new(),
    };
    let settings = settings(std::mem::take(&mut draft.options), draft.model);
    let is_beta = draft.traits.prefill == Prefill::Prefix && ends_in_prefill(&outgoing.prompt);
    let path = if is_beta { BETA_PATH } else { PATH };

    if !draft.traits.wants_bare_messages
        && let Some(Ok(as_sent)) = outgoing.as_sent.map(str::from_utf8)
        && let Ok(prompt) = serde_json::from_str::<WirePrompt<&RawValue>>(&surrogates::mend(as_sent))
    {
        return draft.finish(path.into(), prompt, settings);
    }
    let mut messages = wire_messages(&outgoing, draft.traits);
    if ends_in_prefill(&outgoing.prompt)
        && let Some(last) = messages.last_mut()
    {
        mark_prefill(last, draft.traits.prefill);
    }
    RequestBody { headers, ..draft.finish(path.into(), WirePrompt { messages }, settings) }
}

fn settings(options: Options, model: &str) -> BodySettings {
    let limit_path = options.limit_field.as_str();
    let limit = options.reply_limit.map(|tokens| (limit_path.to_owned(), tokens.get().into()));
    let (typed, raw) = options.into_fields();
    let members = [("model".to_owned(), model.into())].into_iter().chain(limit).chain(typed).collect();
    BodySettings { members, raw, limit_path }
}

/// Sets the fields that lead a story's turns to one cache, and returns the headers that do so.
fn ask_for_caching(
    BodyDraft { options, traits, .. }: &mut BodyDraft,
    session: SessionId,
) -> Vec<(&'static str, String)> {
    let key = || ContentHash::of(&session.0.to_le_bytes()).0[..32].to_owned();
    if let Some(field) = traits.cache_key.filter(|field| !options.has(field)) {
        options.set(field, key());
    }
    if traits.marks == Some(CacheMarkKind::Openai) && !options.has("prompt_cache_options") {
        options.set("prompt_cache_options", json!({ "mode": "explicit" }));
    }
    Vec::from_iter(traits.cache_header.map(|name| (name, key())))
}

/// Makes the last message one that the model goes on from.
fn mark_prefill(last: &mut WireMessage, prefill: Prefill) {
    match prefill {
        Prefill::Plain | Prefill::Refused => {}
        Prefill::Partial => _ = last.provider_data.insert("partial".into(), true.into()),
        Prefill::Prefix => _ = last.provider_data.insert("prefix".into(), true.into()),
        Prefill::Trimmed => {
            if let Some(text) = last.content.as_mut().and_then(Content::text_mut) {
                *text = text.trim_end().to_owned().into();
            }
        }
    }
}

impl<'a> Content<'a> {
    fn text_mut(&mut self) -> Option<&mut Cow<'a, str>> {
        match self {
            Self::Text(text) => Some(text),
            Self::Parts(parts) => match parts.first_mut()? {
                Part::Text { text, .. } => Some(text),
                _ => None,
            },
        }
    }
}

fn wire_messages<'a>(outgoing: &'a OutgoingPrompt, traits: ModelTraits) -> Vec<WireMessage<'a>> {
    let messages = &outgoing.prompt.messages;
    let last_user = messages.iter().rposition(|message| message.role == Role::User).unwrap_or(0);
    let mut written = Vec::with_capacity(messages.len());
    for (index, message) in messages.iter().enumerate() {
        let content = content_of(message, index, &outgoing.marks);
        let mut wire = WireMessage { role: message.role, content, ..WireMessage::default() };
        if !traits.wants_bare_messages {
            wire.name = message.name.as_deref();
        }
        if let Some(extras) = &message.extras {
            wire.tool_calls = extras.calls.iter().map(write_call).collect();
            wire.tool_call_id = extras.answers.as_deref();
            if !traits.wants_bare_messages {
                wire.name = wire.name.or(extras.name.as_deref());
                wire.reasoning_content = &extras.reasoning;
                wire.provider_data.clone_from(&extras.provider_data.0);
                wire.provider_data.shift_remove(anthropic::SIGNED_THINKING);
                // Signed thinking is tied to the prompt it was made under, and a finished call chain's tail is gone.
                if index < last_user {
                    wire.provider_data.shift_remove("reasoning_details");
                }
            }
        }
        written.push(wire);
    }
    written
}

/// Returns a message's `content`, or `None` for an assistant's that has none.
fn content_of<'a>(message: &'a PromptMessage, index: usize, marks: &'a MarkPlan) -> Option<Content<'a>> {
    let attachments = message.extras.as_ref().map_or(&[][..], |extras| &extras.attachments);
    let text = message.text();
    if !marks.has_mark_in(index) && attachments.is_empty() {
        return if text.is_empty() && message.role == Role::Assistant { None } else { Some(Content::Text(text)) };
    }
    let blocks = marks.blocks(index, &text).into_iter().filter(|(text, _)| !text.is_empty());
    let mut parts: Vec<_> = blocks.map(|(text, mark)| Part::Text { text: text.to_owned().into(), mark }).collect();
    parts.extend(attachments.iter().map(|attachment| match attachment {
        Attachment::Picture { url, detail } => Part::ImageUrl { image_url: Picture { url, detail: detail.as_deref() } },
        Attachment::Other(part) => Part::Other(&part.0),
    }));
    Some(Content::Parts(parts))
}
