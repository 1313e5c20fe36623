//! The panel for a client that draws only Markdown.

use super::{GamePanel, PanelItem, PanelRow, RowForm};
use crate::reply::status::{bar, code_span, line_of_changes, table_head};
use crate::words::Language;

/// A long list goes on in further rows, since code does not wrap in every client.
const MAX_CELL_LETTERS: usize = 48;

impl GamePanel {
    /// Returns the line of what has changed, if anything has.
    pub fn changes_line(&self, language: Language) -> Option<String> {
        line_of_changes(&self.changes, language)
    }

    /// Returns its rows as a table, unless it has none.
    pub fn table(&self, language: Language) -> Option<String> {
        let mut table = table_head(language);
        for row in &self.rows {
            for (index, cell) in cells(row).iter().enumerate() {
                table +=
                    &format!("\n| {} | {} |", code_span(if index == 0 { &row.label } else { "…" }), code_span(cell));
            }
        }
        (!self.rows.is_empty()).then_some(table)
    }
}

fn cells(row: &PanelRow) -> Vec<String> {
    match row.form {
        RowForm::Heading | RowForm::Text => vec![row.text.clone()],
        RowForm::Bar => vec![bar(row.level) + &row.text],
        RowForm::List => {
            let mut cells: Vec<String> = Vec::new();
            for words in row.items.iter().map(PanelItem::words) {
                match cells.last_mut() {
                    Some(cell) if cell.chars().count() + words.chars().count() < MAX_CELL_LETTERS => {
                        *cell += &format!(", {words}");
                    }
                    _ => cells.push(words),
                }
            }
            cells
        }
    }
}
