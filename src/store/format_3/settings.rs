//! Format 3 keeps a story's settings with its Session. Format 2 had them in each node's state, and in its casts.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::chat::{
    Amendment, CastChoices, Change, Chapter, ContentHash, GameState, Node, NodeId, Outline, Revision, SessionId,
    Setting, SpanKey, StateRef, StoryCasts, StorySettings, apply_changes,
};
use crate::content::{Note, Persona};
use crate::recall::{SpanKeys, TextKey};
use crate::session::{PathNode, Tree, history_of};
use crate::store::library::read_manifest;
use crate::store::nodes::{read_nodes, read_session};
use crate::store::rows::AmendmentRow;
use crate::store::settings::{NewRevision, insert_revision};
use crate::store::sql::{Db, to_json, values};
use crate::store::{Result, StoreError, StoredSession};

/// The members of a state's `memory` that have become settings, or are needed to find them.
const MEMBERS: [&str; 4] = ["note", "pins", "rewrites", "chronicle"];

/// What is read of a state of format 2.
#[derive(Default, Deserialize)]
#[serde(default)]
struct OldMemory {
    note: Option<Note>,
    pins: Vec<Arc<str>>,
    rewrites: BTreeMap<NodeId, Option<Arc<str>>>,
    chronicle: Vec<Chapter>,
}

/// The cast of each of a Session's states, and those members of its `memory`. States that agree in them share one.
type OldStates = HashMap<StateRef, Arc<Value>>;

/// Makes the tables, and gives each Session the settings of its head.
pub fn migrate(db: Db) -> Result<()> {
    let (integer, strict) = if let Db::Sqlite(_) = db { ("INTEGER", " STRICT") } else { ("BIGINT", "") };
    for (table, key) in [("settings_revisions", "number"), ("command_runs", "place")] {
        let sql = format!(
            "CREATE TABLE {table} (
                session {integer} NOT NULL REFERENCES sessions ON DELETE CASCADE,
                {key} {integer} NOT NULL,
                body TEXT NOT NULL,
                PRIMARY KEY (session, {key})
            ){strict}"
        );
        db.execute(&sql, &[])?;
    }
    for session in db.all("SELECT id FROM sessions", &[], |row| row.get("id"))? {
        match migrate_session(db, session) {
            // It says so when it is played, and must not keep all other data from opening.
            Err(StoreError::Damaged) => tracing::warn!(%session, "a Session is damaged, and gets no settings"),
            other => other?,
        }
    }
    Ok(())
}

fn migrate_session(db: Db, session: SessionId) -> Result<()> {
    let StoredSession { record, tree, .. } = read_session(db, session)?.ok_or(StoreError::Damaged)?;
    let states = read_states(db, session, &tree)?;
    let mut writer = RevisionWriter { db, session, head: tree.head, settings: StorySettings::default() };
    record_settings_of_turns(&mut writer, &tree, &states)?;

    let head = states.get(&tree.latest(tree.head)).ok_or(StoreError::Damaged)?;
    let memory = OldMemory::deserialize(&head["memory"]).map_err(|_| StoreError::Damaged)?;
    let (pinned, choices) = split_cast(db, &tree, &states)?;
    let chapters = rekey_chapters(db, session, &tree, &memory)?;
    let former_names = former_names(db, &tree, &states)?;
    writer.revise(|settings| {
        let pinned = [(record.profile.clone(), pinned)].into();
        let casts = StoryCasts { pinned, profile: record.profile, current: cast_of(head) };
        settings.note = memory.note;
        settings.pins = memory.pins;
        settings.edits = memory.rewrites;
        settings.chapters.extend(chapters);
        settings.choices = choices;
        settings.casts = casts;
        settings.former_names = former_names;
    })
}

struct RevisionWriter<'a> {
    db: Db<'a>,
    session: SessionId,
    head: NodeId,
    settings: StorySettings,
}

impl RevisionWriter<'_> {
    fn revise(&mut self, change: impl FnOnce(&mut StorySettings)) -> Result<()> {
        let revision = Revision::new(self.head, Setting::Imported);
        let changes = self.settings.revise(revision.clone(), change);
        // States name these casts, so they are kept already.
        let new = NewRevision { number: self.settings.revision(), revision, changes, casts: Vec::new() };
        insert_revision(self.db, self.session, &new)
    }
}

fn read_states(db: Db, session: SessionId, tree: &Tree) -> Result<OldStates> {
    let mut changes: HashMap<StateRef, Vec<Change>> = HashMap::new();
    let is_needed = |change: &Change| match change.path() {
        [only] => only == "cast",
        [first, member, ..] => first == "memory" && MEMBERS.contains(&member.as_str()),
        [] => false,
    };
    let mut keep = |at, all: Vec<Change>| changes.insert(at, all.into_iter().filter(is_needed).collect());
    db.each("SELECT id, changes FROM nodes WHERE session = ? AND changes IS NOT NULL", values![session], |row| {
        keep(StateRef::unamended(row.get("id")?), row.json("changes")?);
        Ok(())
    })?;
    db.each("SELECT node, number, body FROM amendments WHERE session = ?", values![session], |row| {
        let amendment = Amendment::from(row.json::<AmendmentRow>("body")?);
        keep(StateRef { node: row.get("node")?, amendments: row.get("number")? }, amendment.changes);
        Ok(())
    })?;

    let blank = Arc::new(json!({ "memory": { "note": null, "pins": [], "rewrites": {}, "chronicle": [] } }));
    let mut states = OldStates::new();
    let mut outlines: Vec<_> = tree.outlines().collect();
    outlines.sort_by_key(|outline| outline.id);
    for outline in outlines {
        let mut state = Arc::clone(states.get(&outline.base).unwrap_or(&blank));
        for amendments in 0..=tree.latest(outline.id).amendments {
            let at = StateRef { node: outline.id, amendments };
            if let Some(changes) = changes.get(&at).filter(|changes| !changes.is_empty()) {
                apply_changes(Arc::make_mut(&mut state), changes);
            }
            states.insert(at, Arc::clone(&state));
        }
    }
    Ok(states)
}

/// Gives each turn a revision with the note and pins that it had, so that its prompt can still be built again.
fn record_settings_of_turns(writer: &mut RevisionWriter, tree: &Tree, states: &OldStates) -> Result<()> {
    let RevisionWriter { db, session, .. } = *writer;
    for turn in tree.turns() {
        let select = "SELECT details FROM nodes WHERE session = ? AND id = ?";
        let mut details: Value = db.one(select, values![session, turn.id], |row| row.json("details"))?;
        let Ok((node, amendments)) = Deserialize::deserialize(&details["turn"]["from"]) else { continue };
        let Some(state) = states.get(&StateRef { node, amendments }) else { continue };
        let note = Deserialize::deserialize(&state["memory"]["note"]).unwrap_or_default();
        let pins = Vec::deserialize(&state["memory"]["pins"]).unwrap_or_default();
        if (&note, &pins) != (&writer.settings.note, &writer.settings.pins) {
            writer.revise(|settings| {
                settings.note = note;
                settings.pins = pins;
            })?;
        }
        if writer.settings.revision() > 0 {
            details["turn"]["settings"] = writer.settings.revision().into();
            let update = "UPDATE nodes SET details = ? WHERE session = ? AND id = ?";
            db.execute(update, values![to_json(&details)?, session, turn.id])?;
        }
    }
    Ok(())
}

/// Returns the cast that the head's profile was last pinned as, and what the player has chosen since.
fn split_cast(db: Db, tree: &Tree, states: &OldStates) -> Result<(ContentHash, CastChoices)> {
    let mut casts: Vec<_> = ancestry(tree).filter_map(|at| states.get(&at)).map(|state| cast_of(state)).collect();
    casts.dedup();
    let head: Value = read_manifest(db, casts.first().ok_or(StoreError::Damaged)?)?;
    let mut pinned = (casts[0].clone(), head.clone());
    for hash in &casts[1..] {
        let manifest = read_manifest(db, hash)?;
        // Only a reload changed more than the player's switches.
        if basis_of(&manifest) != basis_of(&head) {
            break;
        }
        pinned = (hash.clone(), manifest);
    }

    let [now, before] = [&head["settings"], &pinned.1["settings"]];
    let mut choices = CastChoices::default();
    if now["persona"] != before["persona"] {
        choices.persona = Deserialize::deserialize(&now["persona"]).ok();
    }
    for (id, enabled) in now["modules"].as_object().into_iter().flatten() {
        if before["modules"][id] != *enabled {
            choices.modules.insert(id.clone(), *enabled == true);
        }
    }
    for (place, member) in now["members"].as_array().into_iter().flatten().enumerate() {
        if let Some(card) = member["card"].as_str().filter(|_| before["members"][place]["muted"] != member["muted"]) {
            choices.muted.insert(card.into(), member["muted"] == true);
        }
    }
    Ok((pinned.0, choices))
}

/// Returns the names that the player has given up on the way to the head, each under the last node that had it.
fn former_names(db: Db, tree: &Tree, states: &OldStates) -> Result<BTreeMap<NodeId, Arc<str>>> {
    // Each cast with the last node that was made under it, newest first. The head may have been amended since.
    let made = ancestry(tree).filter(|at| at.amendments == 0);
    let wanted = [tree.latest(tree.head)].into_iter().chain(made);
    let mut casts: Vec<_> = wanted.filter_map(|at| Some((at.node, cast_of(states.get(&at)?)))).collect();
    casts.dedup_by(|(_, earlier), (_, later)| earlier == later);
    let mut names = Vec::new();
    for (node, hash) in casts {
        let manifest: Value = read_manifest(db, &hash)?;
        let persona = Persona::deserialize(&manifest["settings"]["persona"]).unwrap_or_default();
        names.push((node, Arc::<str>::from(persona.spoken_name())));
    }
    names.dedup_by(|(_, earlier), (_, later)| earlier == later);
    Ok(names.into_iter().skip(1).collect())
}

/// Returns the head's state, and each that it was made from.
fn ancestry(tree: &Tree) -> impl Iterator<Item = StateRef> {
    std::iter::successors(Some(tree.latest(tree.head)), |at| match at.amendments {
        0 => tree.outline(at.node).map(|outline| outline.base).filter(|base| base.node < at.node),
        count => Some(StateRef { amendments: count - 1, ..*at }),
    })
}

fn cast_of(state: &Value) -> ContentHash {
    ContentHash(state["cast"].as_str().unwrap_or_default().into())
}

/// Returns what of a manifest no command but `/rp reload` could change.
fn basis_of(manifest: &Value) -> Value {
    let files =
        manifest["files"].as_array().into_iter().flatten().filter(|file| file["id"] != manifest["persona_book"]);
    let members = manifest["settings"]["members"].as_array().into_iter().flatten().map(|member| &member["card"]);
    let mut settings = manifest["settings"].as_object().cloned().unwrap_or_default();
    settings.retain(|name, _| !["persona", "modules", "members"].contains(&name.as_str()));
    json!([files.map(|file| &file["definition"]).collect::<Vec<_>>(), members.collect::<Vec<_>>(), settings])
}

/// Files the head's written chapters under today's keys. Returns the text of each that the player has corrected.
fn rekey_chapters(db: Db, session: SessionId, tree: &Tree, memory: &OldMemory) -> Result<Vec<(SpanKey, Arc<str>)>> {
    let sql = "SELECT source, first, beyond, text FROM chapters WHERE session = ?";
    let written: Vec<(u64, usize, usize, Arc<str>)> = db.all(sql, values![session], |row| {
        Ok((row.get("source")?, row.get("first")?, row.get("beyond")?, row.get("text")?))
    })?;
    if written.is_empty() && memory.chronicle.is_empty() {
        return Ok(Vec::new());
    }
    let history = history_at_head(db, session, tree, memory)?;
    let keys = SpanKeys::of(&history);
    for (source, start, end, _) in &written {
        let texts = history.get(*start..*end).unwrap_or_default().iter();
        let old_key = TextKey::of_all(texts.flat_map(|node| [node.message.role.as_str(), &node.message.text]));
        if let Some(key) = keys.key(*start..*end).filter(|_| old_key.0 == *source) {
            let update = "UPDATE chapters SET source = ? WHERE session = ? AND source = ? AND first = ?";
            db.execute(update, values![key.0, session, source, start])?;
        }
    }
    let corrected = memory.chronicle.iter().filter(|chapter| written.iter().all(|(.., text)| *text != chapter.text));
    Ok(corrected.filter_map(|chapter| Some((keys.key(chapter.start..chapter.end)?, chapter.text.clone()))).collect())
}

fn history_at_head(db: Db, session: SessionId, tree: &Tree, memory: &OldMemory) -> Result<Vec<Arc<Node>>> {
    let outlines = tree.path(tree.head);
    let originals: Vec<_> = outlines.iter().map(|outline| outline.original()).collect();
    let nodes = read_nodes(db, session, &originals)?;
    let step = |&outline: &&Outline| {
        Some(PathNode { outline: *outline, node: nodes.get(&outline.original())?.clone().into() })
    };
    let path: Option<Vec<_>> = outlines.iter().map(step).collect();
    let game = GameState { rewrites: memory.rewrites.clone(), ..GameState::default() };
    Ok(history_of(&path.ok_or(StoreError::Damaged)?, &game, &StorySettings::default()))
}
