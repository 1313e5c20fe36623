//! Reverting one revision of a story's settings, under all that has been changed since.

use serde_json::{Value, json};

use super::StorySettings;

impl StorySettings {
    /// Returns these settings less the changes that led from `before` to `after`. What has changed again since stays.
    ///
    /// Its `casts.current` and `former_names` are not worked out, and it has no revisions.
    pub fn without_change(&self, before: &Self, after: &Self) -> serde_json::Result<Self> {
        let reverted = reverted(Some(&json!(self)), Some(&json!(before)), Some(&json!(after)));
        let mut settings: Self = serde_json::from_value(reverted.unwrap_or_default())?;
        settings.casts.current = self.casts.current.clone();
        settings.former_names = self.former_names.clone();
        Ok(settings)
    }

    /// Returns whether the two hold the same, however they came to it.
    pub fn has_values_of(&self, other: &Self) -> bool {
        json!(self) == json!(other)
    }
}

fn reverted(now: Option<&Value>, before: Option<&Value>, after: Option<&Value>) -> Option<Value> {
    match (now, before, after) {
        _ if now == after => before.cloned(),
        (Some(Value::Object(now)), Some(Value::Object(before)), Some(Value::Object(after))) => {
            let keys = now.keys().chain(before.keys().filter(|key| !now.contains_key(*key)));
            let member = |key: &String| Some((key.clone(), reverted(now.get(key), before.get(key), after.get(key))?));
            Some(keys.filter_map(member).collect())
        }
        (Some(Value::Array(now)), Some(Value::Array(before)), Some(Value::Array(after))) => {
            let mut items = now.clone();
            items.retain(|item| before.contains(item) || !after.contains(item));
            for (place, item) in before.iter().enumerate() {
                if !after.contains(item) && !items.contains(item) {
                    items.insert(place.min(items.len()), item.clone());
                }
            }
            Some(items.into())
        }
        _ => now.cloned(),
    }
}

#[test]
fn a_change_is_reverted_unless_a_later_one_has_replaced_it() {
    let with = |fields: Value| serde_json::from_value::<StorySettings>(fields).unwrap();
    let before = with(json!({ "pins": ["a", "b"], "choices": { "preset": "old" } }));
    let after = with(json!({ "pins": ["b", "c"], "choices": { "preset": "new", "modules": { "verse": true } } }));
    let now = with(json!({ "pins": ["b", "c", "d"], "choices": { "preset": "newer", "modules": { "verse": true } } }));
    let wanted = with(json!({ "pins": ["a", "b", "d"], "choices": { "preset": "newer" } }));
    assert_eq!(now.without_change(&before, &after).unwrap(), wanted);
    assert_eq!(after.without_change(&before, &after).unwrap(), before);
}
