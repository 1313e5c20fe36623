//! Each Session's last request to a provider, so that the next one is written only from where it differs.

use std::collections::VecDeque;
use std::sync::Arc;

use bytes::Bytes;
use parking_lot::Mutex;

use super::ModelTraits;
use super::body_writer::{BodyWriter, ItemEnd};
use super::marks::MarkPlan;
use crate::chat::{Prompt, PromptMessage, SessionId};
use crate::config::Dialect;

const CACHE_BYTES: usize = 8 << 20;
const MAX_BODIES: usize = 64;
/// Roughly, what a kept message takes besides its text.
const MESSAGE_BYTES: usize = 200;

/// Recent requests, by their Sessions, newest last. A clone is the same cache.
///
/// moka frees its entries only later, which would hold megabytes in a burst and keep a buffer from being reused.
#[derive(Default, Clone)]
pub struct BodyCache(Arc<Mutex<VecDeque<(SessionId, KeptBody)>>>);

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

impl BodyCache {
    /// Has `write` finish a request for `prompt`, of which as much is already written as the Session's last one allows.
    pub(super) fn write(
        &self,
        session: SessionId,
        prompt: &Prompt,
        form: &BodyForm,
        write: impl FnOnce(&mut BodyWriter),
    ) -> Bytes {
        let kept = self.take(session).unwrap_or_default();
        let common = prompt.messages_in_common(&kept.messages).min(form.messages_written_as_in(&kept.form));
        let KeptBody { mut messages, bytes, ends, .. } = kept;
        let mut writer = BodyWriter::resume(bytes, ends, common);
        writer.reserve_for(&prompt.messages[common..]);
        write(&mut writer);
        let (bytes, ends) = writer.finish();

        messages.truncate(common);
        messages.extend(prompt.messages[common..].iter().take_while(|message| message.is_plain()).cloned());
        self.keep(session, KeptBody { form: form.clone(), messages, bytes: bytes.clone(), ends });
        bytes
    }

    fn take(&self, session: SessionId) -> Option<KeptBody> {
        let mut bodies = self.0.lock();
        let index = bodies.iter().rposition(|(own, _)| *own == session)?;
        bodies.remove(index).map(|(_, body)| body)
    }

    fn keep(&self, session: SessionId, body: KeptBody) {
        if body.weight() > CACHE_BYTES {
            return;
        }
        let mut bodies = self.0.lock();
        bodies.push_back((session, body));
        let mut weight: usize = bodies.iter().map(|(_, body)| body.weight()).sum();
        while (weight > CACHE_BYTES || bodies.len() > MAX_BODIES)
            && let Some((_, oldest)) = bodies.pop_front()
        {
            weight -= oldest.weight();
        }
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

    #[test]
    fn the_oldest_requests_make_way_and_one_that_is_too_large_is_not_kept() {
        let cache = BodyCache::default();
        for (session, eighths) in [(1, 3), (2, 3), (3, 3), (4, 9)] {
            let bytes = vec![0; eighths * CACHE_BYTES / 16].into();
            cache.keep(SessionId(session), KeptBody { bytes, ..KeptBody::default() });
        }
        assert_eq!([1, 2, 3, 4].map(|session| cache.take(SessionId(session)).is_some()), [false, true, true, false]);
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
