//! Black-box tests: the real binary, over real sockets.
#![allow(clippy::unwrap_used)]

mod access;
mod callers;
mod clients;
mod command_line;
mod conversation;
mod database;
mod described;
mod durability;
mod export;
mod faults;
mod folders;
mod forged_embeds;
mod formats;
mod game;
mod gate;
mod groups;
mod history_property;
mod library;
mod meaning;
mod memory;
mod moving;
mod operating;
mod outgoing_links;
mod players;
mod prompts;
mod providers;
mod reach;
mod replicas;
mod sandbox;
mod scripts;
mod seeded;
mod sessions;
mod setup;
mod shelf;
mod state;
mod story;
#[path = "../support/mod.rs"]
mod support;
mod table;
mod warm_and_cold;
mod wire;
mod workers;
