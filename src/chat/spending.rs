//! What calls to models are for, what they take, and what that costs.

use std::ops::AddAssign;

use crate::config::Prices;

/// Why a model is called.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum CallPurpose {
    /// A client, the stage or a card's script has asked for the text.
    #[default]
    Reply,
    Tracker,
    Repair,
    Chronicle,
    Embedding,
}

/// The provider's own figures. None is unknown.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub struct Usage {
    /// Those read from the cache and written to it included.
    pub prompt_tokens: Option<u64>,
    pub cached_tokens: Option<u64>,
    pub cache_write_tokens: Option<u64>,
    pub completion_tokens: Option<u64>,
}

/// What some calls to models took, however they ended.
#[derive(Debug, Default, Clone, Copy, PartialEq)]
pub struct Spending {
    pub calls: u64,
    /// As the providers reported it.
    pub usage: Usage,
    /// An estimate of the tokens that they did not report, such as those of a reply that was stopped.
    pub unreported_tokens: u64,
    /// None if no call had a price.
    pub cost: Option<Cost>,
}

/// What a call cost at its upstream's `prices`, and how much more it would have cost with no cache.
#[derive(Debug, Default, Clone, Copy, PartialEq)]
pub struct Cost {
    pub paid: f64,
    pub saved: f64,
}

impl CallPurpose {
    /// Every purpose.
    pub const ALL: [Self; 5] = [Self::Reply, Self::Tracker, Self::Repair, Self::Chronicle, Self::Embedding];

    /// Returns the purpose of this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|purpose| purpose.as_str() == name)
    }

    /// Returns its name in `x-agentrp-purpose`, which is also part of the data's format.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Reply => "reply",
            Self::Tracker => "tracker",
            Self::Repair => "repair",
            Self::Chronicle => "chronicle",
            Self::Embedding => "embedding",
        }
    }

    /// Returns whether such calls run in the background, where no player waits for them.
    pub fn is_chore(self) -> bool {
        matches!(self, Self::Chronicle | Self::Embedding)
    }
}

impl Spending {
    /// Returns all tokens read and written, reported or not.
    pub fn tokens(&self) -> u64 {
        self.usage.tokens().saturating_add(self.unreported_tokens)
    }
}

impl Usage {
    /// Returns the tokens read and written, as far as they are known.
    pub fn tokens(&self) -> u64 {
        self.prompt_tokens.unwrap_or(0).saturating_add(self.completion_tokens.unwrap_or(0))
    }

    /// Returns the prompt's tokens that were neither read from the cache nor written to it.
    pub fn fresh_tokens(&self) -> Option<u64> {
        // Some gateways leave the cache's share out of `prompt_tokens`.
        let less_read = self.prompt_tokens?.saturating_sub(self.cached_tokens.unwrap_or(0));
        Some(less_read.saturating_sub(self.cache_write_tokens.unwrap_or(0)))
    }

    /// Returns what these tokens cost. Returns `None` if the prompt's size is unknown.
    pub fn cost(&self, prices: &Prices) -> Option<Cost> {
        let millions = |tokens: Option<u64>| tokens.unwrap_or(0) as f64 / 1e6;
        let fresh = millions(Some(self.fresh_tokens()?));
        let read = millions(self.cached_tokens);
        let written = millions(self.cache_write_tokens);
        let for_cache = read * prices.cached + written * prices.cache_write_or_input();
        Some(Cost {
            paid: fresh * prices.input + for_cache + millions(self.completion_tokens) * prices.output,
            saved: (read + written) * prices.input - for_cache,
        })
    }
}

impl AddAssign for Usage {
    /// Adds the figures. One stays unknown only if it is unknown on both sides.
    fn add_assign(&mut self, other: Self) {
        let sum = |own: Option<u64>, more: Option<u64>| own.into_iter().chain(more).reduce(u64::saturating_add);
        self.prompt_tokens = sum(self.prompt_tokens, other.prompt_tokens);
        self.cached_tokens = sum(self.cached_tokens, other.cached_tokens);
        self.cache_write_tokens = sum(self.cache_write_tokens, other.cache_write_tokens);
        self.completion_tokens = sum(self.completion_tokens, other.completion_tokens);
    }
}

impl AddAssign for Spending {
    fn add_assign(&mut self, other: Self) {
        self.calls += other.calls;
        self.usage += other.usage;
        self.unreported_tokens += other.unreported_tokens;
        if let Some(cost) = other.cost {
            let sum = self.cost.get_or_insert_default();
            sum.paid += cost.paid;
            sum.saved += cost.saved;
        }
    }
}

#[test]
fn a_call_is_priced_by_its_kinds_of_tokens() {
    let prices = Prices { input: 4.0, cached: 0.5, cache_write: Some(5.0), output: 20.0 };
    let millions = |count: u64| Some(count * 1_000_000);
    let usage = Usage {
        prompt_tokens: millions(10),
        cached_tokens: millions(7),
        cache_write_tokens: millions(2),
        completion_tokens: millions(1),
    };
    assert_eq!(usage.cost(&prices), Some(Cost { paid: 37.5, saved: 22.5 }));
    assert_eq!(Usage { prompt_tokens: millions(1), ..usage }.fresh_tokens(), Some(0));
    assert_eq!(Usage::default().cost(&prices), None);
}
