//! Finding the modules that code imports: our own in the binary, and the card's by asking the proxy.

use rquickjs::loader::{ImportAttributes, Loader, Resolver};
use rquickjs::{Ctx, Exception, Module, Result};
use serde_json::json;
use url::Url;

use super::link::ask;
use crate::sandbox::fuel::Fuel;
use crate::sandbox::{browser_file, built_in_module};

/// What the names of the modules in `frames/` begin with.
pub const OWN_FILES: &str = "agentrp:/";

/// Lets a card import only complete HTTPS URLs, and paths relative to those.
pub struct ModuleResolver;

/// Compiles a module by its resolved name.
pub struct ModuleLoader(pub Fuel);

impl Resolver for ModuleResolver {
    fn resolve<'js>(
        &mut self,
        js: &Ctx<'js>,
        base: &str,
        name: &str,
        _: Option<ImportAttributes<'js>>,
    ) -> Result<String> {
        let is_ours = base.is_empty() || base.starts_with(OWN_FILES);
        if is_ours && name.starts_with("script:") {
            return Ok(name.into());
        }
        let is_relative = name.starts_with(['.', '/']);
        let url = if is_relative { Url::parse(base).and_then(|base| base.join(name)) } else { Url::parse(name) };
        match url {
            Ok(url) if is_ours || url.scheme() == "https" => Ok(url.into()),
            _ => Err(cannot_import(js, name, "only complete HTTPS URLs are allowed")),
        }
    }
}

impl Loader for ModuleLoader {
    fn load<'js>(&mut self, js: &Ctx<'js>, name: &str, _: Option<ImportAttributes<'js>>) -> Result<Module<'js>> {
        declare(js, name, &self.0)
    }
}

/// Compiles the module `name` without running it. A later import finds it.
pub fn declare<'js>(js: &Ctx<'js>, name: &str, fuel: &Fuel) -> Result<Module<'js>> {
    let own = name.strip_prefix(OWN_FILES).and_then(browser_file).or_else(|| built_in_module(name));
    if let Some(source) = own {
        return Module::declare(js.clone(), name, source);
    }
    let question = json!({ "content": { "method": "module", "args": name }, "variables": {} });
    match serde_json::from_str::<String>(&ask(js, &question.to_string(), fuel)?) {
        Ok(source) => Module::declare(js.clone(), name, source),
        Err(_) => Err(cannot_import(js, name, "it has not been approved and fetched")),
    }
}

fn cannot_import(js: &Ctx, name: &str, reason: &str) -> rquickjs::Error {
    Exception::throw_message(js, &format!("cannot import {name}: {reason}"))
}
