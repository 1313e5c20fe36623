//! What each model is sent for a preset and a client.

use serde_json::json;

use super::*;
use crate::chat::{Message, Prompt, SessionId};
use crate::content::Role;
use crate::wire::{self, Messages};

const GATEWAY: &str = "gateway.example";

#[derive(Default)]
struct Turn {
    sampling: Value,
    skips_thinking: bool,
    client: Value,
    ceilings: Ceilings,
    prefill: Option<&'static str>,
}

impl Turn {
    fn of_preset(sampling: Value) -> Self {
        Self { sampling, ..Self::default() }
    }

    fn of_client(client: Value) -> Self {
        Self { client, ..Self::default() }
    }

    fn request(&self, host: &str, model: &str, settings: &str) -> wire::RequestBody {
        let config = toml::from_str(&format!("name = 'a'\nbase_url = 'https://{host}/v1'\n{settings}")).unwrap();
        let mut options = Options::default();
        for (name, value) in self.client.as_object().into_iter().flatten() {
            options.set(name, value);
        }
        let sampling = self.sampling.as_object().cloned().unwrap_or_default();
        let preset = Preset { sampling, skips_thinking: self.skips_thinking, ..Preset::default() };
        let wanted = WantedOptions { preset: Some(&preset), ..WantedOptions::only(&options) };
        let mut messages = vec![Message::new(Role::User, "Hi.")];
        messages.extend(self.prefill.map(|text| Message::new(Role::Assistant, text)));
        let messages = Messages::Roleplay { prompt: &Prompt::of_messages(&messages), session: SessionId(1) };
        let model = KnownModel::new(&config, model);
        wire::protocol(config.dialect).write_request(fit(wanted, &config, &model, &self.ceilings), &messages)
    }

    fn body(&self, host: &str, model: &str, settings: &str) -> Value {
        serde_json::from_slice(&self.request(host, model, settings).take_bytes()).unwrap()
    }

    /// The body less its model and its messages.
    fn fields(&self, host: &str, model: &str) -> Value {
        let mut body = self.body(host, model, "cache_marks = 'none'");
        body.as_object_mut().unwrap().retain(|name, _| name != "model" && name != "messages");
        body
    }

    fn limit(&self, model: &str) -> Option<usize> {
        self.request(GATEWAY, model, "").reply_limit()
    }
}

#[test]
fn each_model_gets_the_samplers_that_it_accepts() {
    let preset = json!({ "temperature": 1.2, "top_p": 0.9, "top_k": 40, "seed": 7, "frequency_penalty": 0.1 });
    let all_but_seed = "temperature top_p top_k frequency_penalty";
    for (host, model, dropped, added) in [
        ("localhost", "gpt-oss-20b", "", json!({})),
        ("api.openai.com", "gpt-5", all_but_seed, json!({})),
        ("x.openai.azure.com", "o3-mini", all_but_seed, json!({})),
        (GATEWAY, "azure-gpt-6-sol", "temperature top_p frequency_penalty", json!({})),
        ("openrouter.ai", "anthropic/claude-opus-4.7", "temperature top_p top_k", json!({})),
        (GATEWAY, "claude-sonnet-4-5", "top_p", json!({ "temperature": 1.0 })),
        ("api.mistral.ai", "mistral-large", "seed", json!({ "random_seed": 7 })),
        ("generativelanguage.googleapis.com", "gemini-2.5-flash", "top_k seed frequency_penalty", json!({})),
        (GATEWAY, "google/gemini-3.6-flash", all_but_seed, json!({})),
        (GATEWAY, "x-ai/grok-4.3", "frequency_penalty", json!({})),
        ("api.groq.com", "llama-3.1-8b-instant", "top_k", json!({})),
        (GATEWAY, "zai-org/GLM-5.3", "", json!({ "temperature": 1.0 })),
        (GATEWAY, "kimi-k3", "temperature top_p frequency_penalty", json!({})),
    ] {
        let mut wanted = preset.as_object().unwrap().clone();
        wanted.retain(|name, _| !dropped.split(' ').any(|field| field == name));
        wanted.extend(added.as_object().unwrap().clone());
        assert_eq!(Turn::of_preset(preset.clone()).fields(host, model), json!(wanted), "{model}");
    }
}

#[test]
fn a_model_that_thinks_gets_room_on_top_of_a_presets_limit_and_not_of_a_clients() {
    let limit = json!({ "max_tokens": 300 });
    let thinkers = "claude-sonnet-5-6 gemini-3.6-flash gpt-5 ~openai/gpt-latest deepseek-flash deepseek-v4-pro \
        deepseek-r1:14b kimi-k2.5 kimi-k2-thinking kimi-k3 glm-4.6v glm-5.3 deepseek-r1t2-chimera grok-4 qwen3:8b MiniMax-M3 gpt-oss-120b";
    for model in thinkers.split_whitespace() {
        assert_eq!(Turn::of_preset(limit.clone()).limit(model), Some(16_300), "{model}");
        assert_eq!(Turn::of_client(limit.clone()).limit(model), Some(300), "{model}");
    }
    let others = "mistral-nemo claude-sonnet-4-6 gpt-4o deepseek-chat deepseek-v3.2 kimi-k2-0905 glm-4-32b \
        grok-4-fast-non-reasoning qwen3-30b-a3b-instruct eva-qwen-72b qwen3-235b-a22b-2507 kimi-latest";
    for model in others.split_whitespace() {
        assert_eq!(Turn::of_preset(limit.clone()).limit(model), Some(300), "{model}");
    }
    assert_eq!(Turn::of_preset(json!({ "max_tokens": 400 })).limit("gpt-5.2-chat-latest"), Some(16_384));
    let by_client = Turn { client: json!({ "reasoning": { "max_tokens": 4_000 } }), ..Turn::of_preset(limit) };
    assert_eq!(by_client.limit("claude-sonnet-4-5"), Some(4_300));
    let on_a_budget = Turn::of_preset(json!({ "max_tokens": 300, "reasoning_effort": "low" }));
    assert_eq!(on_a_budget.limit("claude-sonnet-4-5"), Some(2_348));
}

#[test]
fn a_reply_limit_is_lowered_to_the_models_own() {
    let turn = Turn::of_preset(json!({ "max_tokens": 200_000 }));
    let models = ["claude-opus-4-1", "claude-haiku-4-5", "claude-opus-5", "gemini-3.6-flash", "llama"];
    assert_eq!(models.map(|model| turn.limit(model)), [32_000, 64_000, 128_000, 65_536, 200_000].map(Some));
}

#[test]
fn a_preset_that_asks_for_no_reasoning_switches_it_off_where_there_is_a_switch() {
    let turn =
        Turn { skips_thinking: true, ..Turn::of_preset(json!({ "max_tokens": 300, "reasoning_effort": "high" })) };
    for model in ["deepseek-flash", "kimi-k2.6", "glm-4.7"] {
        assert_eq!(turn.fields(GATEWAY, model), json!({ "max_tokens": 300, "thinking": { "type": "disabled" } }));
    }
    assert_eq!(
        turn.fields("openrouter.ai", "deepseek/deepseek-v4-pro"),
        json!({ "max_tokens": 300, "reasoning_effort": "none" })
    );
    assert_eq!(turn.fields(GATEWAY, "kimi-k3"), json!({ "max_tokens": 16_684, "reasoning_effort": "high" }));
}

#[test]
fn an_effort_moves_to_the_nearest_and_a_presets_goes_only_where_it_is_known() {
    for (model, effort, wanted) in [
        ("gpt-5.2", "max", Some("xhigh")),
        ("gpt-5.1", "minimal", Some("low")),
        ("claude-opus-5", "max", Some("max")),
        ("mistral-small-latest", "medium", Some("high")),
        ("mistral-large-latest", "medium", None),
        ("llama3.3", "medium", None),
        ("grok-4", "low", None),
    ] {
        let fields = Turn::of_preset(json!({ "reasoning_effort": effort })).fields(GATEWAY, model);
        assert_eq!(fields["reasoning_effort"].as_str(), wanted, "{model}");
    }
    let asking = |effort, model| Turn::of_client(json!({ "reasoning_effort": effort })).fields(GATEWAY, model);
    assert_eq!(asking("max", "new-model"), json!({ "reasoning_effort": "max" }));
    assert_eq!([asking("auto", "gpt-5"), asking("low", "mistral-nemo:12b")], [json!({}), json!({})]);
}

#[test]
fn samplers_stay_when_thinking_is_off() {
    let turn = Turn::of_client(json!({ "temperature": 0.5, "reasoning_effort": "none" }));
    assert_eq!(turn.fields("api.openai.com", "gpt-5.2"), turn.client);
    assert_eq!(turn.fields("api.openai.com", "gpt-5"), json!({ "reasoning_effort": "minimal" }));
}

#[test]
fn thinking_is_lowered_until_it_fits_the_limit() {
    let asking = |limit: usize| Turn::of_client(json!({ "max_tokens": limit, "reasoning_effort": "high" }));
    let claude = |limit| asking(limit).body(GATEWAY, "claude-sonnet-4-5", "dialect = 'anthropic'");
    assert_eq!([&claude(3_000)["max_tokens"], &claude(3_000)["thinking"]["budget_tokens"]], [3_000, 2_048]);
    assert_eq!(claude(300)["thinking"], json!({ "type": "disabled" }));
    let gemini = asking(3_000).body(GATEWAY, "gemini-2.5-flash", "dialect = 'gemini'");
    assert_eq!(gemini["generationConfig"]["thinkingConfig"]["thinkingBudget"], 2_048);

    let binding = Some(Ceiling { tokens: 100, cause: CeilingCause::Budget });
    let limited = Turn { ceilings: Ceilings { binding, ..Ceilings::default() }, ..Turn::default() };
    assert_eq!(limited.fields(GATEWAY, "gpt-5.2"), json!({ "max_completion_tokens": 100, "reasoning_effort": "none" }));
    assert_eq!(limited.fields(GATEWAY, "glm-4.7"), json!({ "max_tokens": 100, "thinking": { "type": "disabled" } }));
}

#[test]
fn newer_models_get_no_setting_that_they_have_given_up() {
    let tools = json!([{ "type": "function", "function": { "name": "roll" } }]);
    let forcing =
        Turn::of_client(json!({ "tools": tools, "tool_choice": "required", "thinking": { "type": "disabled" } }));
    let wanted = json!({ "tools": tools, "tool_choice": "auto", "reasoning_effort": "low" });
    assert_eq!(forcing.fields(GATEWAY, "claude-sonnet-5-6"), wanted);
    assert_eq!(forcing.fields(GATEWAY, "claude-sonnet-5"), forcing.client);

    let budgeted = Turn::of_client(json!({ "thinking": { "type": "enabled", "budget_tokens": 2_000 } }));
    assert_eq!(budgeted.fields(GATEWAY, "claude-opus-4-7")["thinking"]["type"], "adaptive");

    let unwilling = Turn::of_client(json!({ "reasoning": { "enabled": false }, "temperature": 0.5 }));
    assert_eq!(unwilling.fields("openrouter.ai", "openai/gpt-5"), json!({ "reasoning_effort": "minimal" }));

    let with_none = Turn::of_client(json!({ "tools": [], "reasoning_effort": "high" }));
    assert_eq!(with_none.fields(GATEWAY, "gpt-6-sol"), with_none.client);
    let with_tools = Turn::of_client(json!({ "tools": tools }));
    assert_eq!(with_tools.fields(GATEWAY, "gpt-6-sol"), json!({ "tools": tools, "reasoning_effort": "none" }));
    assert_eq!(with_tools.fields(GATEWAY, "gpt-6-astra"), json!({}));
    assert_eq!(with_tools.fields("openrouter.ai", "openai/gpt-6-astra"), with_tools.client);
}

#[test]
fn a_prefill_takes_the_form_that_its_model_needs() {
    let turn = Turn { prefill: Some("She says: "), ..Turn::default() };
    let last =
        |host, model| turn.body(host, model, "cache_marks = 'none'")["messages"].as_array_mut().unwrap().pop().unwrap();
    let plain = json!({ "role": "assistant", "content": "She says: " });
    assert_eq!([last(GATEWAY, "llama3.3"), last("openrouter.ai", "deepseek/deepseek-v4-pro")], [plain.clone(), plain]);
    assert_eq!(last(GATEWAY, "claude-sonnet-4-5")["content"], "She says:");
    assert_eq!(last("api.moonshot.ai", "kimi-k3")["partial"], true);
    assert_eq!(last("api.deepseek.com", "deepseek-flash")["prefix"], true);
    assert_eq!(turn.request("api.deepseek.com", "deepseek-flash", "").path, "/beta/chat/completions");
    for model in ["gemini-3.5-flash-lite", "gemini-3.6-flash", "claude-opus-4-6", "deepseek-flash"] {
        assert_eq!(last(GATEWAY, model)["role"], "user", "{model}");
    }
    let blank = Turn { prefill: Some(" "), ..Turn::default() };
    assert_eq!(blank.body(GATEWAY, "claude-opus-5", "")["messages"].as_array().unwrap().len(), 1);
}

#[test]
fn grok_is_told_the_conversation_in_a_header() {
    let headers = Turn::default().request("api.x.ai", "grok-4.3", "").headers;
    assert!(matches!(&headers[..], [("x-grok-conv-id", key)] if key.len() == 32), "{headers:?}");
}
