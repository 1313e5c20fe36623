use serde_json::json;

use super::*;
use crate::chat::{Message, Moment, NodeOrigin, STAT_DATA, State};
use crate::content::Role;
use crate::reply::display_rules;
use crate::text::{Scene, Vocabulary};

const PLACEHOLDER: &str = "<StatusPlaceHolderImpl/>";

/// Runs `show` on a reply in a game with these display rules.
fn shown<T>(rules: &[(&str, &str)], reply: &str, show: fn(&Node, &HeldTags, &Rules, &mut Expander) -> T) -> T {
    let rules = display_rules(rules);
    let mut state = State::default();
    let data = json!({ "hp": 45, "place": "<img src=x> ![x](y)" });
    state.variables.edit(Scope::Message).insert(STAT_DATA.into(), data);
    let node = Node { origin: NodeOrigin::Model, message: Message::new(Role::Assistant, reply), ..Node::default() };
    let vocabulary = Vocabulary::default();
    let mut expander = Expander::new(&vocabulary, Scene::between_turns(&[], Moment::default()), &state);
    show(&node, &HeldTags::for_game(&rules), &rules, &mut expander)
}

#[test]
fn a_bar_comes_without_the_story_its_highlights_or_its_update() {
    let rules = [
        ("/ghost/g", "<span class='eerie'>ghost</span>"),
        (r"/<UpdateVariable>(.*)<\/UpdateVariable>/s", "<details>$1</details>"),
        (PLACEHOLDER, "<style>i{color:red}</style><div><i>HP {{get_message_variable::stat_data.hp}}</i></div>"),
    ];
    let reply = "<story>\nA ghost waits.\n\n<div>A sign.</div>\n\nThe ghost goes.\n</story>\n\
        <UpdateVariable>_.add('hp', -5);</UpdateVariable>";
    let bar = "<style>i{color:red}</style><div><i>HP 45</i></div>";
    assert_eq!(shown(&rules, reply, panels), [Section::Styled(bar.into())]);
}

#[test]
fn a_bar_may_be_a_line_of_text_or_be_made_from_the_models_words() {
    let line = shown(&[(PLACEHOLDER, "<b>HP</b> 45")], "You fall.", panels);
    assert_eq!(line, [Section::Styled("<p><b>HP</b> 45</p>".into())]);
    let boxed = shown(&[(r"/<mood>(.*)<\/mood>/", "<div>$1</div>")], "You fall.\n\n<mood>sore</mood>", panels);
    assert_eq!(boxed, [Section::Styled("<div>sore</div>".into())]);
}

#[test]
fn a_frame_around_the_whole_story_is_no_panel() {
    assert_eq!(shown(&[("/^(.+)$/s", "<div class='paper'>$1</div>")], "You fall.", panels), []);
}

#[test]
fn a_frontend_is_a_panel_but_cannot_be_inlined() {
    let rules = [(PLACEHOLDER, "```html\n<body>HP</body>\n```")];
    assert_eq!(shown(&rules, "You fall.", panels), [Section::Frontend("<body>HP</body>\n".into())]);
    assert_eq!(shown(&rules, "You fall.", inline_panels), InlinePanels { html: String::new(), has_frontend: true });
}

#[test]
fn an_inlined_bar_keeps_its_looks_and_cannot_run_load_or_cover_anything() {
    let bar = r#"<style>.bar { color: red; position: fixed; background: URL(http://x.test/a) }
body { display: none }</style>
<div class="bar" id="send" onclick="go()">
  <img src="http://x.test/b"><a href="http://x.test/c">HP</a><script>go()</script>
</div>"#;
    let html = shown(&[(PLACEHOLDER, bar)], "You fall.", inline_panels).html;
    assert_eq!(html, r#"<div style="color:red">&#10;<img>HP&#10;</div>"#);
}

#[test]
fn a_value_in_an_inlined_bar_stays_text() {
    let rules = [(PLACEHOLDER, "<div>{{get_message_variable::stat_data.place}}</div>")];
    assert_eq!(shown(&rules, "You sail.", inline_panels).html, "<div>&lt;img src=x&gt; !&#91;x](y)</div>");
}
