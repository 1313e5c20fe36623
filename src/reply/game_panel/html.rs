//! The panel for a client that draws HTML. It takes the client's own colours, and still reads well with no styles.

use ammonia::clean_text;

use super::{GamePanel, PanelItem, PanelRow, RowForm};
use crate::reply::panels::for_client_page;

const BOX: &str = "margin:6px 0;padding:12px 14px;border:1px solid #8885;border-radius:12px;background:#8881;\
    font-size:0.9em;line-height:1.5";
const ROW: &str = "display:flex;align-items:baseline;gap:10px;margin-top:6px";
const LABEL: &str = "flex-basis:6.5em;flex-shrink:0;opacity:0.7;font-size:0.9em";
const TRACK: &str = "flex-grow:1;align-self:center;height:8px;border-radius:4px;background:#8884;overflow:hidden";
const CHIP: &str = "display:inline-block;margin:2px 0;padding:1px 9px;border-radius:12px";
const CHANGES: &str = "margin-top:10px;padding-top:8px;border-top:1px solid #8884;opacity:0.8;font-size:0.9em";
const PLAIN: &str = "#8883";
const CHANGED: &str = "#e0a03c55";

impl GamePanel {
    /// Returns it as one line of HTML, in which every value is text.
    pub fn html(&self) -> String {
        let (headings, others): (Vec<_>, Vec<_>) = self.rows.iter().partition(|row| row.form == RowForm::Heading);
        let mut html = format!(r#"<div style="{BOX}">"#);
        if !headings.is_empty() {
            let heading = Vec::from_iter(headings.iter().map(|row| clean_text(&row.text))).join(" · ");
            html += &format!(r#"<div style="font-size:1.1em"><b>{heading}</b></div>"#);
        }
        for row in others {
            let label = clean_text(&row.label);
            html += &format!(r#"<div style="{ROW}"><span style="{LABEL}">{label}</span> {}</div>"#, value(row));
        }
        if !self.changes.is_empty() {
            html += &format!(r#"<div style="{CHANGES}">{}</div>"#, clean_text(&self.changes.join(" · ")));
        }
        for_client_page(&(html + "</div>"))
    }
}

fn value(row: &PanelRow) -> String {
    let weight = if row.is_changed { 600 } else { 400 };
    let text = format!(r#"<span style="font-weight:{weight}">{}</span>"#, clean_text(&row.text));
    match row.form {
        RowForm::Heading | RowForm::Text => text,
        RowForm::Bar => {
            let fill = format!("width:{:.0}%;height:100%;background:#8b6fe0", row.level * 100.0);
            format!(r#"<div style="{TRACK}"><div style="{fill}"></div></div>{text}"#)
        }
        RowForm::List => format!("<span>{}</span>", Vec::from_iter(row.items.iter().map(chip)).join(" ")),
    }
}

fn chip(item: &PanelItem) -> String {
    let background = if item.is_changed { CHANGED } else { PLAIN };
    let name = clean_text(&item.name);
    let name = if item.is_finished { format!("<s>{name}</s>") } else { name };
    let note = match item.note.as_str() {
        "" => String::new(),
        note => format!(r#" <i style="opacity:0.75">{}</i>"#, clean_text(note)),
    };
    format!(r#"<span style="{CHIP};background:{background}">{name}{note}</span>"#)
}
