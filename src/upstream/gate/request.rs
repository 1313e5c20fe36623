//! Writing a request: fitted to its model, then changed by the host, and last of all held to the player's limits.

use bytes::Bytes;

use super::{LimitRefusals, MarkLifetime, ModelCall, PromptSize};
use crate::chat::CallPurpose;
use crate::config::Prices;
use crate::content::Object;
use crate::upstream::fit::{self, Ceiling, CeilingCause, Ceilings};
use crate::upstream::provider_route::ProviderRoute;
use crate::upstream::rules::raises_the_bill;
use crate::upstream::scrub::without_links_and_marks;
use crate::wire::{BodyDraft, LEAST_STORY_TOKENS, Messages, RequestBody};
use crate::words::{Phrase, phrase};

/// The longest reply on a budget, which no current model exceeds. A reservation of more would mean nothing.
const MOST_BUDGETED_TOKENS: usize = 128_000;

/// A request as it is sent, and what is known of its size.
pub struct OutgoingRequest {
    pub path: String,
    pub headers: Vec<(&'static str, String)>,
    /// The body, less our links and marks.
    pub bytes: Bytes,
    pub adjustments: Vec<Phrase>,
    pub prompt: PromptSize,
    pub reply_limit: Option<usize>,
    pub is_streamed: bool,
    /// Whether the model is expected to think.
    pub is_thinking: bool,
    pub mark_lifetime: MarkLifetime,
    pub prices: Option<Prices>,
}

impl OutgoingRequest {
    /// Writes the request for a reply.
    pub(super) fn for_reply(route: &ProviderRoute, call: &ModelCall, refusals: &LimitRefusals) -> Self {
        let endpoint = &route.endpoint;
        let prompt = PromptSize::of_call(call);
        let ceilings = ceilings(route, call, prompt, refusals);
        let mut draft = fit::fit(call.wanted, endpoint.config(), &route.model, &ceilings);
        let mark_lifetime = MarkLifetime::of(route, call);
        draft.traits.cache_lifetime = mark_lifetime.lifetime();
        if endpoint.player_on_hosts_key().is_some() {
            drop_costly_fields(&mut draft);
        }
        let is_streamed = draft.options.is_streamed();
        if is_streamed && needs_usage(route, call) && route.model.rules.allows("stream_options") {
            draft.options.ask_for_usage();
        }
        let is_thinking = fit::is_thinking(&draft);
        let fitted_limit = draft.options.reply_limit.map(usize::from);

        let mut body = endpoint.protocol().write_request(draft, &call.messages);
        body.apply_overrides(endpoint.config());
        if let Some(Ceiling { tokens, .. }) = ceilings.binding {
            body.set_reply_limit(body.reply_limit().or(fitted_limit).unwrap_or(tokens).min(tokens));
        }
        body.keep_thinking_within_limit();
        let prices = endpoint.config().prices.map(|prices| mark_lifetime.adjust_prices(prices));
        Self { is_streamed, is_thinking, mark_lifetime, ..Self::of_body(body, prompt, prices) }
    }

    /// Writes the request for the embeddings of `texts`.
    pub(super) fn for_embeddings(route: &ProviderRoute, texts: &[&str]) -> Self {
        let body = route.endpoint.protocol().write_embedding_request(&route.model.name, texts);
        Self::of_body(body, PromptSize::of_texts(texts), route.endpoint.config().prices)
    }

    fn of_body(mut body: RequestBody, prompt: PromptSize, prices: Option<Prices>) -> Self {
        let reply_limit = body.reply_limit();
        let bytes = without_links_and_marks(body.take_bytes());
        let RequestBody { path, headers, adjustments, .. } = body;
        Self {
            path,
            headers,
            bytes,
            adjustments,
            prompt,
            reply_limit,
            is_streamed: false,
            is_thinking: false,
            mark_lifetime: MarkLifetime::Unmarked,
            prices,
        }
    }
}

fn ceilings(route: &ProviderRoute, call: &ModelCall, prompt: PromptSize, refusals: &LimitRefusals) -> Ceilings {
    let ceiling = |tokens: Option<usize>, cause| tokens.map(|tokens| Ceiling { tokens, cause });
    let of_player = route.endpoint.account.limits().and_then(|limits| limits.max_tokens);
    let has_budget = route.endpoint.is_on_budget();
    let binding = [
        ceiling(of_player.map(|tokens| tokens.get() as usize), CeilingCause::PlayersLimit),
        ceiling(refusals.affordable, CeilingCause::Balance),
        ceiling(has_budget.then_some(MOST_BUDGETED_TOKENS), CeilingCause::Budget),
    ];
    let room = context_room(route, call, prompt).into_iter().chain(route.reduced_reply_limit()).min();
    let technical = [ceiling(room, CeilingCause::Context), ceiling(refusals.lowered, CeilingCause::Refusal)];
    Ceilings {
        technical: technical.into_iter().flatten().min_by_key(|ceiling| ceiling.tokens),
        binding: binding.into_iter().flatten().min_by_key(|ceiling| ceiling.tokens),
        prefers_default: has_budget && of_player.is_none(),
    }
}

/// Returns what the prompt leaves of the context. With no card, a client's own limit is for the provider to judge.
fn context_room(route: &ProviderRoute, call: &ModelCall, prompt: PromptSize) -> Option<usize> {
    match call.messages {
        Messages::Roleplay { .. } => call.reply_room,
        Messages::Plain { .. } if call.wanted.options.reply_limit.is_some() => None,
        Messages::Plain { .. } => {
            let left = route.most_tokens(None)?.saturating_sub(prompt.with_margin());
            Some(left.max(call.wanted.answer_tokens.unwrap_or(LEAST_STORY_TOKENS)))
        }
    }
}

/// Returns whether a stream must end with its usage. Only the host's own request with no card goes on as it came.
fn needs_usage(route: &ProviderRoute, call: &ModelCall) -> bool {
    let is_passed_on = matches!(call.messages, Messages::Plain { as_sent: Some(_), .. });
    !is_passed_on || route.endpoint.purpose != CallPurpose::Reply || route.endpoint.account.limits().is_some()
}

/// Takes out all with which a player could have the host billed for more than the tokens of the model that they named.
fn drop_costly_fields(draft: &mut BodyDraft) {
    let options = &draft.options;
    // Some servers read `Model` as `model`, and `"true"` as true.
    let is_plain = |name: &str| name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_'));
    let is_function = |tool: &Object| tool.get("type").is_none_or(|kind| kind == "function");
    let is_unfit = |name: &&str| match *name {
        "stream" => options.get::<bool>(name).is_none(),
        "tools" => options.tools.as_ref().is_none_or(|tools| !tools.iter().all(is_function)),
        _ => raises_the_bill(name) || !is_plain(name),
    };
    let unfit: Vec<_> = options.names().filter(is_unfit).map(str::to_owned).collect();
    fit::remove(draft, &unfit, phrase!("dropped-costly"));
}
