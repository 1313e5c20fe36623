//! The OpenAPI description of a profile that is sent to be stored: what was read, with every field optional.

use utoipa::openapi::{Object, RefOr, Schema};
use utoipa::{PartialSchema, ToSchema};

use super::form::{ProfileForm, ResolvedProfile};
use crate::content::{LoreSettings, MemorySettings, PersonaChoice};

impl PartialSchema for ProfileForm {
    fn schema() -> RefOr<Schema> {
        let mut form = with_optional_fields(ResolvedProfile::schema());
        form.description = Some("Any of the fields that `GET` gives. `persona` may also be a library id.".into());
        form.properties.shift_remove("shared");
        form.properties.insert("persona".into(), PersonaChoice::schema());
        for (name, section) in [("world_info", LoreSettings::schema()), ("memory", MemorySettings::schema())] {
            form.properties.insert(name.into(), with_optional_fields(section).into());
        }
        form.into()
    }
}

impl ToSchema for ProfileForm {
    fn schemas(schemas: &mut Vec<(String, RefOr<Schema>)>) {
        ResolvedProfile::schemas(schemas);
    }
}

/// Returns an object with the fields of `schema` and of all that is flattened into it, none of them required.
fn with_optional_fields(schema: RefOr<Schema>) -> Object {
    let mut object = Object::new();
    match schema {
        RefOr::T(Schema::Object(whole)) => object.properties = whole.properties,
        RefOr::T(Schema::AllOf(parts)) => {
            object.properties.extend(parts.items.into_iter().flat_map(|part| with_optional_fields(part).properties));
        }
        _ => {}
    }
    object
}

#[test]
fn the_form_describes_every_field_that_it_takes() {
    let taken = serde_json::json!(crate::content::Profile::default());
    let described = with_optional_fields(ProfileForm::schema()).properties;
    let fields = taken.as_object().unwrap().keys().map(String::as_str).chain(["own", "without"]);
    assert_eq!(Vec::from_iter(fields.filter(|field| !described.contains_key(*field))), [""; 0]);
}
