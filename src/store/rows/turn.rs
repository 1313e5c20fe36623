//! The stored form of a call to a model.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::is_default;
use crate::chat::{
    CacheLifetime, CacheStatus, CallPurpose, Chapter, Correction, Cost, Generation, Instruction, Moment, NodeId,
    PieceId, Quote, Recollection, Reuse, StateRef, Target, TrackerRecord, TurnRecord, Usage,
};
use crate::config::Shape;
use crate::words::Phrase;

/// The stored form of a [`TurnRecord`].
#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct TurnRow {
    moment: MomentRow,
    target: TargetRow,
    #[serde(skip_serializing_if = "is_default")]
    generation: GenerationRow,
    from: (u32, usize),
    settings: usize,
    #[serde(skip_serializing_if = "is_default")]
    continued: Option<u32>,
    #[serde(skip_serializing_if = "is_default")]
    cut: usize,
    #[serde(skip_serializing_if = "is_default")]
    restored: usize,
    #[serde(skip_serializing_if = "is_default")]
    instruction: Option<InstructionRow>,
    /// Message, first byte, end, rank, and whether it matched by meaning.
    #[serde(skip_serializing_if = "is_default")]
    quotes: Vec<(usize, usize, usize, usize, bool)>,
    #[serde(skip_serializing_if = "is_default")]
    chronicle: Option<Vec<Chapter>>,
    #[serde(skip_serializing_if = "is_default")]
    lore_by_meaning: Vec<PieceId>,
    #[serde(skip_serializing_if = "is_default")]
    correction: Option<u16>,
    #[serde(skip_serializing_if = "is_default")]
    cache_expired: bool,
    #[serde(skip_serializing_if = "is_default")]
    cached_for_an_hour: bool,
    #[serde(skip_serializing_if = "is_default")]
    estimated_tokens: usize,
    prompt_hash: u32,
    #[serde(skip_serializing_if = "is_default")]
    usage: UsageRow,
    /// Paid and saved.
    #[serde(skip_serializing_if = "is_default")]
    cost: Option<(f64, f64)>,
    #[serde(skip_serializing_if = "is_default")]
    adjustments: Vec<Phrase>,
    reuse: ReuseRow,
    #[serde(skip_serializing_if = "is_default")]
    tracker: Option<TrackerRow>,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct TrackerRow {
    purpose: String,
    upstream: String,
    model: String,
    messages: usize,
    #[serde(skip_serializing_if = "is_default")]
    usage: UsageRow,
    /// Paid and saved.
    #[serde(skip_serializing_if = "is_default")]
    cost: Option<(f64, f64)>,
    answer: String,
    #[serde(skip_serializing_if = "is_default")]
    failure: Option<Phrase>,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
struct MomentRow {
    unix_ms: i64,
    offset: i32,
    seed: u32,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct TargetRow {
    upstream: String,
    model: String,
    #[serde(skip_serializing_if = "is_default")]
    shape: Shape,
    #[serde(skip_serializing_if = "is_default")]
    context_tokens: Option<usize>,
    #[serde(skip_serializing_if = "is_default")]
    most_tokens: Option<usize>,
    #[serde(skip_serializing_if = "is_default")]
    reply_tokens: Option<usize>,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum GenerationRow {
    #[default]
    Normal,
    Swipe,
    Continue,
    Impersonate,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum InstructionRow {
    OutOfCharacter(Arc<str>),
    GoOn,
    Impersonate(Arc<str>),
    Attached(Arc<str>),
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct UsageRow {
    prompt_tokens: Option<u64>,
    cached_tokens: Option<u64>,
    cache_write_tokens: Option<u64>,
    completion_tokens: Option<u64>,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct ReuseRow {
    bytes: usize,
    repeated_bytes: usize,
    #[serde(skip_serializing_if = "is_default")]
    broken_by: Option<PieceId>,
}

impl From<TurnRecord> for TurnRow {
    fn from(record: TurnRecord) -> Self {
        let Moment { unix_ms, offset, seed } = record.moment;
        let Target { upstream, model, shape, context_tokens, most_tokens, reply_tokens } = record.target;
        let Reuse { bytes, repeated_bytes, broken_by } = record.reuse;
        let Recollection { quotes, chronicle, lore } = record.recollection;
        let quote = |quote: Quote| (quote.message, quote.bytes.start, quote.bytes.end, quote.rank, quote.is_by_meaning);
        Self {
            moment: MomentRow { unix_ms, offset, seed },
            target: TargetRow { upstream, model, shape, context_tokens, most_tokens, reply_tokens },
            generation: match record.generation {
                Generation::Normal => GenerationRow::Normal,
                Generation::Swipe => GenerationRow::Swipe,
                Generation::Continue => GenerationRow::Continue,
                Generation::Impersonate => GenerationRow::Impersonate,
            },
            from: (record.from.node.0, record.from.amendments),
            settings: record.settings_revision,
            continued: record.continued.map(|node| node.0),
            cut: record.cut,
            restored: record.restored,
            instruction: record.instruction.map(|instruction| match instruction {
                Instruction::OutOfCharacter(text) => InstructionRow::OutOfCharacter(text),
                Instruction::GoOn => InstructionRow::GoOn,
                Instruction::Impersonate(hint) => InstructionRow::Impersonate(hint),
                Instruction::Attached(text) => InstructionRow::Attached(text),
            }),
            quotes: quotes.into_iter().map(quote).collect(),
            chronicle,
            lore_by_meaning: lore,
            correction: (!is_default(&record.correction)).then_some(record.correction.0),
            cache_expired: record.cache.has_expired,
            cached_for_an_hour: record.cache.lifetime == CacheLifetime::OneHour,
            estimated_tokens: record.estimated_tokens,
            prompt_hash: record.prompt_hash,
            usage: record.usage.into(),
            cost: record.cost.map(|cost| (cost.paid, cost.saved)),
            adjustments: record.adjustments,
            reuse: ReuseRow { bytes, repeated_bytes, broken_by },
            tracker: record.tracker.map(|call| (*call).into()),
        }
    }
}

impl From<TurnRow> for TurnRecord {
    fn from(row: TurnRow) -> Self {
        let MomentRow { unix_ms, offset, seed } = row.moment;
        let TargetRow { upstream, model, shape, context_tokens, most_tokens, reply_tokens } = row.target;
        let ReuseRow { bytes, repeated_bytes, broken_by } = row.reuse;
        let quote =
            |(message, start, end, rank, is_by_meaning)| Quote { message, bytes: start..end, rank, is_by_meaning };
        let quotes = row.quotes.into_iter().map(quote).collect();
        Self {
            moment: Moment { unix_ms, offset, seed },
            target: Target { upstream, model, shape, context_tokens, most_tokens, reply_tokens },
            generation: match row.generation {
                GenerationRow::Normal => Generation::Normal,
                GenerationRow::Swipe => Generation::Swipe,
                GenerationRow::Continue => Generation::Continue,
                GenerationRow::Impersonate => Generation::Impersonate,
            },
            from: StateRef { node: NodeId(row.from.0), amendments: row.from.1 },
            settings_revision: row.settings,
            continued: row.continued.map(NodeId),
            cut: row.cut,
            restored: row.restored,
            instruction: row.instruction.map(|instruction| match instruction {
                InstructionRow::OutOfCharacter(text) => Instruction::OutOfCharacter(text),
                InstructionRow::GoOn => Instruction::GoOn,
                InstructionRow::Impersonate(hint) => Instruction::Impersonate(hint),
                InstructionRow::Attached(text) => Instruction::Attached(text),
            }),
            recollection: Recollection { quotes, chronicle: row.chronicle, lore: row.lore_by_meaning },
            correction: row.correction.map(Correction).unwrap_or_default(),
            cache: CacheStatus {
                has_expired: row.cache_expired,
                lifetime: if row.cached_for_an_hour { CacheLifetime::OneHour } else { CacheLifetime::FiveMinutes },
            },
            estimated_tokens: row.estimated_tokens,
            prompt_hash: row.prompt_hash,
            usage: row.usage.into(),
            cost: row.cost.map(|(paid, saved)| Cost { paid, saved }),
            adjustments: row.adjustments,
            reuse: Reuse { bytes, repeated_bytes, broken_by },
            tracker: row.tracker.map(|call| Box::new(call.into())),
        }
    }
}

impl From<Usage> for UsageRow {
    fn from(Usage { prompt_tokens, cached_tokens, cache_write_tokens, completion_tokens }: Usage) -> Self {
        Self { prompt_tokens, cached_tokens, cache_write_tokens, completion_tokens }
    }
}

impl From<UsageRow> for Usage {
    fn from(UsageRow { prompt_tokens, cached_tokens, cache_write_tokens, completion_tokens }: UsageRow) -> Self {
        Self { prompt_tokens, cached_tokens, cache_write_tokens, completion_tokens }
    }
}

impl From<TrackerRecord> for TrackerRow {
    fn from(record: TrackerRecord) -> Self {
        let TrackerRecord { purpose, upstream, model, messages, usage, cost, answer, failure } = record;
        let cost = cost.map(|cost| (cost.paid, cost.saved));
        Self { purpose: purpose.as_str().into(), upstream, model, messages, usage: usage.into(), cost, answer, failure }
    }
}

impl From<TrackerRow> for TrackerRecord {
    fn from(row: TrackerRow) -> Self {
        let TrackerRow { purpose, upstream, model, messages, usage, cost, answer, failure } = row;
        let purpose = CallPurpose::named(&purpose).unwrap_or(CallPurpose::Tracker);
        let cost = cost.map(|(paid, saved)| Cost { paid, saved });
        Self { purpose, upstream, model, messages, usage: usage.into(), cost, answer, failure }
    }
}
