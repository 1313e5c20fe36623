//! The names that tools give to the fields of a lore entry.

/// One field's names.
pub struct FieldNames {
    /// In the order in which they are read.
    pub all: &'static [&'static str],
    /// In SillyTavern's World Info files.
    pub in_world_info: &'static str,
    /// In the book inside a card.
    pub in_card: &'static str,
}

impl FieldNames {
    /// Takes a list that begins with World Info's name and then a card's.
    const fn of(all: &'static [&'static str]) -> Self {
        Self { all, in_world_info: all[0], in_card: all[1] }
    }

    /// Takes a list whose first name both World Info and a card use.
    const fn shared(all: &'static [&'static str]) -> Self {
        Self { all, in_world_info: all[0], in_card: all[0] }
    }
}

pub const KEYS: FieldNames = FieldNames::of(&["key", "keys", "keywords"]);
pub const SECONDARY_KEYS: FieldNames = FieldNames::of(&["keysecondary", "secondary_keys", "secondaryKeys"]);
pub const UID: FieldNames = FieldNames::of(&["uid", "id"]);
pub const TITLE: FieldNames = FieldNames::shared(&["comment", "name", "displayName"]);
pub const CONTENT: FieldNames = FieldNames::shared(&["content", "entry", "text"]);
pub const CONSTANT: FieldNames = FieldNames::shared(&["constant", "forceActivation"]);
pub const ORDER: FieldNames =
    FieldNames::of(&["order", "insertion_order", "insertionOrder", "weight", "contextConfig.budgetPriority"]);
/// The names of an entry's position. A card has both, and its `position` knows only two places.
pub const POSITION: FieldNames =
    FieldNames { all: &["extensions.position", "position"], in_world_info: "position", in_card: "extensions.position" };
pub const CASE_SENSITIVE: FieldNames =
    FieldNames::of(&["caseSensitive", "extensions.case_sensitive", "case_sensitive"]);
pub const DEPTH: FieldNames = FieldNames::of(&["depth", "extensions.depth"]);
pub const ROLE: FieldNames = FieldNames::of(&["role", "extensions.role"]);
pub const PROBABILITY: FieldNames = FieldNames::of(&["probability", "extensions.probability"]);
pub const USE_PROBABILITY: FieldNames = FieldNames::of(&["useProbability", "extensions.useProbability"]);
pub const LOGIC: FieldNames = FieldNames::of(&["selectiveLogic", "extensions.selectiveLogic"]);
pub const SCAN_DEPTH: FieldNames = FieldNames::of(&["scanDepth", "extensions.scan_depth"]);
pub const WHOLE_WORDS: FieldNames = FieldNames::of(&["matchWholeWords", "extensions.match_whole_words"]);
pub const EXCLUDE_RECURSION: FieldNames = FieldNames::of(&["excludeRecursion", "extensions.exclude_recursion"]);
pub const PREVENT_RECURSION: FieldNames = FieldNames::of(&["preventRecursion", "extensions.prevent_recursion"]);
pub const DELAY_UNTIL_RECURSION: FieldNames =
    FieldNames::of(&["delayUntilRecursion", "extensions.delay_until_recursion"]);
pub const IGNORE_BUDGET: FieldNames = FieldNames::of(&["ignoreBudget", "extensions.ignore_budget"]);
pub const GROUP: FieldNames = FieldNames::of(&["group", "extensions.group"]);
pub const GROUP_OVERRIDE: FieldNames = FieldNames::of(&["groupOverride", "extensions.group_override"]);
pub const GROUP_WEIGHT: FieldNames = FieldNames::of(&["groupWeight", "extensions.group_weight"]);
pub const GROUP_SCORING: FieldNames = FieldNames::of(&["useGroupScoring", "extensions.use_group_scoring"]);
pub const STICKY: FieldNames = FieldNames::of(&["sticky", "extensions.sticky"]);
pub const COOLDOWN: FieldNames = FieldNames::of(&["cooldown", "extensions.cooldown"]);
pub const DELAY: FieldNames = FieldNames::of(&["delay", "extensions.delay"]);
pub const TRIGGERS: FieldNames = FieldNames::of(&["triggers", "extensions.triggers"]);
pub const OUTLET: FieldNames = FieldNames::of(&["outletName", "extensions.outlet_name"]);
pub const VECTORIZED: FieldNames = FieldNames::of(&["vectorized", "extensions.vectorized"]);
pub const AUTOMATION_ID: FieldNames = FieldNames::of(&["automationId", "extensions.automation_id"]);

/// The fields whose values stay as they are when they get another name.
pub const RENAMED: [FieldNames; 29] = [
    UID,
    TITLE,
    CONTENT,
    CONSTANT,
    ORDER,
    POSITION,
    DEPTH,
    ROLE,
    PROBABILITY,
    USE_PROBABILITY,
    LOGIC,
    SCAN_DEPTH,
    CASE_SENSITIVE,
    WHOLE_WORDS,
    EXCLUDE_RECURSION,
    PREVENT_RECURSION,
    DELAY_UNTIL_RECURSION,
    IGNORE_BUDGET,
    GROUP,
    GROUP_OVERRIDE,
    GROUP_WEIGHT,
    GROUP_SCORING,
    STICKY,
    COOLDOWN,
    DELAY,
    TRIGGERS,
    OUTLET,
    VECTORIZED,
    AUTOMATION_ID,
];
