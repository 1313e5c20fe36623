//! Finding and opening the data that a command works on.

use std::path;
use std::sync::Arc;

use super::Result;
use super::files::print_line;
use crate::cast::{Casts, Grants};
use crate::config::Config;
use crate::library::{Libraries, Pictures};
use crate::live::{Engine, Sessions};
use crate::sandbox::Sandbox;
use crate::store::{DATABASE, Store};

/// The stored data, with the parts that read and change it.
pub struct Data {
    pub store: Arc<Store>,
    pub libraries: Arc<Libraries>,
    pub pictures: Arc<Pictures>,
    pub grants: Arc<Grants>,
    pub casts: Arc<Casts>,
    pub sessions: Sessions,
    pub engine: Arc<Engine>,
    configured_upstreams: Vec<String>,
}

/// What a command does if there is no data where it looks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum IfMissing {
    Make,
    Refuse,
}

impl Data {
    /// Opens the data that a config names, after making or migrating it.
    pub async fn open(config: &Config) -> Result<Self> {
        let store = Arc::new(Store::open(&config.data_dir, config.database_url.as_ref()).await?);
        let sandbox = Arc::new(Sandbox::new(std::env::current_exe()?));
        let libraries =
            Libraries::new(Arc::clone(&store), Arc::clone(&sandbox)).with_defaults(config.defaults.clone())?;
        let grants = Arc::new(Grants::new(Arc::clone(&store), config.allow_private_imports));
        let casts = Arc::new(Casts::new(Arc::clone(&store), Arc::clone(&grants)));
        Ok(Self {
            libraries: libraries.into(),
            pictures: Pictures::new(Arc::clone(&store)).into(),
            sessions: Sessions::new(Arc::clone(&store), Arc::clone(&casts)),
            engine: Engine::new(sandbox).into(),
            configured_upstreams: config.upstreams.iter().map(|upstream| upstream.name.to_string()).collect(),
            store,
            grants,
            casts,
        })
    }

    /// Returns the names of the upstreams in the config, and of those that were saved in the console.
    pub async fn upstream_names(&self) -> Result<Vec<String>> {
        let saved = self.store.providers().await?.into_iter().map(|provider| provider.name);
        Ok(self.configured_upstreams.iter().cloned().chain(saved).collect())
    }
}

/// Returns where the data is, for people. The address of a database may hold its password, and is left out.
pub fn place_of(config: &Config) -> Result<String> {
    if config.database_url.is_some() {
        return Ok("the PostgreSQL database at `database_url`".into());
    }
    Ok(path::absolute(&config.data_dir)?.display().to_string())
}

/// Says which data a command uses, or fails if there is none and it is not to be made.
pub fn announce(config: &Config, if_missing: IfMissing) -> Result<()> {
    let place = place_of(config)?;
    let is_new = config.database_url.is_none() && !config.data_dir.join(DATABASE).is_file();
    if is_new && if_missing == IfMissing::Refuse {
        return Err(format!(
            "there is no library in {place}. Run this in the folder where the proxy runs, or name its data folder with \
             --data-dir or its settings with --config"
        )
        .into());
    }
    print_line(&format!("Data: {place}{}", if is_new { " (new)" } else { "" }));
    Ok(())
}
