//! What is asked of a provider besides replies: its models, their context sizes, and embeddings.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use crate::chat::Usage;

/// The characters to escape in a model's name. Clients choose it, so it must not be able to leave its place in a path.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');
/// Where each server's description of a model gives its context size.
const CONTEXT_POINTERS: [&str; 8] = [
    // Anthropic
    "/max_input_tokens",
    // Gemini
    "/inputTokenLimit",
    // OpenRouter and Ollama
    "/context_length",
    // vLLM
    "/max_model_len",
    // Groq and DeepSeek
    "/context_window",
    // llama.cpp
    "/default_generation_settings/n_ctx",
    // LM Studio
    "/loaded_instances/0/config/context_length",
    // Mistral
    "/max_context_length",
];

/// Returns the path of one model in a native API. It is also Gemini's name for the model.
pub fn model_path(model: &str) -> String {
    format!("models/{}", utf8_percent_encode(model.strip_prefix("models/").unwrap_or(model), ESCAPED))
}

fn entries(list: &Value) -> Option<&Vec<Value>> {
    list["data"].as_array().or(list["models"].as_array())
}

fn name_of(entry: &Value) -> Option<&str> {
    ["id", "key", "name"].iter().find_map(|member| entry[member].as_str())
}

/// Returns the names in any known server's list of models, or `None` if it is no such list.
pub fn read_models(list: &Value) -> Option<Vec<String>> {
    let can_chat = |entry: &&Value| {
        entry["supportedGenerationMethods"].as_array().is_none_or(|methods| methods.contains(&json!("generateContent")))
    };
    let names = entries(list)?.iter().filter(can_chat).filter_map(name_of);
    // Only Gemini's own list, which has no `data`, puts this before each name.
    let prefix = if list["data"].is_null() { "models/" } else { "" };
    Some(names.map(|name| name.strip_prefix(prefix).unwrap_or(name).to_owned()).collect())
}

/// Returns the context size in a model's description, or in its entry of a list.
pub fn read_context(answer: &Value, model: &str) -> Option<usize> {
    let description = match entries(answer) {
        None => answer,
        Some(entries) => {
            let named = |wanted: &str| entries.iter().find(|entry| name_of(entry) == Some(wanted));
            // Ollama adds a tag to a bare name, and OpenRouter lists none of its routing suffixes.
            named(model).or_else(|| named(&format!("{model}:latest"))).or_else(|| named(model.rsplit_once(':')?.0))?
        }
    };
    // LM Studio gives the model's own maximum for one that is not loaded yet.
    if description["loaded_instances"] == json!([]) {
        return None;
    }
    let mut sizes = CONTEXT_POINTERS.iter().filter_map(|pointer| description.pointer(pointer)?.as_u64());
    sizes.find(|tokens| *tokens > 0)?.try_into().ok()
}

/// Returns the vectors in any known server's answer, in the order of their texts, or `None` if it holds none.
pub fn read_embeddings(answer: &Value) -> Option<Vec<Vec<f32>>> {
    let mut items: Vec<_> = answer["data"].as_array().or(answer["embeddings"].as_array())?.iter().collect();
    items.sort_by_key(|item| item["index"].as_u64());
    let vector = |item: &Value| {
        let numbers = item["embedding"].as_array().or(item["values"].as_array())?;
        numbers.iter().map(|number| Some(number.as_f64()? as f32)).collect()
    };
    items.into_iter().map(vector).collect()
}

/// Returns what a provider reports of a call for embeddings. Gemini reports nothing.
pub fn read_embedding_usage(answer: &Value) -> Usage {
    let tokens = answer["usage"]["prompt_tokens"].as_u64().or(answer["usage"]["total_tokens"].as_u64());
    Usage { prompt_tokens: tokens, ..Usage::default() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_server_gives_its_context_away() {
        let loaded = json!([{ "config": { "context_length": 8 } }]);
        for (answer, model, size) in [
            (json!({ "id": "m", "max_input_tokens": 8, "max_tokens": 4 }), "m", Some(8)),
            (json!({ "id": "m", "max_input_tokens": null }), "m", None),
            (json!({ "data": [{ "id": "a", "max_model_len": 9 }, { "id": "m", "max_model_len": 8 }] }), "m", Some(8)),
            (json!({ "data": [{ "id": "m", "context_length": 8 }] }), "m:nitro", Some(8)),
            (json!({ "data": [{ "id": "m", "meta": { "n_ctx_train": 9 } }] }), "m", None),
            (json!({ "models": [{ "name": "m:latest", "context_length": 8 }] }), "m", Some(8)),
            (json!({ "models": [{ "key": "m", "max_context_length": 9, "loaded_instances": loaded }] }), "m", Some(8)),
            (json!({ "models": [{ "key": "m", "max_context_length": 9, "loaded_instances": [] }] }), "m", None),
        ] {
            assert_eq!(read_context(&answer, model), size, "{answer}");
        }
    }

    #[test]
    fn embeddings_come_in_the_order_of_their_texts() {
        let openai = json!({ "data": [{ "index": 1, "embedding": [2] }, { "index": 0, "embedding": [0.5] }] });
        let gemini = json!({ "embeddings": [{ "values": [0.5] }, { "values": [2] }] });
        for answer in [openai, gemini] {
            assert_eq!(read_embeddings(&answer), Some(vec![vec![0.5], vec![2.0]]));
        }
    }
}
