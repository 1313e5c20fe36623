//! Black-box tests: the real binary, over real sockets.
#![allow(clippy::unwrap_used)]

mod access;
mod api_errors;
mod architecture;
mod billing;
mod chat_export;
mod clients;
mod command_line;
mod context_size;
mod conversation;
mod database;
mod defaults;
mod durability;
mod fairness;
mod faults;
mod forged_embeds;
mod formats;
mod game;
mod groups;
mod history_property;
mod library;
mod memory;
mod network;
mod openapi;
mod operating;
mod outgoing_links;
mod players;
mod prompts;
mod providers;
mod replicas;
mod sandbox;
mod saved_providers;
mod scripts;
mod seeded;
mod sessions;
mod sites;
mod state;
mod story;
#[path = "../support/mod.rs"]
mod support;
mod tracker;
mod warm_and_cold;
mod wire;
mod workers;
