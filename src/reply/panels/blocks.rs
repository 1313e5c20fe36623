//! The two forms in which panels go into a chat client's copy of a message.

use serde_json::json;

use crate::words::{Language, phrase};

/// A pattern for all that [`html_block`] and [`embed_block`] write, and for the first if a client cuts it short.
pub const PANEL_PATTERN: &str = concat!(
    r#"<div data-agentrp="panel">[^\n]*?(?:<!--agentrp-->|(?m:$))"#,
    r#"|<details\s[^<>]*id="agentrp-panel"[^<>]*>(?:\s*<summary>[^<>]*</summary>)?(?:\s*(?:▸[^<]*)?</details>)?"#,
);

/// Returns a block that the player can fold, around one line of sanitised HTML.
///
/// The `div` is there because some clients look for one before they draw any HTML.
pub fn html_block(html: &str, language: Language) -> String {
    let caption = language.say(&phrase!("reply-panel-caption"));
    format!(
        r#"<div data-agentrp="panel"><details open><summary>{caption}</summary>{html}</details></div><!--agentrp-->"#
    )
}

/// Returns the block in which Open WebUI shows a page that a tool made. Each of its three tags needs its own line.
///
/// `fallback` is Markdown for a client that shows the block as a fold.
pub fn embed_block(url: &str, fallback: &str, language: Language) -> String {
    let caption = language.say(&phrase!("reply-panel-caption"));
    let embeds = json!([url]).to_string().replace('&', "&amp;").replace('"', "&quot;");
    let attributes = format!(r#"type="tool_calls" done="true" id="agentrp-panel" name="{caption}" embeds="{embeds}""#);
    format!("<details {attributes}>\n<summary>{caption}</summary>{fallback}\n</details>")
}

#[test]
fn a_block_can_be_taken_out_again_and_leaves_the_story() {
    let pattern = regex::Regex::new(PANEL_PATTERN).unwrap();
    for block in [
        html_block("<details><div>HP</div></details>", Language::English),
        embed_block("http://127.0.0.1:8788/e/1?a&b", "\n\n▸ `1` I wait.", Language::Chinese),
    ] {
        for block in [block.replace('\n', " "), block] {
            assert_eq!(pattern.replace(&format!("<details>A</details>{block} B"), ""), "<details>A</details> B");
        }
    }
    assert_eq!(pattern.replace(&format!("A{}\nB", &html_block("HP", Language::English)[..40]), ""), "A\nB");
}
