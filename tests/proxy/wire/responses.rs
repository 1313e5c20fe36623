//! Clients that speak the Responses API.

use std::io::{BufRead, BufReader};

use super::*;

fn send(proxy: &Proxy, key: &str, body: &Value) -> Response {
    proxy.call("POST", "/v1/responses", &[("authorization", &format!("Bearer {key}"))], body.to_string().as_bytes())
}

/// Returns the finished response, and leaves its Session in `chat`.
fn respond(proxy: &Proxy, chat: &mut Chat, fields: Value) -> Value {
    let response = send(proxy, "sam", &merged(chat.fields.clone(), fields)).ok();
    chat.session = response.header("x-agentrp-session").into();
    let mut last = response.events().pop().unwrap();
    if last["object"] == "response" { last } else { last["response"].take() }
}

fn user(text: &str) -> Value {
    json!({ "role": "user", "content": [{ "type": "input_text", "text": text }] })
}

fn reference(item: &Value) -> Value {
    json!({ "type": "item_reference", "id": item["id"] })
}

/// What the AI SDK sends in place of an earlier reply.
fn references(response: &Value) -> Vec<Value> {
    response["output"].as_array().unwrap().iter().map(reference).collect()
}

#[test]
fn a_turn_is_the_same_whole_and_streamed() {
    let proxy = Proxy::start();
    for is_streamed in [false, true] {
        let mut chat = proxy.chat(&kraken_card(), json!({}));
        proxy.upstream.will(hurt_below("<think>Five.</think>You fall.", 5));
        let fields =
            json!({ "input": "I jump.", "instructions": "Be brief.", "max_output_tokens": 300, "stream": is_streamed });
        let response = respond(&proxy, &mut chat, fields);
        let item =
            |kind: &str| response["output"].as_array().unwrap().iter().find(|item| item["type"] == kind).unwrap();
        assert_eq!(item("reasoning")["summary"][0]["text"], "Five.");
        assert!(without_status(item("message")["content"][0]["text"].as_str().unwrap()).trim().ends_with("You fall."));
        assert_eq!(response["usage"]["input_tokens_details"]["cached_tokens"], 5);
        assert_eq!([&chat.state(&proxy)["hp"], &proxy.upstream.last()["max_tokens"]], [45, 300]);
        assert!(proxy.upstream.prompt().contains("Be brief."));
    }
}

#[test]
fn a_stream_has_its_events_in_order_and_reports_a_late_failure() {
    let proxy = Proxy::start();
    let kinds_for = |answer: Answer| {
        proxy.upstream.will(answer);
        let events = send(&proxy, "sam", &json!({ "model": "plain", "input": "Hello.", "stream": true })).events();
        assert!(events.iter().enumerate().all(|(at, event)| event["sequence_number"] == at));
        events
            .iter()
            .map(|event| event["type"].as_str().unwrap().replace("response.", ""))
            .collect::<Vec<_>>()
            .join(" ")
    };
    let begun = "created in_progress output_item.added content_part.added output_text.delta";
    assert_eq!(
        kinds_for("Hi.".into()),
        format!("{begun} output_text.done content_part.done output_item.done completed")
    );
    let cut_off = Answer::Events(vec![Answer::delta(json!({ "content": "Half" }))]);
    assert_eq!(kinds_for(cut_off), format!("{begun} error failed"));
}

#[test]
fn references_choose_among_swipes_after_a_restart() {
    let mut proxy = Proxy::start();
    let mut chat = proxy.chat(&kraken_card(), json!({}));
    let mut input = vec![user("/rp start")];
    input.extend(references(&respond(&proxy, &mut chat, json!({ "input": input }))));
    input.push(user("I jump."));
    let session = chat.session.clone();
    let swipes = [hurt_below("<think>Gently.</think>You land on straw.", 1), hurt_below("You land on rocks.", 30)].map(
        |answer| {
            proxy.upstream.will(&*answer);
            respond(&proxy, &mut chat, json!({ "input": input }))
        },
    );

    proxy.restart();
    input.extend(references(&swipes[0]));
    input.push(user("I stand up."));
    proxy.upstream.will(hurt_below("You stand.", 2));
    respond(&proxy, &mut chat, json!({ "input": input }));
    assert_eq!((&chat.session, &chat.state(&proxy)["hp"]), (&session, &json!(47)));
    assert!(proxy.upstream.prompt().contains("straw") && !proxy.upstream.prompt().contains("Gently"));
}

#[test]
fn a_previous_response_stands_for_its_history_but_not_its_instructions() {
    let proxy = Proxy::start();
    for mut chat in [proxy.chat(&kraken_card(), json!({})), Chat::new("plain")] {
        let mut last = respond(&proxy, &mut chat, json!({ "input": "One.", "instructions": "Be brief." }));
        let session = chat.session.clone();
        for text in ["Two.", "Three."] {
            last = respond(&proxy, &mut chat, json!({ "input": text, "previous_response_id": last["id"] }));
        }
        let prompt = proxy.upstream.prompt();
        assert!(["Re: One.", "Re: Two.", "Three."].iter().all(|text| prompt.contains(text)), "{prompt}");
        assert!(chat.session == session && !prompt.contains("Be brief."), "{prompt}");
    }
}

#[test]
fn an_id_works_only_for_its_key_and_user_while_its_session_lasts() {
    let proxy = Proxy::with("data_dir = 'data'\nclient_keys = ['sam', 'kim']", "");
    let mut chat = proxy.chat(&kraken_card(), json!({}));
    let unstored = respond(&proxy, &mut chat, json!({ "input": "A secret.", "store": false }));
    let stored = respond(&proxy, &mut chat, json!({ "input": "Hello." }));
    let statuses = |key: &str, user_name: Value, response: &Value| {
        let by_item = json!({ "input": [user("Hello."), references(response)[0], user("On.")] });
        let by_response = json!({ "input": "On.", "previous_response_id": response["id"] });
        let asker = json!({ "model": chat.model(), "user": user_name });
        [by_item, by_response].map(|fields| send(&proxy, key, &merged(fields, asker.clone())).status)
    };
    assert_eq!(statuses("sam", Value::Null, &stored), [200, 200]);
    assert_eq!(statuses("kim", Value::Null, &stored), [404, 404]);
    assert_eq!(statuses("sam", "other".into(), &stored), [404, 404]);
    assert_eq!(statuses("sam", Value::Null, &unstored), [404, 404]);
    proxy.admin("DELETE", &format!("sessions/{}", chat.session), b"").ok();
    assert_eq!(statuses("sam", Value::Null, &stored), [404, 404]);
    assert!(!String::from_utf8_lossy(&std::fs::read(proxy.database()).unwrap()).contains("Re: Hello."));
}

#[test]
fn a_stopped_reply_keeps_its_id() {
    let proxy = Proxy::start();
    let mut chat = proxy.chat(&kraken_card(), json!({}));
    let mut input = vec![user("/rp start")];
    input.extend(references(&respond(&proxy, &mut chat, json!({ "input": input }))));
    input.push(user("I jump."));
    let (_never, signal) = std::sync::mpsc::channel();
    proxy.upstream.will(Answer::Held("You fa".into(), signal));
    let body = merged(chat.fields.clone(), json!({ "input": input })).to_string();
    let stream = proxy.open("POST", "/v1/responses", &[("authorization", "Bearer sam")], body.as_bytes()).unwrap();
    let added = BufReader::new(stream.into_body().into_reader())
        .lines()
        .filter_map(|line| serde_json::from_str::<Value>(line.unwrap().strip_prefix("data: ")?).ok())
        .find(|event| event["type"] == "response.output_item.added");

    input.extend([reference(&added.unwrap()["item"]), user("Wait.")]);
    let next = merged(chat.fields.clone(), json!({ "input": input }));
    wait_until(|| send(&proxy, "sam", &next).header("x-agentrp-session") == chat.session);
    assert!(proxy.upstream.prompt().contains("You fa"));
}

#[test]
fn a_call_chain_goes_on_by_reference_with_its_signature() {
    let proxy = Proxy::with("", "dialect = 'anthropic'");
    let mut chat = proxy.chat(&plain_card(), json!({ "tools": true }));
    chat.fields["tools"] = json!([{ "type": "function", "name": "roll", "parameters": { "type": "object" } }]);
    proxy.upstream.will(recording("calls.anthropic"));
    let calling = respond(&proxy, &mut chat, json!({ "input": "I roll." }));
    let calls = calling["output"].as_array().unwrap().iter().filter(|item| item["type"] == "function_call");
    let results =
        calls.map(|call| json!({ "type": "function_call_output", "call_id": call["call_id"], "output": "4" }));
    let input: Vec<_> = [user("I roll.")].into_iter().chain(references(&calling)).chain(results).collect();
    proxy.upstream.will(recording("llama-cpp.anthropic"));
    respond(&proxy, &mut chat, json!({ "input": input }));
    let sent = proxy.upstream.last()["messages"].to_string();
    assert_eq!(["\"signature\"", "\"tool_use\"", "\"tool_result\""].map(|kind| sent.matches(kind).count()), [1, 2, 2]);
}

#[test]
fn a_request_that_cannot_be_served_is_told_why() {
    let proxy = Proxy::start();
    for (fields, status, cause) in [
        (json!({}), 400, "“input” is missing"),
        (json!({ "input": "Hi.", "model": null }), 400, "names no model"),
        (json!({ "input": "Hi.", "background": true }), 400, "does not take “background”"),
        (
            json!({ "input": [{ "type": "web_search_call" }] }),
            400,
            "“input[0]” cannot be read. It is a web_search_call",
        ),
        (json!({ "input": [{ "type": "item_reference", "id": "msg_1" }] }), 404, "There is no item msg_1"),
    ] {
        let response = send(&proxy, "sam", &merged(json!({ "model": "plain" }), fields));
        assert!(response.status == status && response.error().contains(cause), "{}", response.error());
    }
}

#[test]
fn a_request_that_quotes_a_story_leaves_none_of_it_on_the_disk() {
    let mut proxy = Proxy::on_sqlite();
    let mut chat = proxy.chat(&kraken_card(), json!({}));
    chat.say(&proxy, "My number is PLUM.", "Noted.");
    let requests = [(chat.model(), "### Task:\nGenerate a title"), ("plain", "Name this talk")].map(|(model, task)| {
        proxy.upstream.will("All about PLUM");
        respond(&proxy, &mut Chat::new(model), json!({ "input": format!("{task}: My number is PLUM.") }))
    });
    proxy.admin("DELETE", &format!("sessions/{}", chat.session), b"").ok();
    let ids = requests.iter().map(|response| &response["id"].as_str().unwrap()["resp_".len()..]);
    for text in ids.chain(["PLUM"]) {
        assert!(!proxy.has_on_disk(text), "{text}");
    }
    proxy.restart();
    respond(&proxy, &mut Chat::new("plain"), json!({ "input": "Shorter.", "previous_response_id": requests[1]["id"] }));
    assert!(proxy.upstream.prompt().contains("Name this talk"));
}

#[test]
fn a_turn_writes_a_few_rows_however_its_history_differs_from_the_last() {
    let proxy = Proxy::on_sqlite();
    let database = rusqlite::Connection::open(proxy.database()).unwrap();
    let counter = "CREATE TABLE writes (one);
        CREATE TRIGGER added AFTER INSERT ON response_rows BEGIN INSERT INTO writes (one) VALUES (1); END;
        CREATE TRIGGER renewed AFTER UPDATE ON response_rows BEGIN INSERT INTO writes (one) VALUES (1); END;";
    database.execute_batch(counter).unwrap();
    let mut input: Vec<_> = (0..1_000).map(|number| user(&format!("Line {number}."))).collect();
    let writes_for = |fields: Value| {
        let response = respond(&proxy, &mut Chat::new("plain"), fields);
        (database.execute("DELETE FROM writes", []).unwrap(), response)
    };
    let (_, first) = writes_for(json!({ "input": input }));
    let followed = writes_for(json!({ "input": "On.", "previous_response_id": first["id"] })).0;
    input.drain(..3);
    let cut = writes_for(json!({ "input": input })).0;
    input.insert(1, json!({ "role": "system", "content": "It is Tuesday." }));
    let changed = writes_for(json!({ "input": input })).0;
    assert!([followed, cut, changed].iter().all(|rows| (1..40).contains(rows)), "{followed} {cut} {changed}");
}
