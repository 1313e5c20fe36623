//! A profile as the admin reads and writes it: resolved values, with the names of those that are its own.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use utoipa::ToSchema;

use crate::chat::ContentHash;
use crate::content::{Object, Persona, PersonaChoice, Profile, ProfilePatch, Settings, SettingsPatch};
use crate::words::{Phrase, phrase};

/// What a profile or the defaults were given, and what that resolves to.
pub struct ProfileView {
    pub given: ProfilePatch,
    pub resolved: Profile,
}

/// The values that a profile or the defaults come to, with all that they inherit.
#[derive(Serialize, ToSchema)]
pub struct ResolvedProfile {
    #[serde(flatten)]
    #[schema(inline)]
    profile: Profile,
    /// There, and true, if a player is looking at a profile of the host's.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    shared: bool,
    /// The fields that are not inherited, such as `card` and `world_info.scan_depth`.
    own: Vec<String>,
    /// Library ids that it would inherit, or that its card links to, and that it leaves out.
    without: Vec<String>,
}

impl ProfileView {
    /// Returns the form that the admin API gives.
    pub fn describe(&self) -> ResolvedProfile {
        let mut profile = self.resolved.clone();
        if profile.persona_id.is_some() {
            let Persona { name, description, .. } = profile.settings.persona;
            profile.settings.persona = Persona { name, description, ..Persona::default() };
        }
        ResolvedProfile {
            shared: profile.is_shared,
            profile,
            own: self.given.names(),
            without: self.given.without.clone(),
        }
    }

    /// Returns a text that changes whenever [`Self::describe`] does.
    pub fn version(&self) -> String {
        ContentHash::of(json!(self.describe()).to_string().as_bytes()).0[..16].into()
    }
}

/// What was sent to be stored.
pub struct ProfileForm {
    fields: ProfilePatch,
    own: Option<Vec<String>>,
    /// The library persona that the form's `persona` may be a copy of.
    pub persona_id: Option<String>,
}

impl ProfileForm {
    /// Checks the names and types of the fields. An error names the one that is wrong.
    pub fn read(mut body: Object) -> Result<Self, Phrase> {
        body.shift_remove("name");
        body.shift_remove("shared");
        let own: Option<Vec<String>> = take(&mut body, "own")?;
        let persona_id = take(&mut body, "persona_id")?;
        let without: Option<Vec<String>> = take(&mut body, "without")?;
        // Null means the same as leaving a field out, unless the form says which fields are its own.
        if own.is_none() {
            body.retain(|_, value| !value.is_null());
        }
        for (name, value) in &mut body {
            let is_section = matches!(name.as_str(), "world_info" | "memory");
            if !matches!(name.as_str(), "global_variables" | "tracker") && (own.is_none() || !is_section) {
                drop_nulls(value);
            }
        }
        check_fields(&body)?;
        let fields = ProfilePatch { without: without.unwrap_or_default(), ..parse(body.into())? };
        Ok(Self { fields, own, persona_id })
    }

    /// Returns the names of the upstreams that the form sends anything to.
    pub fn upstreams(&self) -> impl Iterator<Item = &str> {
        self.fields.upstreams()
    }

    /// Stores the persona as a link to `id`, if the form's own copy of it is missing or unchanged.
    pub fn link_persona(&mut self, id: &str, linked: &Persona) {
        let is_copy = |sent: &PersonaChoice| match sent {
            PersonaChoice::Written(sent) => sent.name == linked.name && sent.description == linked.description,
            PersonaChoice::Library(_) => false,
        };
        if self.fields.persona.as_ref().is_none_or(is_copy) {
            self.fields.persona = Some(PersonaChoice::Library(id.into()));
        }
    }

    /// Returns the fields to store, over `inherited` and in place of `before`.
    pub fn into_given(mut self, inherited: &ProfilePatch, before: &ProfilePatch) -> ProfilePatch {
        if let Some(own) = &self.own {
            let is_own = |name: &str| own.iter().any(|own| own == name || name.split('.').next() == Some(own));
            self.fields.drop_inherited(inherited, before, &is_own);
        }
        self.fields
    }
}

/// Checks the settings alone, since serde names no unknown or wrong field within a flattened struct.
fn check_fields(body: &Object) -> Result<(), Phrase> {
    let Value::Object(known) = json!(Profile::default()) else { return Ok(()) };
    if let Some(unknown) = body.keys().find(|name| !known.contains_key(*name)) {
        let nearest = known.keys().min_by_key(|name| strsim::osa_distance(name, unknown)).cloned().unwrap_or_default();
        return Err(phrase!("profile-unknown-field", field = unknown, nearest = nearest));
    }
    let built_in = json!(Settings::default());
    let is_setting =
        |name: &str, value: &Value| built_in.get(name).is_some() && !(name == "persona" && value.is_string());
    let settings = body.clone().into_iter().filter(|(name, value)| is_setting(name, value));
    parse::<SettingsPatch>(settings.collect()).map(drop)
}

fn parse<T: DeserializeOwned>(value: Value) -> Result<T, Phrase> {
    serde_path_to_error::deserialize(value).map_err(|error| wrong_field(&error.path().to_string(), error.inner()))
}

fn take<T: DeserializeOwned>(body: &mut Object, name: &str) -> Result<Option<T>, Phrase> {
    serde_json::from_value(body.shift_remove(name).unwrap_or_default()).map_err(|error| wrong_field(name, &error))
}

fn wrong_field(field: &str, error: &serde_json::Error) -> Phrase {
    phrase!("profile-wrong-field", field = field, detail = Phrase::verbatim(error))
}

fn drop_nulls(value: &mut Value) {
    match value {
        Value::Object(members) => members.retain(|_, member| !member.is_null()),
        Value::Array(items) => {
            for item in items {
                drop_nulls(item);
            }
        }
        _ => {}
    }
}
