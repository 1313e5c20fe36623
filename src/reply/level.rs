//! How much a chat client can draw, and the signs by which clients are known.

use crate::content::Render;

/// Two of the tools that Open WebUI offers a model unless told not to.
const OPEN_WEBUI_TOOLS: [&str; 2] = ["get_current_timestamp", "search_chats"];

/// The richest form in which a reply shows a card's panels.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub enum RenderLevel {
    /// A link to the stage.
    #[default]
    Markdown,
    /// Sanitised HTML in the reply.
    Html,
    /// A live frame in the reply, in Open WebUI's format.
    Embed,
}

/// What a request gives away about its client.
#[derive(Debug, Default)]
pub struct ClientSigns<'a> {
    /// `User-Agent`.
    pub agent: &'a str,
    /// `X-Title`.
    pub title: &'a str,
    /// The names of the tools that it offers.
    pub tools: Vec<&'a str>,
}

impl ClientSigns<'_> {
    /// Returns what the client is known to draw, or `None` for an unknown client.
    pub fn level(&self) -> Option<RenderLevel> {
        if self.agent.contains("aiohttp/") && OPEN_WEBUI_TOOLS.iter().all(|tool| self.tools.contains(tool)) {
            return Some(RenderLevel::Embed);
        }
        let is_silly_tavern = self.agent.starts_with("node-fetch");
        if is_silly_tavern || self.agent.starts_with("RikkaHub") || self.title == "Cherry Studio" {
            return Some(RenderLevel::Html);
        }
        None
    }
}

impl RenderLevel {
    /// Returns the level for a profile's `render`. A `known` client never gets a form that it would print as source.
    pub fn choose(render: Render, known: Option<Self>) -> Self {
        match (render, known) {
            (Render::Text, _) | (Render::Auto, None) | (Render::Html, Some(Self::Embed)) => Self::Markdown,
            (_, Some(known)) => known,
            (Render::Html, None) => Self::Html,
            (Render::Embed, None) => Self::Embed,
        }
    }
}

#[test]
fn each_client_gets_the_richest_form_that_it_draws_and_the_profile_allows() {
    use RenderLevel::{Embed, Html, Markdown};
    let python = "Python/3.11 aiohttp/3.12.15";
    for (agent, title, tools, wanted) in [
        (python, "", &OPEN_WEBUI_TOOLS[..], [Markdown, Embed, Markdown, Embed]),
        (python, "", &["read"], [Markdown, Markdown, Html, Embed]),
        ("node-fetch", "", &[], [Markdown, Html, Html, Html]),
        ("RikkaHub-Android/2.4", "", &[], [Markdown, Html, Html, Html]),
        ("Mozilla/5.0", "Cherry Studio", &[], [Markdown, Html, Html, Html]),
    ] {
        let known = ClientSigns { agent, title, tools: tools.into() }.level();
        let chosen =
            [Render::Text, Render::Auto, Render::Html, Render::Embed].map(|render| RenderLevel::choose(render, known));
        assert_eq!(chosen, wanted, "{agent}");
    }
}
