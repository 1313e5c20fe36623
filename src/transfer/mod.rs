//! Chats and whole backups, in and out.

pub mod backup;
pub mod chat;
