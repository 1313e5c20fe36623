//! `/admin/api/library`, and the routes that fill it.

mod backup_report;
mod contents;
mod deletion;
mod describe;
mod downloads;
mod editing;
mod findings;
mod form;
mod grants;
mod imports;
mod reading;
mod receiving;
mod spool;
mod trial;
mod upload;

use crate::http::Routes;
pub use imports::Imports;
pub use receiving::Uploads;

/// Returns the routes, below `/admin/api`.
pub fn router() -> Routes {
    reading::router()
        .merge(downloads::router())
        .merge(upload::router())
        .merge(editing::router())
        .merge(deletion::router())
        .merge(grants::router())
        .merge(trial::router())
}

/// Returns the library's routes that a player does not have.
pub fn admin_router() -> Routes {
    upload::admin_router().merge(grants::admin_router())
}
