//! Properties of the layouts. SillyTavern's recorded prompts are played in `tests/`.

mod caching;
mod meaning;
mod stories;
