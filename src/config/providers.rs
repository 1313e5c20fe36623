//! Looking up `providers.toml`, the one list of the providers that are known by name.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{BaseUrl, Dialect};

/// A service or a program that runs models.
#[derive(Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = KnownProvider)]
pub struct Provider {
    /// What the model rules call it, and the name that the console gives its upstream.
    pub id: String,
    /// What people call it.
    pub name: String,
    /// Its address. Unless its hosting is shared, this is an example.
    pub base_url: String,
    /// What it speaks at `base_url`.
    #[serde(default)]
    #[schema(required)]
    pub dialect: Dialect,
    #[serde(default)]
    #[schema(required)]
    pub hosting: Hosting,
    /// The hosts that it is known by, each with those below it. A program that runs anywhere has none.
    #[serde(default)]
    hosts: Vec<String>,
}

/// Where a provider runs, which tells what its user must be asked for.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Hosting {
    /// All customers have the same address, and need a key.
    #[default]
    Shared,
    /// Each customer has an address of their own, and needs a key.
    Dedicated,
    /// The user runs it, at any address, and it may need no key.
    Local,
}

#[derive(Deserialize)]
struct ProviderList {
    provider: Vec<Provider>,
}

static LIST: LazyLock<ProviderList> =
    LazyLock::new(|| toml::from_str(include_str!("providers.toml")).expect("a test reads the list"));

impl Provider {
    /// Returns every provider, in the order that the console offers them.
    pub fn all() -> &'static [Self] {
        &LIST.provider
    }

    /// Returns the provider that an address belongs to, judging by its host.
    pub fn at(base_url: &BaseUrl) -> Option<&'static Self> {
        let host = base_url.host().trim_end_matches('.');
        Self::all().iter().find(|provider| provider.hosts.iter().any(|known| is_at_or_below(host, known)))
    }

    /// Returns the dialect to speak at an address for which none is given.
    ///
    /// The path counts too, since Gemini has an endpoint for Chat Completions below its own.
    pub(super) fn dialect_at(base_url: &BaseUrl) -> Dialect {
        let has_same_path = |provider: &&Self| {
            BaseUrl::try_from(provider.base_url.clone()).is_ok_and(|own| own.path() == base_url.path())
        };
        Self::at(base_url).filter(has_same_path).map_or(Dialect::Openai, |provider| provider.dialect)
    }
}

fn is_at_or_below(host: &str, domain: &str) -> bool {
    host.strip_suffix(domain).is_some_and(|labels| labels.is_empty() || labels.ends_with('.'))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use serde_json::json;

    use super::*;

    fn id_at(address: &str) -> Option<&'static str> {
        Provider::at(&address.to_owned().try_into().unwrap()).map(|provider| provider.id.as_str())
    }

    #[test]
    fn each_provider_has_its_own_id_and_is_found_at_its_address_unless_it_is_local() {
        let mut ids = BTreeSet::new();
        for provider in Provider::all() {
            assert!(ids.insert(&provider.id), "{} is listed twice", provider.id);
            let wanted = (provider.hosting != Hosting::Local).then_some(provider.id.as_str());
            assert_eq!(id_at(&provider.base_url), wanted);
        }
    }

    #[test]
    fn a_provider_is_found_at_any_of_its_hosts_and_below_them() {
        assert_eq!(id_at("https://api.moonshot.cn/v1"), Some("moonshot"));
        assert_eq!(id_at("https://EU.OpenRouter.ai./api/v1"), Some("openrouter"));
        assert_eq!(id_at("https://notopenrouter.ai/api/v1"), None);
        assert_eq!(id_at("https://openrouter.ai.example/api/v1"), None);
    }

    #[test]
    fn the_manual_lists_the_same_providers() {
        let (_, table) = include_str!("../../docs/play/clients.md").split_once("| Provider | `base_url` |").unwrap();
        let rows = table.lines().skip(2).take_while(|line| line.starts_with('|'));
        let documented: Vec<Vec<&str>> = rows
            .map(|row| row.split('|').skip(1).take(3).map(|cell| cell.trim_matches([' ', '`'])).collect())
            .collect();
        let listed: Vec<_> = Provider::all()
            .iter()
            .map(|provider| json!([provider.name, provider.base_url, provider.dialect]))
            .collect();
        assert_eq!(json!(documented), json!(listed));
    }
}
