//! The `@@name value` lines that may open a V3 lore entry.

use std::collections::HashSet;

use crate::content::{Entry, Position, Role};
use crate::import::Report;
use crate::words::phrase;

/// Long enough to outlast any chat.
const FOREVER: usize = 1_000_000_000;

/// Placement decorators depend on each other, so they are settled after all are read.
#[derive(Default)]
struct Placement {
    position: Option<Position>,
    depth: Option<usize>,
    role: Option<Role>,
    forced: bool,
}

/// Moves the entry's decorators out of its content and into its settings.
pub fn apply(entry: &mut Entry, report: &mut Report) {
    if !entry.content.starts_with("@@") {
        return;
    }
    let content = std::mem::take(&mut entry.content);
    let mut placement = Placement::default();
    let mut seen = HashSet::new();
    let mut understood = false;
    let mut rest = content.as_str();
    while let Some(decorated) = rest.strip_prefix("@@") {
        let (line, after) = decorated.split_once('\n').unwrap_or((decorated, ""));
        rest = after;
        let fallback = line.strip_prefix('@');
        if fallback.is_some() && understood {
            continue;
        }
        let line = fallback.unwrap_or(line).trim();
        let (name, value) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let is_repeat = !seen.insert(name) && name != "additional_keys";
        understood = is_repeat || apply_one(entry, &mut placement, name, value.trim()).is_some();
        if !understood {
            report.add_inert(phrase!("inert-decorator", name = name));
        }
    }
    entry.content = rest.trim_start_matches('\n').into();
    place(entry, placement);
}

/// Applies one decorator. Returns `None` if its name or its value is not understood.
fn apply_one(entry: &mut Entry, placement: &mut Placement, name: &str, value: &str) -> Option<()> {
    let number = || value.parse::<i64>().ok().map(|number| number.clamp(0, FOREVER as i64) as usize);
    let keys = || value.split(',').map(str::trim).filter(|key| !key.is_empty()).map(str::to_owned);
    let conditions = &mut entry.conditions;
    match name {
        "activate" => placement.forced = true,
        "dont_activate" => conditions.suppressed = true,
        "activate_only_after" => conditions.after_replies = Some(number()?),
        "activate_only_every" => conditions.every_replies = Some(number().filter(|every| *every > 0)?),
        "keep_activate_after_match" => entry.timing.sticky = FOREVER,
        "dont_activate_after_match" => entry.timing.cooldown = FOREVER,
        "is_greeting" => conditions.greeting = Some(number()?),
        "additional_keys" => conditions.additional_keys.extend(keys()),
        "exclude_keys" => conditions.excluded_keys.extend(keys()),
        "ignore_on_max_context" => conditions.yields_to_full_context = true,
        "scan_depth" => entry.scan_depth = Some(number()?),
        "depth" => placement.depth = Some(number()?),
        "role" => placement.role = Some(serde_json::from_value(value.into()).ok().filter(|role| *role != Role::Tool)?),
        "position" => {
            placement.position = Some(match value {
                "before_desc" => Position::BeforeDescription,
                "after_desc" => Position::AfterDescription,
                "personality" => Position::Personality,
                "scenario" => Position::Scenario,
                _ => return None,
            });
        }
        _ => return None,
    }
    Some(())
}

fn place(entry: &mut Entry, placement: Placement) {
    if placement.forced {
        entry.constant = true;
        entry.conditions.suppressed = false;
    }
    let (old_depth, old_role) = match entry.position {
        Position::Depth { depth, role } => (Some(depth), role),
        _ => (None, Role::System),
    };
    let role = placement.role.unwrap_or(old_role);
    let at_depth = placement.depth.or(old_depth).map(|depth| Position::Depth { depth, role });
    if let Some(position) = placement.position.or(at_depth) {
        entry.position = position;
    }
}
