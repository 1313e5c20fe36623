//! Each Session's last request to a provider, so that the next one is written only from where it differs.

use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use moka::policy::EvictionPolicy;
use moka::sync::Cache;
use parking_lot::Mutex;

use super::ModelTraits;
use super::body_writer::{BodyWriter, ItemEnd};
use super::marks::MarkPlan;
use crate::chat::{Prompt, PromptMessage, SessionId};
use crate::config::Dialect;

const CACHE_BYTES: u64 = 8 << 20;
const CACHE_IDLE: Duration = Duration::from_secs(30 * 60);
/// Roughly, what a kept message takes besides its text.
const MESSAGE_BYTES: usize = 200;

/// Recent requests, by their Sessions. A clone is the same cache.
#[derive(Clone)]
pub struct BodyCache(Cache<SessionId, Arc<Mutex<KeptBody>>>);

/// All that the JSON of a plain message depends on, besides the messages.
#[derive(Default, Clone)]
pub(super) struct BodyForm {
    pub dialect: Dialect,
    pub traits: ModelTraits,
    pub marks: MarkPlan,
}

/// A request, and the plain messages that it begins with.
#[derive(Default)]
struct KeptBody {
    form: BodyForm,
    messages: Vec<PromptMessage>,
    bytes: Bytes,
    ends: Vec<ItemEnd>,
}

impl Default for BodyCache {
    fn default() -> Self {
        let cache = Cache::builder()
            .max_capacity(CACHE_BYTES)
            .weigher(|_, kept: &Arc<Mutex<KeptBody>>| u32::try_from(kept.lock().weight()).unwrap_or(u32::MAX))
            .eviction_policy(EvictionPolicy::lru())
            .time_to_idle(CACHE_IDLE)
            .build();
        Self(cache)
    }
}

impl BodyCache {
    /// Has `write` finish a request for `prompt`, of which as much is already written as the Session's last one allows.
    pub(super) fn write(
        &self,
        session: SessionId,
        prompt: &Prompt,
        form: &BodyForm,
        write: impl FnOnce(&mut BodyWriter),
    ) -> Bytes {
        // The cache lets go of an entry only later, so it is emptied, or its buffer would have to be copied.
        let kept = self.0.get(&session).map(|kept| std::mem::take(&mut *kept.lock())).unwrap_or_default();
        let common = prompt.messages_in_common(&kept.messages).min(form.messages_written_as_in(&kept.form));
        let KeptBody { mut messages, bytes, ends, .. } = kept;
        let mut writer = BodyWriter::resume(bytes, ends, common);
        writer.reserve_for(&prompt.messages[common..]);
        write(&mut writer);
        let (bytes, ends) = writer.finish();

        messages.truncate(common);
        messages.extend(prompt.messages[common..].iter().take_while(|message| message.is_plain()).cloned());
        self.0
            .insert(session, Mutex::new(KeptBody { form: form.clone(), messages, bytes: bytes.clone(), ends }).into());
        bytes
    }

    /// Frees idle memory. The cache does not run on its own.
    pub fn tidy(&self) {
        self.0.run_pending_tasks();
    }
}

impl BodyForm {
    /// How many of a prompt's first messages come out the same in both forms.
    fn messages_written_as_in(&self, other: &Self) -> usize {
        if (self.dialect, self.traits) != (other.dialect, other.traits) {
            return 0;
        }
        self.marks.first_difference(&other.marks).unwrap_or(usize::MAX)
    }
}

impl KeptBody {
    /// The messages keep their texts in memory, which are about as long as the request.
    fn weight(&self) -> usize {
        2 * self.bytes.len() + self.messages.len() * MESSAGE_BYTES
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;

    use super::*;
    use crate::chat::{Attachment, Extras, Message, Options, ToolCall};
    use crate::config::UpstreamConfig;
    use crate::content::{Object, Role};
    use crate::wire::{BodyDraft, Marks, Messages};

    const DIALECTS: &[Dialect] = &[Dialect::Openai, Dialect::Anthropic, Dialect::Gemini];

    fn write(prompt: &Prompt, (dialect, traits): (Dialect, ModelTraits), cache: &BodyCache) -> (Bytes, Vec<String>) {
        let base_url = String::from("http://localhost/v1").try_into().unwrap();
        let mut config = UpstreamConfig::new("main".into(), base_url).unwrap();
        config.dialect = dialect;
        let draft = BodyDraft { config: &config, model: "m", traits, fields: Options::default(), adjustments: vec![] };
        let sampling = &Object::new();
        let body =
            draft.write(&Messages::Roleplay { prompt, session: SessionId(1), sampling, allows_tools: true }, cache);
        (body.bytes, body.adjustments)
    }

    fn any_message() -> impl Strategy<Value = Message> {
        let call = ToolCall { id: "1".into(), ..ToolCall::default() };
        let sound = Attachment::Other(Default::default());
        let others = vec![
            (Role::User, Extras { name: Some("Sam".into()), ..Extras::default() }),
            (Role::User, Extras { attachments: vec![sound], ..Extras::default() }),
            (Role::Assistant, Extras { calls: vec![call], ..Extras::default() }),
            (Role::Tool, Extras { answers: Some("1".into()), ..Extras::default() }),
        ];
        let plain = select(vec![Role::System, Role::User, Role::Assistant]).prop_map(|role| (role, Extras::default()));
        (prop_oneof![6 => plain, 1 => select(others)], r#"[a "{]{0,2}"#).prop_map(|((role, extras), text)| Message {
            role,
            text: text.into(),
            extras: extras.unless_empty(),
        })
    }

    fn any_form() -> impl Strategy<Value = (Dialect, ModelTraits)> {
        let marks = select(vec![None, Some(Marks::Anthropic), Some(Marks::Openai)]);
        let traits = (marks, any::<[bool; 3]>()).prop_map(|(marks, [prefill, system, bare])| ModelTraits {
            marks,
            refuses_prefill: prefill,
            refuses_system_text: system,
            wants_bare_messages: bare,
            ..ModelTraits::default()
        });
        (select(DIALECTS), traits)
    }

    #[test]
    fn a_chat_that_has_grown_is_written_from_where_it_differs() {
        let roles = [Role::User, Role::Assistant].into_iter().cycle();
        let messages: Vec<_> = roles.take(9).map(|role| Message::new(role, "The tide turns.")).collect();
        for dialect in DIALECTS {
            let cache = BodyCache::default();
            write(&Prompt::of_messages(&messages[..7]), (*dialect, ModelTraits::default()), &cache);
            let form = BodyForm { dialect: *dialect, ..BodyForm::default() };
            let mut written = Vec::new();
            cache.write(SessionId(1), &Prompt::of_messages(&messages), &form, |body| {
                body.list("messages", 9, |_, index| {
                    written.push(index);
                    usize::MAX
                });
            });
            assert_eq!(written, if *dialect == Dialect::Openai { &[7, 8][..] } else { &[6, 7, 8] });
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(512))]
        #[test]
        fn it_writes_what_an_empty_cache_would(
            forms in [any_form(), any_form()],
            steps in prop::collection::vec(
                (0..4_usize, prop::collection::vec(any_message(), 0..5), prop::bool::weighted(0.1)),
                1..10,
            ),
        ) {
            let cache = BodyCache::default();
            let mut messages = Vec::new();
            for (taken_back, added, is_second) in steps {
                messages.truncate(messages.len().saturating_sub(taken_back));
                messages.extend(added);
                let (prompt, form) = (Prompt::of_messages(&messages), forms[usize::from(is_second)]);
                prop_assert_eq!(write(&prompt, form, &cache), write(&prompt, form, &BodyCache::default()));
            }
        }
    }
}
