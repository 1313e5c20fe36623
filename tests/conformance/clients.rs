//! The recorded conversations of real clients.

use crate::support::*;

/// The recordings that hold no conversation. `tests/proxy/clients.rs` has a test for each.
pub const WITHOUT_CONVERSATION: [&str; 3] = ["browser-fetch", "openai-node", "openai-python-retries"];

/// Checks that a client plays one Session, and that its side requests get no card.
pub fn plays_one_session(name: &str) {
    let mut sessions = Vec::new();
    for Step { what, request, response, prompt } in replay(name).into_iter().filter(|step| step.response.status == 200)
    {
        if request["input"].is_array() {
            continue;
        }
        let Some(messages) = request["messages"].as_array() else {
            assert_eq!(response.json()["data"][0]["id"], "mira", "{what}");
            continue;
        };
        assert!(response.text().contains("Reply"), "{what}");
        // A bare "Hi" could as well be a player's first word.
        if what.contains("test message") {
            continue;
        }
        assert_eq!(prompt.contains("keeps the lighthouse for User"), !what.starts_with("side request"), "{what}");
        let mut said = messages.iter().filter(|message| message["role"] == "user").map(text_of);
        assert!(said.all(|text| prompt.replace('\n', "").contains(&text.replace('\n', ""))), "{what}");
        sessions.extend(Some(response.header("x-agentrp-session").to_owned()).filter(|id| !id.is_empty()));
    }
    assert!(sessions.len() > 1 && sessions.iter().all(|id| *id == sessions[0]), "{sessions:?}");
}
