//! SillyTavern's Chat Completion presets.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::fields::{Fields, body};
use super::{Place, Report, Result, rules, scripts};
use crate::content::{Injection, Module, Names, Object, Preset, Slot};
use crate::words::phrase;

/// The list that SillyTavern plays from; the one numbered 100000 is a leftover.
const LIVE_ORDER: &str = "100001";

/// A preset's name for a value, the request's name, and the value that means "leave it to the provider".
const SAMPLING: [(&str, &str, Option<f64>); 10] = [
    ("temperature", "temperature", None),
    ("openai_max_tokens", "max_tokens", Some(0.0)),
    ("top_p", "top_p", Some(1.0)),
    ("frequency_penalty", "frequency_penalty", Some(0.0)),
    ("presence_penalty", "presence_penalty", Some(0.0)),
    ("top_k", "top_k", Some(0.0)),
    ("top_a", "top_a", Some(0.0)),
    ("min_p", "min_p", Some(0.0)),
    ("repetition_penalty", "repetition_penalty", Some(1.0)),
    ("seed", "seed", Some(-1.0)),
];
/// The request fields that take one of a few words.
const LEVELS: [(&str, &[&str]); 2] =
    [("reasoning_effort", &["minimal", "low", "medium", "high", "max"]), ("verbosity", &["low", "medium", "high"])];

/// The members of a preset's `extensions` that play.
pub const LIVE_EXTENSIONS: [&str; 3] = ["regex_scripts", "tavern_helper", "TavernHelper_scripts"];

/// Returns whether the document has a preset's fields.
pub fn is_preset(document: &Value) -> bool {
    ["prompts", "prompt_order", "chat_completion_source"].iter().any(|name| body(document).get(name).is_some())
}

/// Reads a preset, or the prompt manager's export.
pub fn read(document: &Value, report: &mut Report) -> Result<Preset> {
    let preset = Fields::of(body(document));
    let extensions = preset.child(&["extensions"]);
    report_inert(preset, report);
    Ok(Preset {
        modules: read_modules(preset, report)?,
        lore_format: preset.prompt(&["wi_format"])?,
        scenario_format: preset.prompt(&["scenario_format"])?,
        personality_format: preset.prompt(&["personality_format"])?,
        new_chat: preset.prompt(&["new_chat_prompt"])?,
        new_group_chat: preset.prompt(&["new_group_chat_prompt"])?,
        group_nudge: preset.prompt(&["group_nudge_prompt"])?,
        new_example: preset.prompt(&["new_example_chat_prompt"])?,
        continue_nudge: preset.prompt(&["continue_nudge_prompt"])?,
        names: match preset.number(&["names_behavior"], report).map(|number| number as i64) {
            Some(-1) => Names::Omitted,
            Some(1) => Names::InField,
            Some(2) => Names::InContent,
            _ => Names::OfMembers,
        },
        squash_system: preset.is_set(&["squash_system_messages"], report),
        skips_thinking: preset.flag(&["show_thoughts"], report) == Some(false),
        sampling: read_sampling(preset, report),
        context_tokens: preset.count(&["openai_max_context"], report),
        rules: extensions.get(&["regex_scripts"]).map_or(Ok(Vec::new()), |list| rules::read(list, report))?,
        scripts: scripts::read_embedded(extensions, report),
    })
}

fn read_modules(preset: Fields, report: &mut Report) -> Result<Vec<Module>> {
    let listed = preset.items(&["prompts"]).iter().map(Fields::of);
    let prompts: HashMap<_, _> = listed.filter_map(|prompt| Some((prompt.label(&["identifier"])?, prompt))).collect();
    let mut modules = Vec::new();
    let mut seen = HashSet::new();
    for (id, enabled) in read_order(preset, report) {
        if !seen.insert(id.clone()) {
            continue;
        }
        match prompts.get(&id) {
            Some(&prompt) => modules.push(read_module(prompt, id, enabled, report)?),
            None if Slot::of(&id) != Slot::Text => modules.push(Module { enabled, ..Module::marker(&id) }),
            None => report.warn(phrase!("import-order-names-unknown")),
        }
    }
    if prompts.keys().any(|id| !seen.contains(id)) {
        report.add_inert(phrase!("inert-unordered-modules"));
    }
    Ok(modules)
}

fn read_order(preset: Fields, report: &mut Report) -> Vec<(String, bool)> {
    let lists = preset.items(&["prompt_order"]);
    let is_live = |list: &&Value| Fields::of(list).label(&["character_id"]).as_deref() == Some(LIVE_ORDER);
    let steps = match lists.iter().find(is_live).or(lists.last()) {
        Some(list) if list.get("order").is_some() => Fields::of(list).items(&["order"]),
        // The prompt manager's own export holds the steps directly.
        Some(_) => lists,
        None => {
            report.warn(phrase!("import-no-order"));
            return Preset::default().modules.into_iter().map(|module| (module.id, true)).collect();
        }
    };
    let step = |step: Fields| Some((step.label(&["identifier"])?, step.is_set(&["enabled"], report)));
    steps.iter().map(Fields::of).filter_map(step).collect()
}

fn read_module(prompt: Fields, id: String, enabled: bool, report: &mut Report) -> Result<Module> {
    let name = prompt.label(&["name"]).unwrap_or_else(|| id.clone());
    let content = prompt.at(Place::NamedModule(&name)).prompt(&["content"])?;
    let prompt = prompt.at(Place::Module);
    let is_in_chat = prompt.count(&["injection_position"], report) == Some(1);
    let injection = is_in_chat.then(|| Injection {
        depth: prompt.count(&["injection_depth"], report).unwrap_or(4),
        order: prompt.number(&["injection_order"], report).map_or(Injection::DEFAULT_ORDER, |order| order as i64),
    });
    Ok(Module {
        slot: Slot::of(&id),
        role: prompt.role(&["role"], report),
        triggers: prompt.list(&["injection_trigger"]),
        forbids_override: prompt.is_set(&["forbid_overrides"], report),
        id,
        name,
        enabled,
        content,
        injection,
    })
}

fn read_sampling(preset: Fields, report: &mut Report) -> Object {
    let field = |(own_name, name, neutral): (&str, &str, Option<f64>)| {
        let number = preset.number(&[own_name], report).filter(|number| Some(*number) != neutral)?;
        Some((name.into(), if number.fract() == 0.0 { (number as i64).into() } else { number.into() }))
    };
    let mut sampling: Object = SAMPLING.into_iter().filter_map(field).collect();
    for (name, levels) in LEVELS {
        let Some(level) = preset.label(&[name]).filter(|level| level != "auto") else { continue };
        let level = if level == "min" { "minimal" } else { &level };
        if levels.contains(&level) {
            sampling.insert(name.into(), level.into());
        } else {
            report.add_inert(phrase!("inert-unknown-level", name = name, levels = levels));
        }
    }
    sampling
}

fn report_inert(preset: Fields, report: &mut Report) {
    if preset.get(&["proxy_password", "custom_include_headers"]).is_some() {
        report.warn(phrase!("import-holds-password"));
    }
    if preset.get(&["chat_completion_source"]).is_some() {
        report.add_inert(phrase!("inert-connection"));
    }
    for name in ["assistant_prefill", "send_if_empty", "impersonation_prompt"] {
        if preset.get(&[name]).is_some() {
            report.add_inert(Place::Document.field(name));
        }
    }
    for (name, _) in preset.child(&["extensions"]).members() {
        if !LIVE_EXTENSIONS.contains(&name.as_str()) {
            report.add_inert(Place::Document.field(&format!("extensions.{name}")));
        }
    }
}
