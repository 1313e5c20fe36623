//! Tests that build whole prompts. SillyTavern's recorded ones are played in `tests/`.

mod caching;
mod meaning;
mod scripted_lore;
mod stories;
