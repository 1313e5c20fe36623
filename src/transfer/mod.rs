//! Whole backups in, and chats out. An imported chat waits in the library until `/rp resume` plays it.

pub mod backup;
pub mod chat;
mod credentials;
pub mod download;
pub mod export;
mod index;
mod snapshots;
