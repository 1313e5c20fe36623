//! Personas: one as a document of its own, or all of SillyTavern's at once.

use serde_json::{Value, json};

use super::fields::Fields;
use super::{Report, Result};
use crate::content::{Persona, PersonaPosition};

/// Returns whether the document says that it is a persona.
pub fn is_persona(document: &Value) -> bool {
    document["type"] == "persona"
}

/// Returns whether the document has a name, and nothing that only other kinds have.
pub fn could_be_persona(document: &Value) -> bool {
    let foreign = ["spec", "data", "first_mes", "entries", "prompts", "findRegex", "content"];
    document["name"].is_string() && foreign.iter().all(|name| document.get(name).is_none())
}

/// Returns each persona's avatar and document, if this is SillyTavern's export of personas or its `power_user`.
pub fn split_export(export: &Value) -> Option<Vec<(String, Value)>> {
    let document = |(avatar, name): (&String, &Value)| {
        let details = &export["persona_descriptions"][avatar];
        let mut document = json!({ "type": "persona", "name": name, "description": "" });
        for field in ["description", "title", "position", "depth", "role", "lorebook"] {
            if let Some(value) = details.get(field) {
                document[field] = value.clone();
            }
        }
        (avatar.clone(), document)
    };
    Some(export.get("personas")?.as_object()?.iter().map(document).collect())
}

/// Reads a persona's document, whose fields are those of SillyTavern's `persona_descriptions`.
pub fn read(document: &Value, report: &mut Report) -> Result<Persona> {
    let fields = Fields::of(document);
    let position = match fields.count(&["position"], report) {
        Some(2) => PersonaPosition::NoteTop,
        Some(3) => PersonaPosition::NoteBottom,
        Some(4) => PersonaPosition::Depth {
            depth: fields.count(&["depth"], report).unwrap_or(2),
            role: fields.role(&["role"], report),
        },
        Some(9) => PersonaPosition::Unsent,
        _ => PersonaPosition::Marker,
    };
    Ok(Persona {
        name: fields.prompt(&["name"])?.trim().into(),
        description: fields.prompt(&["description"])?,
        position,
        book: fields.label(&["lorebook"]).unwrap_or_default(),
    })
}
