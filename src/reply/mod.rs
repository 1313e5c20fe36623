//! The model's text as the player sees it: plain in the chat client, and in full on the stage.

mod blocks;
mod choices;
mod client_rules;
mod display;
mod embeds;
mod filter;
mod game_panel;
mod held_tag;
mod level;
mod markup;
mod panels;
mod reader;
mod rewriter;
mod status;
mod tags;

pub use blocks::{teaser, without_updates};
pub use choices::{CHOICE_PATTERN, inert_line, numbered_choices};
pub use display::{Section, display_text, has_html, prose_html, render};
pub use embeds::{EmbedGuard, disarm_embeds};
#[cfg(any(test, fuzzing))]
pub use filter::{Filter, Segment};
pub use game_panel::GamePanel;
pub use level::{ClientSigns, RenderLevel};
pub use panels::{PANEL_PATTERN, embed_block, html_block, inline_panels, panels};
pub use reader::{Reading, ReplyContext, ReplyReader};
pub use rewriter::client_copy;
pub use status::{Disclosure, STATUS_PATTERN, changes_line, code_span, outcome_of_roll, roll_line, state_table};
pub use tags::HeldTags;

/// Whether more of a text is to come, and so whether a step may hold any of it back.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Flow {
    More,
    End,
}

/// Compiles pairs of a pattern and its replacement as display rules for replies.
#[cfg(any(test, fuzzing))]
pub fn display_rules(pairs: &[(&str, &str)]) -> crate::text::Rules {
    use crate::content::{Cast, Rule, Source};
    let base = Rule { enabled: true, display: true, sources: vec![Source::Assistant], ..Rule::default() };
    let rule = |&(find, replace): &(&str, &str)| Rule { find: find.into(), replace: replace.into(), ..base.clone() };
    crate::text::Rules::new(&Cast { global_rules: pairs.iter().map(rule).collect(), ..Cast::default() })
}
