//! Random cards, presets, books and groups, and stories that are played with them.

use std::sync::{Arc, LazyLock};

use proptest::prelude::*;
use proptest::sample::select;

use crate::assemble::{CompiledCast, PromptInputs, WordingCache, build_prompt};
use crate::cast::{MemberCard, form_roster};
use crate::chat::{Message, Moment, Node, NodeId, Prompt, State, Target, TurnRecord};
use crate::config::Shape;
use crate::content::{
    Book, Card, Cast, Entry, GroupMode, Injection, Member, Module, Position, Preset, Role, Rule, Settings, Slot,
    Source, Timing,
};
use crate::sandbox::Sandbox;

pub const NAMES: [&str; 3] = ["Mira", "Oren", "Pia"];
/// Large enough to be anchored. Two of these are more than the steady text that the tail takes.
static LONG: LazyLock<String> = LazyLock::new(|| "tide,".repeat(900));

/// What an author wrote in one place, before it gets its label.
#[derive(Debug, Clone)]
pub struct Writing {
    body: &'static str,
    /// Tags that go below the text, each on a line that names the piece.
    tags: &'static str,
}

#[derive(Debug, Clone)]
struct CardRecipe {
    /// The description, the scenario, the system prompt, the closing instructions and the depth prompt.
    fields: [Option<Writing>; 5],
    depth: usize,
    entries: Vec<(Writing, Entry)>,
    has_rule: bool,
    is_muted: bool,
}

/// All the content of one story, and what the player talks about.
#[derive(Debug, Clone)]
pub struct Story {
    /// More than one make a group.
    cards: Vec<CardRecipe>,
    is_joined: bool,
    entries: Vec<(Writing, Entry)>,
    /// Each with its place in the preset's order.
    modules: Vec<(Writing, Module, usize)>,
    budget: Option<usize>,
    topics: Vec<&'static str>,
}

fn writing(tags: &'static [&'static str]) -> impl Strategy<Value = Writing> {
    let bodies = vec![
        "",
        "",
        "{{char}}",
        "gull",
        "{{setvar::a::1}}",
        "{{setvar::b::{{lastMessageId}}}}",
        "{{getvar::a}}",
        "{{getvar::b}}",
        "{{roll:99}}",
        "{{pick::x::y}}",
        "{{incvar::c}}",
        "{{if {{lastMessageId}}}}{{setvar::a::2}}{{/if}}",
        "{{outlet::o}}",
        "{{time}}",
        LONG.as_str(),
        LONG.as_str(),
    ];
    (select(bodies), select(tags)).prop_map(|(body, tags)| Writing { body, tags })
}

fn role() -> impl Strategy<Value = Role> {
    select(vec![Role::System, Role::System, Role::User, Role::Assistant])
}

fn depth() -> impl Strategy<Value = usize> {
    select(vec![0, 0, 1, 1, 2, 3, 4, 99])
}

fn entries(tags: &'static [&'static str]) -> impl Strategy<Value = Vec<(Writing, Entry)>> {
    let others = vec![
        Position::BeforeCharacter,
        Position::AfterCharacter,
        Position::NoteTop,
        Position::AfterDescription,
        Position::Outlet { name: "o".into() },
    ];
    let position =
        prop_oneof![select(others), (depth(), role()).prop_map(|(depth, role)| Position::Depth { depth, role })];
    let settings = (any::<bool>(), select(vec![100.0, 100.0, 50.0]), select(vec![0, 0, 3, 9]), 0..3_u8);
    let entry = (select(vec!["gull", "lamp", "fog"]), position, settings).prop_map(|(key, position, settings)| {
        let (constant, probability, sticky, order) = settings;
        let timing = Timing { sticky, ..Timing::default() };
        let keys = vec![key.into()];
        Entry { keys, position, constant, probability, timing, order: order.into(), ..Entry::default() }
    });
    prop::collection::vec((writing(tags), entry), 0..6)
}

/// Stories whose pieces may end in one of these lists of tags.
pub fn story(tags: &'static [&'static str]) -> impl Strategy<Value = Story> {
    let fields = prop::array::uniform5(prop::option::of(writing(tags)));
    let card = (fields, depth(), entries(tags), any::<bool>(), prop::bool::weighted(0.2)).prop_map(
        |(fields, depth, entries, has_rule, is_muted)| CardRecipe { fields, depth, entries, has_rule, is_muted },
    );
    let module = (role(), prop::option::of((depth(), 99..102_i64))).prop_map(|(role, injection)| Module {
        role,
        injection: injection.map(|(depth, order)| Injection { depth, order }),
        ..Module::marker("")
    });
    let cards =
        (prop::collection::vec(card, 3), select(vec![1, 1, 2, 3])).prop_map(|(cards, count)| cards[..count].to_vec());
    let modules = prop::collection::vec((writing(tags), module, 0..11_usize), 0..8);
    let topics = prop::collection::vec(select(vec!["gull", "gull", "lamp", "fog", "rain"]), 2..8);
    let budget = prop::option::weighted(0.2, 1..3_000_usize);
    (cards, prop::bool::weighted(0.8), entries(tags), modules, budget, topics).prop_map(
        |(cards, is_joined, entries, modules, budget, topics)| Story {
            cards,
            is_joined,
            entries,
            modules,
            budget,
            topics,
        },
    )
}

impl Writing {
    /// Returns the text, on a line that opens with `[PLACE NAME]`. The place is `top`, `end`, or `d` and a depth.
    fn labelled(&self, place: &str, name: &str) -> String {
        let tags: String = self.tags.split_whitespace().map(|tag| format!("\n{tag} of {name}")).collect();
        format!("[{place} {name}] {}{tags}", self.body)
    }
}

fn book(owner: &str, entries: &[(Writing, Entry)]) -> Book {
    let labelled = |(uid, (writing, entry)): (u64, &(Writing, Entry))| {
        let name = format!("{owner}/{uid}");
        let content = match entry.position {
            Position::Depth { depth, .. } => writing.labelled(&format!("d{depth}"), &name),
            Position::NoteTop => writing.labelled("d4", &name),
            Position::Outlet { .. } => format!("outlet {name}"),
            _ => writing.labelled("top", &name),
        };
        Entry { uid, content, ..entry.clone() }
    };
    Book { entries: (0..).zip(entries).map(labelled).collect(), ..Book::default() }
}

impl CardRecipe {
    fn card(&self, name: &str) -> Card {
        let field = |index: usize, place: &str| {
            let writing = self.fields[index].as_ref();
            writing.map(|writing| writing.labelled(place, &format!("{name}/field{index}"))).unwrap_or_default()
        };
        let rule = Rule {
            enabled: self.has_rule,
            prompt: true,
            sources: vec![Source::Assistant],
            find: "Quite".into(),
            replace: format!("As {name} hears it"),
            ..Rule::default()
        };
        let mut card = Card {
            name: name.into(),
            description: field(0, "top"),
            scenario: field(1, "top"),
            system_prompt: field(2, "top"),
            post_history_instructions: field(3, "end"),
            examples: "<START>\n{{char}}: An example.".into(),
            rules: vec![rule],
            ..Card::default()
        };
        card.depth_prompt.depth = self.depth;
        card.depth_prompt.text = field(4, &format!("d{}", self.depth));
        card
    }
}

impl Story {
    /// Returns whether several cards play.
    pub fn is_group(&self) -> bool {
        self.cards.len() > 1
    }

    /// Returns a prompt for each topic. In a group the members take turns, and every other one answers a member.
    pub fn play(&self, settings: &Settings, shape: Shape) -> Vec<Prompt> {
        let casts: Vec<_> = (0..self.cards.len()).map(|speaker| self.cast(settings.clone(), speaker)).collect();
        let sandbox = Sandbox::new("unused".into());
        let node = |id: usize, role, text: String| Node {
            id: NodeId(id as u32),
            message: Message::new(role, text),
            ..Node::default()
        };
        let mut history = vec![Arc::new(node(0, Role::Assistant, "[said 0] Come in.".into()))];
        let mut state = State::default();
        let mut prompts = Vec::new();
        for (number, topic) in self.topics.iter().enumerate() {
            let cast = &casts[number % casts.len()];
            if !self.is_group() || number % 2 == 0 {
                history.push(node(history.len(), Role::User, format!("[said {}] {topic}", history.len())).into());
            }
            let moment = Moment { unix_ms: number as i64 * 60_000, offset: 0, seed: number as u32 };
            let record = TurnRecord { moment, target: Target { shape, ..Target::default() }, ..TurnRecord::default() };
            let wordings = &WordingCache::default();
            let inputs = PromptInputs {
                history: &history,
                state: &state,
                settings: &Default::default(),
                record: &record,
                client_text: None,
                memory: None,
                wordings,
            };
            let assembly = build_prompt(cast, &sandbox, inputs).unwrap();
            let reply = node(history.len(), Role::Assistant, format!("[said {}] Quite.", history.len()));
            let speaker = self.is_group().then(|| Arc::clone(&cast.game.vocabulary.character));
            history.push(Node { lore: assembly.written_lore, speaker, ..reply }.into());
            state = assembly.state;
            prompts.push(assembly.prompt);
        }
        prompts
    }

    fn cast(&self, settings: Settings, speaker: usize) -> CompiledCast {
        let mut cast = Cast { preset: self.preset(), has_preset: true, settings, ..Cast::default() };
        cast.settings.world_info.budget_tokens = self.budget;
        let mut cards = Vec::new();
        for (recipe, name) in self.cards.iter().zip(NAMES) {
            cards.push(MemberCard { id: name, card: recipe.card(name), book: Some(cast.books.len()) });
            cast.books.push(book(name, &recipe.entries));
        }
        cast.books.push(book("shared", &self.entries));
        if self.is_group() {
            // A pick is seeded by the text around it, and a joined field has our headings: it is another fair draw.
            for MemberCard { card, .. } in &mut cards {
                for field in [&mut card.description, &mut card.scenario] {
                    *field = field.replace("{{pick::x::y}}", "{{pick::x::x}}");
                }
            }
            let member = |recipe: &CardRecipe| Member { muted: recipe.is_muted, ..Member::default() };
            cast.settings.members = self.cards.iter().map(member).collect();
            cast.settings.group.mode = if self.is_joined { GroupMode::Join } else { GroupMode::Swap };
            form_roster(&mut cast, &cards, Some(speaker));
        } else {
            cast.card = cards.remove(0).card;
        }
        CompiledCast::new(cast)
    }

    fn preset(&self) -> Preset {
        let mut preset = Preset { group_nudge: "[end nudge] {{char}}".into(), ..Preset::default() };
        preset.modules[0].content = "[top main] Write as {{char}}.".into();
        for (number, (writing, module, at)) in self.modules.iter().enumerate() {
            let is_after = preset.modules[..*at].iter().any(|module| module.slot == Slot::History);
            let place = match module.injection {
                Some(injection) => format!("d{}", injection.depth),
                None => if is_after { "end" } else { "top" }.into(),
            };
            let id = format!("module{number}");
            preset.modules.insert(*at, Module { content: writing.labelled(&place, &id), id, ..module.clone() });
        }
        preset
    }
}
