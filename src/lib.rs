mod config;
mod content;
mod import;
