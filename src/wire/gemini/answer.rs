//! Reading an answer. Each event of a stream has the form of a whole one.

use serde_json::{Value, json};

use super::{OWN_CALL_ID, SIGNATURE_MEMBER};
use crate::chat::{CallFragment, Delta, ProviderData, StopReason, ToolCall, Usage};
use crate::wire::{AnswerError, AnswerForm, Chunk, UsageReport, openai, parse_answer};

/// What has to be remembered between the events of one answer.
pub struct CandidateReader {
    /// Makes ids for calls that come without.
    pub seed: u64,
    /// How many tool calls have been read.
    pub calls: usize,
}

impl CandidateReader {
    /// Reads a stream's event, or a whole answer.
    pub fn read(&mut self, json: &str, form: AnswerForm) -> Result<Chunk, AnswerError> {
        let answer = parse_answer(json)?;
        let usage = read_usage(&answer["usageMetadata"]);
        let feedback = &answer["promptFeedback"];
        if let Some(reason) = feedback["blockReason"].as_str() {
            let failure = Some(AnswerError::Blocked(with_harms(reason, &feedback["safetyRatings"])));
            return Ok(Chunk { usage, failure, ..Chunk::default() });
        }
        let candidate = &answer["candidates"][0];
        if candidate.is_null() && usage.is_none() && matches!(form, AnswerForm::Whole) {
            return Err(AnswerError::Garbled);
        }
        let mut delta = Delta::default();
        for part in candidate["content"]["parts"].as_array().into_iter().flatten() {
            let text = part["text"].as_str().unwrap_or_default();
            if part["functionCall"].is_object() {
                delta.calls.push(self.read_call(part));
            } else if part["thought"] == true {
                delta.reasoning.push_str(text);
            } else {
                delta.text.push_str(text);
            }
        }
        let finish = candidate["finishReason"].as_str();
        let filter = finish.map(|name| with_harms(name, &candidate["safetyRatings"]));
        let chunk = Chunk { delta, usage, filter, ..Chunk::default() };
        Ok(match self.read_reason(finish.unwrap_or_default()) {
            Ok(reason) => Chunk { reason, ..chunk },
            Err(failure) => Chunk { failure: Some(failure), ..chunk },
        })
    }

    fn read_call(&mut self, part: &Value) -> CallFragment {
        let called = &part["functionCall"];
        let index = self.calls;
        self.calls += 1;
        let own_id = || format!("{OWN_CALL_ID}{:016x}{index}", self.seed);
        let mut call = ToolCall {
            id: called["id"].as_str().filter(|id| !id.is_empty()).map_or_else(own_id, Into::into),
            name: called["name"].as_str().unwrap_or_default().into(),
            arguments: if called["args"].is_object() { called["args"].to_string() } else { "{}".into() },
            provider_data: ProviderData::default(),
        };
        if let Some(signature) = part["thoughtSignature"].as_str() {
            let signed = json!({ "google": { "thought_signature": signature } });
            call.provider_data.0.insert(SIGNATURE_MEMBER.into(), signed);
        }
        CallFragment { index: Some(index), call }
    }

    fn read_reason(&self, name: &str) -> Result<Option<StopReason>, AnswerError> {
        Ok(match name {
            "" | "FINISH_REASON_UNSPECIFIED" => None,
            "STOP" if self.calls > 0 => Some(StopReason::ToolCalls),
            "STOP" => Some(StopReason::Finished),
            "MAX_TOKENS" | "CONTINUATION" => Some(StopReason::Length),
            "MALFORMED_FUNCTION_CALL" | "MALFORMED_RESPONSE" | "UNEXPECTED_TOOL_CALL" | "TOO_MANY_TOOL_CALLS" => {
                return Err(AnswerError::GaveUp(name.into()));
            }
            // `SAFETY`, `RECITATION`, `PROHIBITED_CONTENT`, `OTHER`, and a list that grows.
            _ => Some(StopReason::Filtered),
        })
    }
}

/// Returns a filter's name, with the categories that set it off.
fn with_harms(reason: &str, ratings: &Value) -> String {
    let blocking = ratings.as_array().into_iter().flatten().filter(|rating| rating["blocked"] == true);
    let harms = blocking.filter_map(|rating| rating["category"].as_str());
    [reason].into_iter().chain(harms).collect::<Vec<_>>().join(", ")
}

fn read_usage(metadata: &Value) -> Option<UsageReport> {
    let figure = |name: &str| metadata[name].as_u64();
    let thoughts = figure("thoughtsTokenCount");
    let usage = Usage {
        prompt_tokens: Some(figure("promptTokenCount")?),
        cached_tokens: figure("cachedContentTokenCount"),
        cache_write_tokens: None,
        completion_tokens: figure("candidatesTokenCount").into_iter().chain(thoughts).reduce(u64::saturating_add),
    };
    Some(UsageReport { figures: usage, for_client: openai::report_of(usage, thoughts) })
}
