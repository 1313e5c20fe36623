//! The list of commands.

use super::Said;

/// Each command's name, what follows it, and what it does.
const COMMANDS: &[(&str, &str, &str)] = &[
    ("start", " [n]", "Begins the story with greeting n"),
    ("state", "", "Shows the game state"),
    ("set", " PATH VALUE", "Changes one value, as in `/rp set mira.trust 40`"),
    ("note", " [TEXT]", "Shows or sets the author's note; `off` removes it"),
    ("remember", " TEXT", "Pins a fact, which is then in every prompt"),
    ("forget", " N", "Removes pin N"),
    ("memory", " [N TEXT]", "Shows the pins and the chapters, or corrects chapter N"),
    ("ooc", " TEXT", "Gives an instruction for the next reply only"),
    ("impersonate", " [HINT]", "Drafts your next line"),
    ("persona", " [NAME]", "Shows or changes who you are in this story"),
    ("module", " [NAME on/off]", "Lists or switches the preset's prompts for this story"),
    ("next", " NAME", "Has that member of a group speak"),
    ("mute", " NAME", "Keeps a member from speaking unasked"),
    ("unmute", " NAME", "Lets them speak again"),
    ("lore", "", "Shows which lore was in the last prompt, and why"),
    ("cost", "", "Shows what this story has cost, and what the cache saved"),
    ("stage", "", "Links to the page with the card's own interface"),
    ("reload", "", "Adopts the profile as it is now"),
    ("chats", "", "Lists your other chats with this character"),
    ("resume", " ID", "Continues one of those"),
    ("help", "", "Shows this list"),
];

/// From 0 to 1, how alike a word must be to count as a slip.
const SLIP_SIMILARITY: f64 = 0.6;

/// `/rp help`.
pub fn list() -> Said {
    Said::report(table())
}

/// The answer to a command that does not exist.
pub fn suggest(unknown: &str) -> Said {
    let likeness = |name: &str| {
        if name.starts_with(unknown) { 1.0 } else { strsim::normalized_damerau_levenshtein(unknown, name) }
    };
    let closest = COMMANDS.iter().rev().max_by(|left, right| likeness(left.0).total_cmp(&likeness(right.0)));
    Said::report(match closest.filter(|(name, ..)| likeness(name) >= SLIP_SIMILARITY) {
        Some((name, usage, _)) => format!("There is no such command. Did you mean `/rp {name}{usage}`?"),
        None => format!("There is no such command.\n\n{}", table()),
    })
}

fn table() -> String {
    let rows: String = COMMANDS.iter().map(|(name, usage, job)| format!("\n| `/rp {name}{usage}` | {job} |")).collect();
    format!("| Command | What it does |\n|---|---|{rows}")
}
