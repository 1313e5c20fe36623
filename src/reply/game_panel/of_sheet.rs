//! Laying a sheet's state out by its schema.

use serde_json::Value;

use super::{GamePanel, PanelItem, PanelRow, RowForm};
use crate::chat::VariablePath;
use crate::reply::status::{NOTHING, describe, shortened};
use crate::state::{FieldKind, Sheet, SheetField};
use crate::words::{Language, Phrase, phrase};

/// A number with a wider range is an amount, such as money, and a bar would say nothing of it.
const WIDEST_BAR: f64 = 10_000.0;

struct Builder {
    is_built_in: bool,
    language: Language,
    panel: GamePanel,
}

/// Returns the panel of a sheet that went from `before` to `after`.
pub fn panel(sheet: &Sheet, before: &Value, after: &Value, language: Language) -> GamePanel {
    let mut builder = Builder { is_built_in: sheet.is_built_in, language, panel: GamePanel::default() };
    builder.add_group(&VariablePath::default(), "", sheet.root(), before, after);
    builder.panel
}

impl Builder {
    fn add_group(&mut self, place: &VariablePath, prefix: &str, group: SheetField, before: &Value, after: &Value) {
        for (key, new) in after.as_object().into_iter().flatten() {
            let Some(field) = group.property(key).map(|(_, field)| field).or(group.entry()) else { continue };
            let path = place.child(key);
            let label = format!("{prefix}{}", self.label(key, field));
            let old = &before[key];
            if field.kind() == FieldKind::Group {
                self.add_group(&path, &format!("{label} · "), field, old, new);
                continue;
            }
            let row = PanelRow { path: path.to_string(), label, is_changed: old != new, ..PanelRow::default() };
            let row = if new.is_array() || new.is_object() {
                self.list(row, field, old, new)
            } else {
                self.single(row, field, old, new)
            };
            if row.text != NOTHING && (row.form != RowForm::List || !row.items.is_empty()) {
                self.panel.rows.push(row);
            }
        }
    }

    fn label(&self, key: &str, field: SheetField) -> String {
        match built_in_label(key).filter(|_| self.is_built_in) {
            Some(label) => self.language.say(&label),
            None => field.get("title").and_then(Value::as_str).map_or_else(|| key.replace('_', " "), String::from),
        }
    }

    fn single(&mut self, row: PanelRow, field: SheetField, old: &Value, new: &Value) -> PanelRow {
        let text = describe(new);
        match describe(old) {
            _ if !row.is_changed => {}
            earlier if earlier == NOTHING => self.panel.changes.push(format!("{} → {}", row.label, shortened(&text))),
            earlier => self.panel.changes.push(format!("{} {} → {}", row.label, shortened(&earlier), shortened(&text))),
        }
        match (field.range(), new.as_f64()) {
            ((Some(least), Some(most)), Some(value)) if least < most && most - least <= WIDEST_BAR => {
                let level = ((value - least) / (most - least)).clamp(0.0, 1.0);
                let text = if least == 0.0 { format!("{text} / {most}") } else { text };
                PanelRow { form: RowForm::Bar, level, text, ..row }
            }
            _ if self.is_built_in => PanelRow { form: RowForm::Heading, text, ..row },
            _ => PanelRow { text, ..row },
        }
    }

    fn list(&mut self, row: PanelRow, field: SheetField, old: &Value, new: &Value) -> PanelRow {
        let earlier = self.items(field, old);
        let mut items = self.items(field, new);
        let mut changes = Vec::new();
        for item in &mut items {
            let known = earlier.iter().find(|known| known.name == item.name);
            item.is_changed = known.is_none_or(|known| known.note != item.note);
            match known {
                None => changes.push(format!("+{}", item.words())),
                Some(_) if item.is_changed && item.note.is_empty() => changes.push(format!("{} ×1", item.name)),
                Some(_) if item.is_changed => changes.push(item.words()),
                Some(_) => {}
            }
        }
        let gone = earlier.iter().filter(|known| items.iter().all(|item| item.name != known.name));
        changes.extend(gone.map(|item| format!("−{}", item.name)));
        if !changes.is_empty() {
            self.panel.changes.push(format!("{} {}", row.label, shortened(&changes.join(", "))));
        }
        PanelRow { form: RowForm::List, items, ..row }
    }

    fn items(&self, list: SheetField, value: &Value) -> Vec<PanelItem> {
        let named = |(name, entry): (&String, &Value)| PanelItem {
            name: name.clone(),
            note: self.note(list, entry),
            is_finished: list.is_finished(entry),
            is_changed: false,
        };
        let listed = |item: &Value| {
            let mut rest = item.clone();
            match rest.as_object_mut().and_then(|members| members.shift_remove("name")) {
                Some(name) => named((&describe(&name), &rest)),
                None => PanelItem { name: describe(item), ..PanelItem::default() },
            }
        };
        let entries = value.as_object().into_iter().flatten().map(named);
        entries.chain(value.as_array().into_iter().flatten().map(listed)).collect()
    }

    /// Returns what is said beside an entry's name. A count of one and an open quest need no words.
    fn note(&self, list: SheetField, entry: &Value) -> String {
        let field = list.entry();
        let is_count = field.is_some_and(|field| field.range().0 == Some(1.0));
        let is_quest = self.is_built_in && field.is_some_and(|field| !field.options().is_empty());
        match describe(entry) {
            _ if is_quest && *entry == "done" => self.language.say(&phrase!("panel-quest-done")),
            _ if is_quest && *entry == "failed" => self.language.say(&phrase!("panel-quest-failed")),
            words if words == NOTHING || is_quest || (is_count && *entry == 1) => String::new(),
            count if is_count => format!("×{count}"),
            words => words,
        }
    }
}

impl PanelItem {
    /// Returns its name and its note as one text.
    pub(super) fn words(&self) -> String {
        match self.note.as_str() {
            "" => self.name.clone(),
            count if count.starts_with('×') => format!("{} {count}", self.name),
            note => format!("{} ({note})", self.name),
        }
    }
}

fn built_in_label(key: &str) -> Option<Phrase> {
    Some(match key {
        "place" => phrase!("panel-place"),
        "time" => phrase!("panel-time"),
        "present" => phrase!("panel-present"),
        "health" => phrase!("panel-health"),
        "belongings" => phrase!("panel-belongings"),
        "quests" => phrase!("panel-quests"),
        _ => return None,
    })
}
