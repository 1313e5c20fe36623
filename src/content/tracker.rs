//! The setting that says what a second call to a model keeps track of.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::openapi::schema::{AdditionalProperties, ObjectBuilder, OneOfBuilder, Type};
use utoipa::openapi::{RefOr, Schema};
use utoipa::{PartialSchema, ToSchema};

/// The most lines that can be suggested, so that one digit picks any.
pub const MAX_CHOICES: u8 = 9;

/// What is tracked. It is written as a name, or as a JSON Schema.
#[derive(Debug, Default, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Value", into = "Value")]
pub enum Tracker {
    #[default]
    Off,
    Scene,
    Adventure,
    /// The card's own variables.
    Card,
    /// A sheet of the player's own.
    Schema(Arc<Value>),
}

impl Tracker {
    const NAMED: [Self; 4] = [Self::Off, Self::Scene, Self::Adventure, Self::Card];

    /// Returns the tracker of this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::NAMED.into_iter().find(|tracker| tracker.name() == name)
    }

    /// Returns its name, which for any schema is `own`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Off => "off",
            Self::Scene => "scene",
            Self::Adventure => "adventure",
            Self::Card => "card",
            Self::Schema(_) => "own",
        }
    }
}

impl TryFrom<Value> for Tracker {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        if value.is_object() {
            return Ok(Self::Schema(value.into()));
        }
        value.as_str().and_then(Self::named).ok_or(r#"expected "off", "scene", "adventure", "card" or a JSON Schema"#)
    }
}

impl From<Tracker> for Value {
    fn from(tracker: Tracker) -> Self {
        match tracker {
            Tracker::Schema(schema) => Arc::unwrap_or_clone(schema),
            named => named.name().into(),
        }
    }
}

impl PartialSchema for Tracker {
    fn schema() -> RefOr<Schema> {
        let names = Self::NAMED.map(|tracker| tracker.name());
        let name = ObjectBuilder::new().schema_type(Type::String).enum_values(Some(names));
        let own = ObjectBuilder::new().additional_properties(Some(AdditionalProperties::FreeForm(true)));
        OneOfBuilder::new().item(name).item(own).into()
    }
}

impl ToSchema for Tracker {}
