//! What the layouts keep in place from turn to turn.

use proptest::prelude::*;

use super::stories::story;
use crate::chat::{Prompt, Zone};
use crate::config::Shape;
use crate::content::{DepthInjections, Layout, Settings};

fn text_in(prompt: &Prompt, zones: &[Zone]) -> String {
    let messages = prompt.messages.iter().filter(|message| message.zone().is_some_and(|zone| zones.contains(&zone)));
    messages.map(|message| format!("<{:?}>{}", message.role, message.text())).collect()
}

proptest! {
    #![proptest_config(crate::seeded(150))]
    #[test]
    fn layouts_keep_their_prefix_and_lose_no_piece(story in story(&[""]).prop_filter("alone", |story| !story.is_group())) {
        let authored = story.play(&Settings { layout: Layout::Authored, ..Settings::default() }, Shape::Verbatim);
        for (layout, depth_injections, steady) in [
            (Layout::Cached, DepthInjections::Tail, &[Zone::Prefix, Zone::History][..]),
            (Layout::Append, DepthInjections::Tail, &[Zone::Prefix, Zone::History]),
            (Layout::Auto, DepthInjections::Keep, &[Zone::Prefix]),
        ] {
            let prompts = story.play(&Settings { layout, depth_injections, ..Settings::default() }, Shape::Verbatim);
            for pair in prompts.windows(2) {
                let [before, after] = [0, 1].map(|at| text_in(&pair[at], steady));
                prop_assert!(after.starts_with(&before), "{layout:?} moved:\n{before}\n{after}");
            }
            for (prompt, reference) in prompts.iter().zip(&authored) {
                let text = text_in(prompt, &[Zone::Prefix, Zone::History, Zone::Tail]);
                for part in reference.messages.iter().flat_map(|message| &message.parts) {
                    prop_assert!(text.contains(part.text.trim()), "{layout:?} lost {:?}:\n{text}", part.text);
                }
            }
        }
    }
}
