//! JavaScript's regular expressions, on a QuickJS that each thread keeps for nothing else.

use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::rc::Rc;
use std::time::{Duration, Instant};

use rquickjs::context::intrinsic::{Eval, Json, MapSet, RegExp, RegExpCompiler};
use rquickjs::{CatchResultExt, Context, Function, Runtime};
use serde::Deserialize;

use super::Failure;
use super::fuel::Fuel;
use crate::chat::Category;

const FUEL: u32 = 2_000;
/// For the steps, such as long backreferences, that cost more than their fuel.
const DEADLINE: Duration = Duration::from_secs(1);
const MEMORY_BYTES: usize = 64 << 20;
const STACK_BYTES: usize = 256 << 10;

/// Byte ranges of one match. Group 0 is the whole of it.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Captures {
    pub numbered: Vec<Option<Range<usize>>>,
    pub named: Vec<(String, Range<usize>)>,
}

#[derive(Debug, Clone)]
pub struct JsRegex {
    pub source: String,
    pub flags: String,
}

struct Engine {
    context: Context,
    fuel: Fuel,
    deadline: Rc<Cell<Instant>>,
}

/// A match in UTF-16 offsets.
#[derive(Deserialize)]
struct Found(Vec<Option<(usize, usize)>>, Vec<(String, (usize, usize))>);

thread_local! {
    static ENGINE: RefCell<Option<Engine>> = const { RefCell::new(None) };
}

impl JsRegex {
    /// The first match, or every match if `all`.
    pub fn find(&self, text: &str, all: bool) -> Result<Vec<Captures>, Failure> {
        let found = ENGINE.with_borrow_mut(|slot| {
            let engine = slot.take().map_or_else(Engine::start, Ok);
            let engine = engine.map_err(|error| Failure::new(Category::Unavailable, error.to_string()))?;
            slot.insert(engine).run(self, text, all)
        })?;
        if found.is_empty() {
            return Ok(Vec::new());
        }
        let offsets = byte_offsets(text);
        let range = |(start, end): (usize, usize)| Some(*offsets.get(start)?..*offsets.get(end)?);
        let captures = |Found(numbered, named)| Captures {
            numbered: numbered.into_iter().map(|span| span.and_then(range)).collect(),
            named: named.into_iter().filter_map(|(name, span)| Some((name, range(span)?))).collect(),
        };
        Ok(found.into_iter().map(captures).collect())
    }
}

/// For each UTF-16 offset, its byte offset. One that splits a surrogate pair moves past it, so no text is torn.
fn byte_offsets(text: &str) -> Vec<usize> {
    let ends =
        text.char_indices().flat_map(|(at, letter)| std::iter::repeat_n(at + letter.len_utf8(), letter.len_utf16()));
    [0].into_iter().chain(ends).collect()
}

impl Engine {
    fn start() -> rquickjs::Result<Self> {
        let runtime = Runtime::new()?;
        runtime.set_memory_limit(MEMORY_BYTES);
        runtime.set_max_stack_size(STACK_BYTES);
        let deadline = Rc::new(Cell::new(Instant::now() + DEADLINE));
        let watched = Rc::clone(&deadline);
        let fuel = Fuel::install(&runtime, move || Instant::now() > watched.get());
        let context = Context::custom::<(Eval, RegExpCompiler, RegExp, Json, MapSet)>(&runtime)?;
        context.with(|js| js.eval::<(), _>(include_str!("../../frames/sandbox/regexp.js")))?;
        Ok(Self { context, fuel, deadline })
    }

    fn run(&self, regex: &JsRegex, text: &str, all: bool) -> Result<Vec<Found>, Failure> {
        // Honest patterns do work in proportion to the text.
        self.fuel.refill(FUEL.saturating_add(u32::try_from(text.len() / 100).unwrap_or(u32::MAX)));
        self.deadline.set(Instant::now() + DEADLINE);
        let answer = self.context.with(|js| {
            let find = js.globals().get::<_, Function>("findMatches");
            let answer = find.and_then(|find| find.call::<_, String>((&regex.source, &regex.flags, text, all)));
            answer.catch(&js).map_err(|error| error.to_string())
        });
        match answer {
            Ok(json) => {
                serde_json::from_str(&json).map_err(|error| Failure::new(Category::Exception, error.to_string()))
            }
            Err(_) if self.fuel.is_spent() => {
                Err(Failure::new(Category::Timeout, "the pattern backtracks without end"))
            }
            Err(error) if error.contains("memory") => {
                Err(Failure::new(Category::Memory, "the pattern needs too much memory"))
            }
            Err(error) => Err(Failure::new(Category::Syntax, error.lines().next().unwrap_or_default())),
        }
    }
}
