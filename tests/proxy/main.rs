//! Black-box tests: the real binary, over real sockets.
#![allow(clippy::unwrap_used)]

mod access;
mod clients;
mod command_line;
mod conformance;
mod conversation;
mod faults;
mod formats;
mod history_property;
mod library;
mod prompts;
mod providers;
mod sandbox;
mod state;
#[path = "../support/mod.rs"]
mod support;
