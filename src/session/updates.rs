//! A reply's update blocks, which an edit neither loses nor changes.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

/// A wrapped block, or a patch that stands alone.
static BLOCK: LazyLock<Regex> = LazyLock::new(|| {
    let names = ["updatevariable", "variableupdate", "update", "json_?patch"];
    let blocks = names.map(|name| format!("<{name}>.*?</{name}>")).join("|");
    Regex::new(&format!(r"(?is)\s*(?:{blocks})")).expect("a valid pattern")
});
/// A command of the plain syntax, which counts outside a block too.
static COMMAND: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"_\.(?:set|add|insert|assign|remove|unset|delete|move)\(\s*['"`].*"#).expect("a valid pattern")
});

/// Returns the text without its update blocks.
pub fn without_blocks(text: &str) -> Cow<'_, str> {
    BLOCK.replace_all(text, "")
}

/// Returns the text's update blocks, each with the space before it.
pub fn blocks(text: &str) -> String {
    BLOCK.find_iter(text).map(|block| block.as_str()).collect()
}

/// Returns the edited text of a reply, with the update blocks of the `old` one and no others.
pub fn with_blocks_of(old: &str, edited: &str) -> String {
    let kept = blocks(old);
    if blocks(edited) == kept {
        return edited.into();
    }
    format!("{}{kept}", without_blocks(edited))
}

/// Returns whether a text has an update block or a command.
pub fn has_any(text: &str) -> bool {
    memchr::memchr2(b'<', b'_', text.as_bytes()).is_some() && (BLOCK.is_match(text) || COMMAND.is_match(text))
}

/// Returns the blocks and commands in an edited reply that the `old` one lacks. Space is left out of them.
pub fn typed(old: &str, edited: &str) -> String {
    let letters = |text: &str| text.split_whitespace().collect::<String>();
    let old = letters(old);
    let words = without_blocks(edited);
    let updates = BLOCK.find_iter(edited).chain(COMMAND.find_iter(&words));
    updates.map(|update| letters(update.as_str())).filter(|update| !old.contains(update)).collect()
}

#[test]
fn an_edit_keeps_the_old_blocks_and_none_that_were_typed() {
    let old = "You fall.\n<UpdateVariable>\n<JSONPatch>[]</JSONPatch>\n</UpdateVariable> Ow.";
    let kept = "You land.\n<UpdateVariable>\n<JSONPatch>[]</JSONPatch>\n</UpdateVariable>";
    assert_eq!(with_blocks_of(old, "You land."), kept);
    assert_eq!(with_blocks_of(old, "You land. <update>_.set('hp', 9);</update>"), kept);
    assert_eq!(with_blocks_of(old, old), old);
    assert_eq!(typed(old, kept), "");
    assert_eq!(typed(old, "You land.\n_.set('hp', 9);"), "_.set('hp',9);");
}
