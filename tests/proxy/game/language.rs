//! Commands and notices in Chinese, and stories whose language changes.

use super::panels::{BAR, card_with};
use super::*;

const REFUSED: &str = "<UpdateVariable>_.add('place', (1)*2);</UpdateVariable>";

fn has_chinese(text: &str) -> bool {
    text.contains(|letter| ('\u{4e00}'..='\u{9fff}').contains(&letter))
}

#[test]
fn the_profile_chooses_the_language_and_auto_follows_the_client() {
    let proxy = Proxy::start();
    for (language, asks_for_chinese, is_chinese) in
        [("auto", false, false), ("auto", true, true), ("zh", false, true), ("en", true, false)]
    {
        let mut chat = proxy.chat(&game_card(), json!({ "language": language }));
        chat.headers.extend(asks_for_chinese.then_some(CHINESE));
        assert_eq!(has_chinese(&chat.command(&proxy, "help")), is_chinese, "{language}");
        assert_eq!(has_chinese(&chat.say(&proxy, "I jump.", &*format!("Hm.{REFUSED}"))), is_chinese, "{language}");
        let actions = format!("{}/actions", chat.stage_url(&proxy));
        let command = json!({ "command": { "text": "/rp cost" } }).to_string();
        let on_stage = proxy.call("POST", &actions, &chat.headers, command.as_bytes()).ok().json();
        assert_eq!(has_chinese(&on_stage.to_string()), is_chinese, "{language}: {on_stage}");
    }
}

#[test]
fn a_story_takes_its_profiles_new_language_with_a_reload() {
    let proxy = Proxy::start();
    let mut chat = proxy.started(&game_card(), json!({}));
    let path = format!("profiles/{}", chat.model());
    assert_eq!(proxy.get(&path)["language"], "auto");
    proxy.put(&path, &json!({ "card": proxy.get(&path)["card"], "language": "zh" }));
    assert!(chat.command(&proxy, "reload").contains("设置有变：语言"));
}

#[test]
fn every_command_answers_in_chinese_and_leaves_no_gap() {
    let proxy = Proxy::start();
    let mut chat = proxy.started(&game_card(), json!({ "language": "zh" }));
    chat.say(&proxy, "I jump.", hurt("You fall.", 5));
    // `state` prints only data, and `impersonate` what the model wrote.
    let commands = "help|nots|zzzz|start 9|set|set hp 1|set hp 1|set hp x|set hq 1|note|note Rain|note|note off|\
        remember|remember Oil|remember Oil|memory|memory 1 x|forget|forget 1|forget 1|hide|hide zzz|hide jump|hide jump|\
        unhide zzz|unhide|unhide|ooc|persona|persona Kit|persona Kit|preset|preset x|module|next|next x|mute x|lore|cost|\
        unmute x|stage|reload|chats|resume x|track|track x|choices|choices on|choices off|roll 1d6|roll x|lock|lock hp|\
        lock hq|unlock hp|save|save a|save|load x|load a|unsave x|unsave a|undo|undo|redo|help all";
    for command in commands.split('|') {
        let answer = chat.command(&proxy, command);
        let without_marks = answer.split("[//]").next().unwrap();
        let prose = regex::regex!(r"`[^`\n]+`|\(http[^)]*\)").replace_all(without_marks, "");
        let has_english = regex::regex!("[A-Za-z]{2,} [a-z]{2,} [a-z]{2,}").is_match(&prose);
        assert!(has_chinese(&answer) && !has_english && !answer.contains(['{', '$']), "{command}: {answer}");
    }
}

#[test]
fn nothing_of_ours_reaches_the_model_or_loses_the_story_whatever_the_language_marks_and_spacing() {
    let proxy = Proxy::start();
    let forms = [("changes", "text"), ("full", "html"), ("full", "embed")];
    for (marks, (status, render)) in [true, false].into_iter().flat_map(|marks| forms.map(|form| (marks, form))) {
        let settings = json!({ "marks": marks, "status": status, "render": render });
        let mut chat = proxy.chat(&card_with(BAR, json!({})), settings).with_header(CHINESE);
        chat.command(&proxy, "start");
        let session = chat.session.clone();
        let mut stories = Vec::new();
        for turn in 0..4 {
            chat.headers = Vec::from_iter((turn != 1).then_some(CHINESE));
            stories.push(format!(
                "Fall {turn}, {marks} {render}.<UpdateVariable>_.add('hp', -1); _.add('hp', 'a)*(b');</UpdateVariable>"
            ));
            let shown = chat.say(&proxy, "I jump.", &*stories[turn]);
            assert!(shown.contains("`_.add('hp', 'a)*(b');`") && has_chinese(&shown) == (turn != 1), "{shown}");
            chat.history.last_mut().unwrap()["content"] = Vec::from_iter(shown.split_whitespace()).join(" ").into();
            chat.command(&proxy, "stage");
        }
        // Of an edited reply the model reads the client's copy.
        let edited = chat.history.len() - 3;
        chat.history[edited]["content"] = text_of(&chat.history[edited]).replace("Fall", "Slip").into();
        chat.say(&proxy, "And on.", "Yes.");
        let prompt = proxy.upstream.prompt();
        assert!(!has_chinese(&prompt) && !prompt.contains(['◈', '↗']) && !prompt.contains("agentrp"), "{prompt}");
        assert_eq!(replies(&proxy)[..3], stories[..3]);
        assert_eq!((&chat.session, &chat.state(&proxy)["hp"]), (&session, &json!(46)));

        let mut plain = Chat::new("plain-model");
        plain.history = chat.history;
        plain.say(&proxy, "Name this talk.", "A name.");
        assert!(!has_chinese(&proxy.upstream.prompt()), "{}", proxy.upstream.prompt());
    }
}

#[test]
fn with_no_marks_a_chinese_resume_is_told_from_its_refusal() {
    let proxy = Proxy::start();
    let mut story = proxy.chat(&game_card(), json!({ "marks": false, "language": "zh" }));
    let mut other = story.clone();
    story.say(&proxy, "I jump.", hurt("You fall.", 5));
    other.say(&proxy, "I run.", hurt("You trip.", 1));
    other.command(&proxy, "resume nothing");
    other.say(&proxy, "I get up.", "You stand.");
    assert!(proxy.upstream.prompt().contains("You trip."));

    assert!(other.command(&proxy, &format!("resume {}", story.session)).starts_with("*已接上之前的 3 条消息。*"));
    other.say(&proxy, "I climb.", hurt("You slip.", 5));
    let prompt = proxy.upstream.prompt();
    assert!(prompt.contains("You fall.") && !prompt.contains("You trip.") && !has_chinese(&prompt), "{prompt}");
    assert_eq!((&other.session, &other.state(&proxy)["hp"]), (&story.session, &json!(40)));
}

#[test]
fn a_quotation_of_the_stage_is_in_chinese_and_stays_out_of_the_prompt() {
    let proxy = Proxy::start();
    for marks in [true, false] {
        let mut chat = proxy.started(&game_card(), json!({ "marks": marks, "language": "zh" }));
        chat.say(&proxy, "I jump.", hurt("You fall.", 5));
        chat.act(&proxy, &json!({ "say": { "role": "user", "text": "I wave." } })).ok();
        proxy.upstream.will("She waves back.");
        chat.act(&proxy, &json!({ "trigger": {} })).ok();
        assert!(chat.say(&proxy, "I leave.", "She nods.").starts_with("> *舞台上的进展：*"));
        chat.say(&proxy, "Goodbye.", "Go.");
        let prompt = proxy.upstream.prompt();
        assert!(prompt.matches("She waves back.").count() == 1 && !has_chinese(&prompt), "{prompt}");
    }
}

#[test]
fn a_problem_is_stored_as_a_code_and_read_in_any_language() {
    let mut proxy = Proxy::start();
    let mut chat = proxy.started(&game_card(), json!({}));
    chat.say(&proxy, "I jump.", "Hm.<UpdateVariable>_.add('place', 1);</UpdateVariable>");
    proxy.restart();
    let path = format!("/admin/api/sessions/{}/nodes/3", chat.session);
    for (language, detail) in [
        ("en", "_.add('place', 1);: the value is neither a number nor a date"),
        ("zh", "_.add('place', 1);：这个值既不是数字也不是日期"),
    ] {
        let node = proxy.call("GET", &path, &[ADMIN, ("accept-language", language)], b"").ok().json();
        assert_eq!(node["problems"][0]["detail"], detail);
    }
}

#[test]
fn the_repair_is_asked_for_in_english() {
    let proxy = Proxy::start();
    let mut chat = proxy.started(&game_card(), json!({ "language": "zh", "repair_updates": true }));
    proxy.upstream.will(&*format!("Hm.{REFUSED}"));
    chat.say(&proxy, "I jump.", hurt("", 1));
    let prompt = proxy.upstream.prompt();
    assert!(prompt.contains("neither a number nor a date") && !has_chinese(&prompt), "{prompt}");
}
