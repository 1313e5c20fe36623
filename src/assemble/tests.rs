//! Properties of the layouts. SillyTavern's recorded prompts are played in `tests/`.

use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::select;

use super::*;
use crate::chat::{Message, Moment, NodeId, Target, Zone};
use crate::config::Shape;
use crate::content::{Book, Card, Cast, DepthInjections, Entry, Injection, Layout, Module, Position, Preset, Role};

/// Two of these overflow the share of the tail that steady text has under `auto`.
static LONG: LazyLock<String> = LazyLock::new(|| "tide,".repeat(500));

fn body() -> impl Strategy<Value = &'static str> {
    select(vec![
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
    ])
}

fn entry() -> impl Strategy<Value = Entry> {
    let depth = Position::Depth { depth: 1, role: Role::User };
    let positions = vec![
        Position::BeforeCharacter,
        Position::AfterCharacter,
        Position::NoteTop,
        Position::AfterDescription,
        depth,
        Position::Outlet { name: "o".into() },
    ];
    let settings = (any::<bool>(), select(vec![100.0, 100.0, 50.0]), 0..3_usize, 0..3_u8);
    (body(), select(vec!["gull", "lamp", "fog"]), select(positions), settings).prop_map(
        |(body, key, position, (constant, probability, sticky, order))| {
            let content = body.replace("{{outlet::o}}", "");
            let mut entry = Entry {
                content,
                keys: vec![key.into()],
                position,
                constant,
                probability,
                order: order.into(),
                ..Entry::default()
            };
            entry.timing.sticky = sticky / 2 * 3;
            entry
        },
    )
}

#[derive(Debug, Clone)]
struct Recipe {
    fields: [&'static str; 2],
    entries: Vec<Entry>,
    modules: Vec<(&'static str, usize, bool)>,
    budget: Option<usize>,
}

impl Recipe {
    /// Every piece opens with a label of its own.
    fn compile(&self, layout: Layout) -> CompiledCast {
        let [description, scenario] =
            [0, 1].map(|index| format!("[field{index}]{}", self.fields[index].replace("{{outlet::o}}", "")));
        let label = |(uid, entry): (usize, &Entry)| Entry {
            uid: uid as u64,
            content: format!("[lore{uid}] {}", entry.content),
            ..entry.clone()
        };
        let book = Book { entries: self.entries.iter().enumerate().map(label).collect(), ..Book::default() };
        let mut preset = Preset::default();
        for (number, &(body, at, is_injected)) in self.modules.iter().enumerate() {
            let injection = is_injected.then_some(Injection { depth: 2, order: 100 });
            preset.modules.insert(
                at,
                Module { content: format!("[module{number}]{body}"), injection, ..Module::marker(&number.to_string()) },
            );
        }
        let mut cast = Cast {
            card: Card { description, scenario, ..Card::default() },
            books: vec![book],
            preset,
            has_preset: true,
            ..Cast::default()
        };
        cast.settings.layout = layout;
        if layout != Layout::Auto {
            cast.settings.depth_injections = DepthInjections::Tail;
        }
        cast.settings.world_info.budget_tokens = self.budget;
        CompiledCast::new(cast)
    }
}

fn play(cast: &CompiledCast, topics: &[&str]) -> Vec<Prompt> {
    let sandbox = Sandbox::new("unused".into());
    let target = Target { shape: Shape::Verbatim, ..Target::default() };
    let mut history = Vec::new();
    let mut state = State::default();
    let turn = |(number, topic): (usize, &&str)| {
        let node =
            |id, role, text: &str| Node { id: NodeId(id as u32), message: Message::new(role, text), ..Node::default() };
        history.push(Arc::new(node(2 * number, Role::User, topic)));
        let moment = Moment { unix_ms: number as i64 * 60_000, offset: 0, seed: number as u32 };
        let record = TurnRecord { moment, target: target.clone(), ..TurnRecord::default() };
        let inputs = PromptInputs { history: &history, state: &state, record: &record, client_text: "", memory: None };
        let assembly = build_prompt(cast, &sandbox, inputs).unwrap();
        history.push(Arc::new(Node { lore: assembly.written_lore, ..node(2 * number + 1, Role::Assistant, "Quite.") }));
        state = assembly.state;
        assembly.prompt
    };
    topics.iter().enumerate().map(turn).collect()
}

fn text_outside(prompt: &Prompt, excluded: Option<Zone>) -> String {
    prompt
        .messages
        .iter()
        .filter(|message| message.zone() != excluded)
        .map(|message| format!("<{:?}>{}", message.role, message.text()))
        .collect()
}

proptest! {
    #![proptest_config(crate::seeded(400))]
    #[test]
    fn layouts_keep_their_prefix_and_lose_no_piece(
        fields in [body(), body()],
        entries in prop::collection::vec(entry(), 0..8),
        modules in prop::collection::vec((body(), 0..11_usize, prop::bool::weighted(0.2)), 0..6),
        budget in prop::option::weighted(0.3, 1..30_usize),
        topics in prop::collection::vec(select(vec!["gull", "lamp", "fog", "rain"]), 2..7),
    ) {
        let recipe = Recipe { fields, entries, modules, budget };
        let authored = play(&recipe.compile(Layout::Authored), &topics);
        for layout in [Layout::Cached, Layout::Append, Layout::Auto] {
            let prompts = play(&recipe.compile(layout), &topics);
            for pair in prompts.windows(2) {
                let [before, after] = [0, 1].map(|at| text_outside(&pair[at], Some(Zone::Tail)));
                prop_assert!(after.starts_with(&before), "{layout:?} moved:\n{before}\n{after}");
            }
            for (prompt, reference) in prompts.iter().zip(&authored) {
                let text = text_outside(prompt, None);
                for part in reference.messages.iter().flat_map(|message| &message.parts) {
                    prop_assert!(text.contains(part.text.trim()), "{layout:?} lost {:?}:\n{text}", part.text);
                }
            }
        }
    }
}
