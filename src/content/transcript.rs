//! A chat as SillyTavern saves it: one line of play, with the swipes beside each message.

use super::{Object, Role};

#[derive(Debug, Default)]
pub struct Transcript {
    pub user_name: String,
    pub character_name: String,
    /// The chat scope as it stood at the end.
    pub variables: Object,
    pub messages: Vec<TranscriptMessage>,
}

#[derive(Debug)]
pub struct TranscriptMessage {
    pub role: Role,
    /// Shown to the player but never to the model.
    pub hidden: bool,
    pub sent_at: String,
    pub chosen: Swipe,
    pub swipes_before: Vec<Swipe>,
    pub swipes_after: Vec<Swipe>,
}

#[derive(Debug, Default, Clone)]
pub struct Swipe {
    pub text: String,
    /// The message scope, if the chat was saved with one.
    pub variables: Option<Object>,
}
