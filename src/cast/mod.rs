//! A profile resolved and compiled, with its grants and imports. It is all that a turn needs of the library.

mod cache;
mod fetch;
mod grants;
mod imported;
mod loaded;
mod manifest;
mod modules;
mod permissions;
mod pinning;
mod preflight;
mod roster;
mod trial;

pub use cache::Casts;
pub use fetch::{Fetcher, is_public};
pub use grants::{GrantList, Grants};
pub use loaded::LoadedCast;
pub use permissions::{Permissions, ResourceClass, https_origin};
#[cfg(test)]
pub use roster::{MemberCard, form as form_roster};
pub use trial::TrialCast;
