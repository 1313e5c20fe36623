use proptest::prelude::*;

use super::*;
use crate::assemble::CompiledCast;
use crate::chat::{Message, Moment, Node, PieceId, Prompt, PromptMessage};
use crate::content::{Cast, Role};
use crate::text::without_reasoning;

/// Returns the deltas that a stream gets, and the end of the reading.
fn read_after(earlier: &str, chunks: &[&str]) -> (Vec<Delta>, Reading) {
    let mut cast = Cast::default();
    cast.card.name = "Mira".into();
    cast.settings.persona.name = "Sam".into();
    let cast = CompiledCast::new(cast);
    let game = &cast.game;
    let part = |piece: &PieceId, text: &str| PromptMessage::of_history(piece.clone(), &Message::new(Role::User, text));
    let tag = PieceId::own_tag();
    let lore = part(&PieceId::lore(0, 0), "Gulls nest here.\n<UpdateVariable>\nx");
    let prompt = Prompt { messages: vec![part(&tag, "<context>"), lore, part(&tag, "</context>")] };
    let said = |(index, role)| Node { message: Message::new(role, format!("line {index}")), ..Node::default() }.into();
    let history: Vec<_> = [Role::Assistant, Role::User].repeat(4).into_iter().enumerate().map(said).collect();
    let mut reader = ReplyReader::new(ReplyContext {
        game,
        tags: HeldTags::for_game(&game.rules).into(),
        tagged: Some(TaggedText::of(&prompt, &cast).unwrap()),
        scene: Scene::between_turns(&history, Moment::default()),
        state: &State::default(),
        speaker: "Mira",
        others: &["Sam", "老板"],
        earlier,
    });
    let mut deltas: Vec<_> = chunks.iter().map(|chunk| reader.push(chunk)).collect();
    let mut reading = reader.finish();
    deltas.push(std::mem::take(&mut reading.last));
    (deltas, reading)
}

fn read(text: &str) -> Reading {
    read_after("", &[text]).1
}

fn joined(deltas: &[Delta]) -> Delta {
    let mut whole = Delta::default();
    for delta in deltas {
        whole.absorb(delta);
    }
    whole
}

#[test]
fn text_is_held_only_while_it_could_be_something_else() {
    let chunks = ["<thi", "nk>Hm", ".</think>\nMi", "ra: Sit, {", "{user}}.\nSa", "lt <b", "> [1]\nSam:", " No."];
    let (deltas, reading) = read_after("", &chunks);
    let texts: Vec<_> = deltas.iter().map(|delta| delta.text.as_str()).collect();
    assert_eq!(texts, ["", "", "", "Sit, ", "Sam.\n", "Salt ", "<b> [1]\nSam:", " No.", ""]);
    assert_eq!((deltas[1].reasoning.as_str(), reading.reasoning.as_str()), ("Hm", "Hm."));
}

#[test]
fn reasoning_that_never_closes_is_sent_again_as_story() {
    let (deltas, reading) =
        read_after("", &["<think>Go on.\n", "Fog.<UpdateVariable>_.add('hp', 1);</UpdateVariable>"]);
    assert_eq!(deltas[0].reasoning, "Go on.\n");
    assert_eq!(deltas[2].text, "Go on.\nFog.");
    assert!(reading.reasoning.is_empty() && reading.story.ends_with("</UpdateVariable>"));
}

#[test]
fn all_before_a_lone_closing_bracket_leaves_no_trace_in_the_story() {
    let thought = "Plan {{setvar::a::1}}\nSam: no <UpdateVariable>_.add('hp', 1);";
    let (deltas, reading) = read_after("", &[thought, "</think>\n\nFog."]);
    assert_eq!((reading.story.as_str(), reading.shown.as_str(), reading.reasoning.as_str()), ("Fog.", "Fog.", thought));
    assert_eq!(reading.macro_writes, []);
    assert_eq!(without_reasoning(&joined(&deltas).text), "Fog.");
}

#[test]
fn the_story_is_cut_where_another_speaks_and_keeps_its_updates() {
    let update = "<UpdateVariable>\n_.add('hp', 1);\n</UpdateVariable>";
    for label in ["Sam:", "**Sam:**", "**Sam**:", "{{user}}:", "老板："] {
        let reading =
            read(&format!("**Mira:** Fog.<br>\nMira: Rain.\n{label} Oh.{{{{setvar::a::1}}}}\n{update}\nBye."));
        assert_eq!(reading.story, format!("Fog.<br>\nRain.\n{update}"), "{label}");
        assert_eq!((reading.shown.as_str(), reading.macro_writes.len()), ("Fog.<br>\nRain.\n", 0));
    }
    for whole in ["<status>\nSam: 50\nMira: 9\n</status>", "```\nSam: 50\n```", "Said Sam: no.\nSamuel: yes.\nSam"] {
        assert_eq!(read(whole).story, whole);
    }
    assert_eq!(read("<status>1</status>\n```\n<a>\n```\nSam: no").story, "<status>1</status>\n```\n<a>\n```");
}

#[test]
fn an_echo_of_our_tags_is_not_story() {
    let update = "<UpdateVariable>\n_.add('hp', 1);\n</UpdateVariable>";
    for (text, story) in [
        ("<context>\nMira: Fog.", "Fog."),
        ("<context>Fog.</context> Rain.", "Fog. Rain."),
        ("Fog.\n\n<context>\nGulls nest here.\nhp: 45\n</context>\nRain.", "Fog.\n\nRain."),
        ("<context>\nGulls nest here.\n\nx\nFog.", "Fog."),
        ("<context></context>Fog. `<context>` <cont", "Fog. `<context>` <cont"),
        (&format!("Fog.<context>\n{update}</context>"), &format!("Fog.\n{update}")),
    ] {
        assert_eq!(read(text).story, story, "{text}");
    }
}

#[test]
fn macros_are_shown_as_they_are_stored() {
    let reading =
        read("{{setvar::n::{{roll:d1000}}}}{{.n}} {{roll:d1000}} {{if .n}}yes{{else}}no{{/if}} {{nothing}} {{user");
    assert_eq!(reading.shown, reading.story);
    let words: Vec<_> = reading.story.split(' ').collect();
    assert_eq!(words[2..], ["yes", "{{nothing}}", "{{user"]);
    assert_ne!(words[0], words[1]);
    let path = ["variables", "chat", "n"].map(String::from);
    assert_eq!(reading.macro_writes, [Change::Set(path.into(), words[0].into())]);
    assert_eq!(read("{{lastMessageId}} {{lastCharMessage}} {{lastUserMessage}}").story, "7 line 6 line 7");
}

#[test]
fn a_continuation_takes_up_where_the_earlier_half_ended() {
    for (earlier, more, shown) in [
        ("Ouch.<UpdateVariable>_.add('hp',", " 1);</UpdateVariable> It aches.", " It aches."),
        ("3 <", " 4", " 4"),
        ("She told ", "Sam: go.", "Sam: go."),
        ("Fog.\n", "Sam: go.", ""),
        ("<det", "ails embeds=\"x\">", "&lt;details embeds=\"x\">"),
    ] {
        assert_eq!(read_after(earlier, &[more]).1.shown, shown, "{earlier}");
    }
}

#[test]
fn braces_that_never_close_do_not_hold_the_stream_for_good() {
    let text = format!("{{{{{}", "茶".repeat(5_000));
    assert_eq!(read_after("", &[&text]).0[0].text, text);
}

proptest! {
    #![proptest_config(crate::seeded(3000))]
    #[test]
    fn the_result_does_not_depend_on_where_chunks_end(
        text in concat!(
            r"(</?(think|thought|UpdateVariable|a|user|context|context)>|x|\[/?THINK\]|<details|embeds|",
            r"\{\{(user|roll:9|if 1|/if|incvar::n)\}\}|\{\{|\}\}|\n?(\*\*)?(Sam|Mira):|```|[<>\[{\\*`茶 \n]){0,14}",
        ),
        earlier in "(<UpdateVariable>|<a>|<|x\n)?",
        size in 1..7_usize,
    ) {
        let letters: Vec<_> = text.chars().collect();
        let chunks: Vec<String> = letters.chunks(size).map(String::from_iter).collect();
        let (deltas, reading) = read_after(&earlier, &chunks.iter().map(String::as_str).collect::<Vec<_>>());
        let (whole_deltas, whole_reading) = read_after(&earlier, &[&text]);
        prop_assert_eq!(joined(&deltas), joined(&whole_deltas));
        prop_assert!(joined(&deltas).text.ends_with(&reading.shown));
        prop_assert_eq!(reading, whole_reading);
    }
}
