//! Every dialect: requests with odd options, and whole answers split at every byte.

use serde_json::{Value, json};

use super::AnswerForm::{Stream, Whole};
use super::{AnswerError, AnswerForm, BodyDraft, Messages, ModelTraits, ProviderError, openai, protocol};
use crate::chat::{Delta, Ending, Options, StopReason};
use crate::config::Dialect::{self, Anthropic, Gemini, Openai};
use crate::fuzz::read_answer;

/// Reads an answer in one piece, and asserts that no split changes the result.
fn read(dialect: Dialect, form: AnswerForm, answer: &str) -> Result<(Delta, Ending), AnswerError> {
    let bytes = answer.as_bytes();
    let whole = read_answer(dialect, form, [bytes]);
    assert_eq!(read_answer(dialect, form, bytes.chunks(1)), whole);
    for at in 0..bytes.len() {
        assert_eq!(read_answer(dialect, form, [&bytes[..at], &bytes[at..]]), whole, "split at {at}");
    }
    whole
}

fn recording(name: &str) -> String {
    std::fs::read_to_string(format!("{}/tests/recordings/{name}.sse", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn embedded_error(outcome: Result<(Delta, Ending), AnswerError>) -> ProviderError {
    match outcome {
        Err(AnswerError::Embedded(error)) => ProviderError::of(&error),
        other => panic!("no error was found: {other:?}"),
    }
}

fn options_of(fields: &str) -> Options {
    let request = format!(r#"{{"messages":[{{"role":"user","content":"Hi."}}],{fields}}}"#);
    openai::read_request(request.as_bytes()).unwrap().options
}

fn body_for(dialect: Dialect, options: Options) -> String {
    let config = &toml::from_str("name = 'a'\nbase_url = 'http://localhost/v1'").unwrap();
    let draft = BodyDraft { config, model: "m", traits: ModelTraits::default(), options, adjustments: Vec::new() };
    let mut request = protocol(dialect).write_request(draft, &Messages::Plain { messages: &[], as_sent: None });
    String::from_utf8(request.take_bytes().into()).unwrap()
}

#[test]
fn any_positive_number_is_a_reply_limit_and_the_newer_name_wins() {
    let older = |tokens| Some(("max_tokens", tokens));
    for (fields, limit) in [
        (r#""max_tokens":0"#, None),
        (r#""max_tokens":-1"#, None),
        (r#""max_tokens":null"#, None),
        (r#""max_tokens":"many""#, None),
        (r#""max_tokens":300.0"#, older(300)),
        (r#""max_tokens":"7""#, older(7)),
        (r#""max_tokens":1e30"#, older(u32::MAX)),
        (r#""max_tokens":5,"max_tokens":7"#, older(7)),
        (r#""max_completion_tokens":0,"max_tokens":7"#, older(7)),
        (r#""max_completion_tokens":5,"max_tokens":7"#, Some(("max_completion_tokens", 5))),
    ] {
        let sent = |dialect| serde_json::from_str::<Value>(&body_for(dialect, options_of(fields))).unwrap();
        let mut wanted = json!({ "messages": [], "model": "m" });
        if let Some((name, tokens)) = limit {
            wanted[name] = tokens.into();
        }
        assert_eq!(sent(Openai), wanted, "{fields}");
        let tokens = json!(limit.map(|(_, tokens)| tokens));
        assert_eq!(sent(Anthropic)["max_tokens"], tokens, "{fields}");
        assert_eq!(sent(Gemini)["generationConfig"]["maxOutputTokens"], tokens, "{fields}");
    }
}

#[test]
fn other_fields_keep_their_spelling() {
    let odd = r#""seed":1,"seed":18446744073709551616,"min_p":0.10,"stop":[1],"stream":"yes","user":null"#;
    assert_eq!(body_for(Openai, options_of(odd)), format!(r#"{{"messages":[],"model":"m",{odd}}}"#));
}

#[test]
fn an_interrupted_reply_is_cut_and_geminis_continuation_is_no_filter() {
    for reason in ["error", "insufficient_system_resource", "aborted", "network_error"] {
        let choice = json!({ "choices": [{ "delta": { "content": "She opens the do" }, "finish_reason": reason }] });
        assert_eq!(read(Openai, Whole, &choice.to_string()), Err(AnswerError::Cut), "{reason}");
        assert_eq!(read(Openai, Stream, &format!("data: {choice}\n\ndata: [DONE]\n\n")), Err(AnswerError::Cut));
    }
    let answer = r#"{"candidates":[{"finishReason":"CONTINUATION"}]}"#;
    assert_eq!(read(Gemini, Whole, answer).unwrap().1.reason, StopReason::Length);
}

#[test]
fn kimis_usage_is_found_in_its_choice() {
    let usage = json!({ "prompt_tokens": 9, "completion_tokens": 2, "cached_tokens": 5 });
    let event = json!({ "choices": [{ "delta": {}, "finish_reason": "stop", "usage": usage }] });
    let usage = read(Openai, Stream, &format!("data: {event}\n\n")).unwrap().1.usage;
    assert_eq!([usage.prompt_tokens, usage.cached_tokens, usage.completion_tokens], [9, 5, 2].map(Some));
}

/// Asserts that a recorded greeting has its text, its ending and these figures, wherever it is split.
fn assert_greeting(name: &str, dialect: Dialect, prompt: u64, cached: Option<u64>) {
    let (reply, Ending { reason, usage, .. }) = read(dialect, Stream, &recording(name)).unwrap();
    assert_eq!((reply, reason), (Delta::of_text("Hello! How can I help"), StopReason::Length));
    assert_eq!([usage.prompt_tokens, usage.cached_tokens, usage.completion_tokens], [Some(prompt), cached, Some(6)]);
}

/// Asserts that a stream has the thinking, text and calls of every dialect's, and is cut if it ends before its reason.
fn assert_calls(name: &str, dialect: Dialect, reason_member: &str) {
    let stream = recording(name);
    let (reply, Ending { reason, usage, .. }) = read(dialect, Stream, &stream).unwrap();
    let calls: Vec<_> = reply.calls.iter().map(|piece| piece.call.name.clone() + &piece.call.arguments).collect();
    assert_eq!([&*reply.reasoning, &reply.text, &calls.join(" ")], ["Two dice.", "茶 🎲", r#"roll{"sides":6} flip{}"#]);
    assert!(format!("{reply:?}").contains("c2ln"), "the signature is lost");
    assert_eq!([usage.prompt_tokens, usage.cached_tokens, usage.completion_tokens], [1000, 700, 50].map(Some));
    assert_eq!(reason, StopReason::ToolCalls);

    let whole = read_answer(dialect, Stream, [stream.as_bytes()]);
    assert_eq!(read(dialect, Whole, &stream), whole, "with the wrong label");
    for saved in [stream.replace('\n', "\r\n"), stream.replace('\n', "\r"), format!("\u{feff}{}", stream.trim_end())] {
        assert_eq!(read_answer(dialect, Stream, saved.as_bytes().chunks(1)), whole);
    }
    for end in 0..stream.find(reason_member).unwrap() {
        assert_eq!(read_answer(dialect, Stream, [&stream.as_bytes()[..end]]), Err(AnswerError::Cut), "cut at {end}");
    }
}

#[test]
fn llama_cpps_openai_stream_is_read() {
    assert_greeting("llama-cpp.openai", Openai, 31, Some(4));
}

#[test]
fn llama_cpps_anthropic_stream_is_read() {
    assert_greeting("llama-cpp.anthropic", Anthropic, 20, Some(19));
}

#[test]
fn litellms_gemini_stream_is_read() {
    assert_greeting("litellm.gemini", Gemini, 31, None);
}

#[test]
fn an_openai_stream_with_calls_is_read() {
    assert_calls("calls.openai", Openai, "finish_reason");
}

#[test]
fn an_anthropic_stream_with_calls_is_read() {
    assert_calls("calls.anthropic", Anthropic, "stop_reason");
}

#[test]
fn a_gemini_stream_with_calls_is_read() {
    assert_calls("calls.gemini", Gemini, "finishReason");
}

#[test]
fn a_failure_under_a_200_is_found_in_every_form() {
    let bodies = [
        r#"{"error":{"message":"No."}}"#,
        r#"{"error":"No."}"#,
        r#"[{"error":{"message":"No."}}]"#,
        r#"{"object":"error","message":"No."}"#,
        r#"{"type":"error","error":{"type":"api_error","message":"No."}}"#,
        r#"{"error":{"message":"No."},"choices":[{"delta":{},"finish_reason":"error"}]}"#,
    ];
    for dialect in [Openai, Anthropic, Gemini] {
        for body in bodies {
            assert_eq!(embedded_error(read(dialect, Whole, body)).message, "No.");
            let stream = format!("data: {body}\n\ndata: [DONE]\n\n");
            assert_eq!(embedded_error(read(dialect, Stream, &stream)).message, "No.");
        }
        for stream in [
            "error: {\"message\":\"No.\"}\n\ndata: [DONE]\n\n",
            "event: error\ndata: No.\n\ndata: [DONE]\n\n",
            ": ping\n\n{\n  \"error\": {\n    \"message\": \"No.\"\n  }\n}",
        ] {
            assert_eq!(embedded_error(read(dialect, Stream, stream)).message, "No.");
        }
    }
    let fine = r#"{"error":{},"choices":[{"message":{"content":"error: no"},"error":null}]}"#;
    assert_eq!(read(Openai, Whole, fine).unwrap().0.text, "error: no");
}

#[test]
fn reasoning_is_found_in_every_field_and_part() {
    for message in [
        r#"{"content":"Yes.","reasoning_content":"Hm."}"#,
        r#"{"content":"Yes.","reasoning":"Hm."}"#,
        r#"{"content":"Yes.","reasoning":"Hm.","reasoning_content":"Hm."}"#,
        r#"{"content":"Yes.","reasoning_details":[{"type":"reasoning.summary","summary":"Hm."}]}"#,
        r#"{"content":[{"type":"thinking","thinking":[{"type":"text","text":"Hm."}]},{"type":"text","text":"Yes."}]}"#,
    ] {
        let (reply, _) = read(Openai, Whole, &format!(r#"{{"choices":[{{"message":{message}}}]}}"#)).unwrap();
        assert_eq!([reply.reasoning, reply.text], ["Hm.", "Yes."], "{message}");
        assert!(!reply.provider_data.0.contains_key("reasoning"));
    }
}

#[test]
fn a_filter_names_its_cause_unless_there_is_a_reply_to_show() {
    let ratings = r#""safetyRatings":[{"category":"HARM_A"},{"category":"HARM_B","blocked":true}]"#;
    for (dialect, answer, cause) in [
        (Gemini, format!(r#"{{"promptFeedback":{{"blockReason":"SAFETY",{ratings}}}}}"#), "SAFETY, HARM_B"),
        (Gemini, r#"{"candidates":[{"finishReason":"RECITATION"}]}"#.into(), "RECITATION"),
        (Anthropic, r#"{"content":[],"stop_reason":"refusal","stop_details":{"category":"bio"}}"#.into(), "bio"),
    ] {
        assert_eq!(read(dialect, Whole, &answer), Err(AnswerError::Blocked(cause.into())));
    }
    let partial = r#"{"candidates":[{"content":{"parts":[{"text":"She"}]},"finishReason":"SAFETY"}]}"#;
    assert_eq!(read(Gemini, Whole, partial).unwrap().1.reason, StopReason::Filtered);
}
