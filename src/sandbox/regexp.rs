//! JavaScript's regular expressions, on a QuickJS that each thread keeps for nothing else.

use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::rc::Rc;
use std::time::Duration;

use rquickjs::context::intrinsic::{Eval, Json, MapSet, RegExp, RegExpCompiler};
use rquickjs::{CatchResultExt, Context, Ctx, Function, Runtime, qjs};
use serde::Deserialize;

use super::fuel::Fuel;
use super::{CpuBudget, Failure};
use crate::chat::Category;
use crate::words::{Phrase, phrase};

const FUEL: u32 = 2_000;
/// What every search may use besides, however much others have used.
const OWN_FUEL: u32 = 4;
/// For the steps, such as long backreferences, that cost more than their fuel.
const CPU_TIME: Duration = Duration::from_secs(1);
const MEMORY_BYTES: usize = 64 << 20;
const STACK_BYTES: usize = 256 << 10;

/// Byte ranges of one match. Group 0 is the whole of it.
#[derive(Debug, Default, Clone, PartialEq, Eq)]
pub struct Captures {
    /// Each group by its number, with `None` for one that took no part.
    pub numbered: Vec<Option<Range<usize>>>,
    /// The named groups that took part.
    pub named: Vec<(String, Range<usize>)>,
}

/// A regular expression as JavaScript's `RegExp` takes it.
#[derive(Debug, Clone)]
pub struct JsRegex {
    /// The pattern, without slashes.
    pub source: String,
    /// Letters such as `g` and `i`.
    pub flags: String,
}

/// The backtracking that several searches may do together.
pub struct Backtracking {
    fuel: u32,
}

impl Default for Backtracking {
    fn default() -> Self {
        Self { fuel: 4 * FUEL }
    }
}

struct RegexEngine {
    context: Context,
    fuel: Fuel,
    budget: Rc<Cell<CpuBudget>>,
}

/// A match in UTF-16 offsets.
#[derive(Deserialize)]
struct Utf16Match(Vec<Option<(usize, usize)>>, Vec<(String, (usize, usize))>);

thread_local! {
    static ENGINE: RefCell<Option<RegexEngine>> = const { RefCell::new(None) };
}

impl JsRegex {
    /// Returns the first match, or under the `g` flag every match.
    pub fn find(&self, text: &str) -> Result<Vec<Captures>, Failure> {
        self.find_within(text, &mut Backtracking::default())
    }

    /// Returns the first match, or under the `g` flag every match, and takes its backtracking out of `shared`.
    pub fn find_within(&self, text: &str, shared: &mut Backtracking) -> Result<Vec<Captures>, Failure> {
        let found = ENGINE.with_borrow_mut(|slot| {
            let engine = slot.take().map_or_else(RegexEngine::start, Ok);
            let engine = engine.map_err(|error| Failure::new(Category::Unavailable, Phrase::verbatim(error)))?;
            slot.insert(engine).run(self, text, shared)
        })?;
        if found.is_empty() {
            return Ok(Vec::new());
        }
        let offsets = byte_offsets(text);
        let range = |(start, end): (usize, usize)| Some(*offsets.get(start)?..*offsets.get(end)?);
        let captures = |Utf16Match(numbered, named)| Captures {
            numbered: numbered.into_iter().map(|span| span.and_then(range)).collect(),
            named: named.into_iter().filter_map(|(name, span)| Some((name, range(span)?))).collect(),
        };
        Ok(found.into_iter().map(captures).collect())
    }
}

/// Returns the byte offset of each UTF-16 offset. One that splits a surrogate pair moves past it, so no text is torn.
fn byte_offsets(text: &str) -> Vec<usize> {
    let ends =
        text.char_indices().flat_map(|(at, letter)| std::iter::repeat_n(at + letter.len_utf8(), letter.len_utf16()));
    [0].into_iter().chain(ends).collect()
}

/// Makes QuickJS count its stack from here. A caller may be far deeper than the one that started it.
#[expect(unsafe_code, reason = "rquickjs has no call for this")]
fn measure_stack_from_here(js: &Ctx) {
    // SAFETY: the runtime lives as long as `js`, and belongs to this thread.
    unsafe { qjs::JS_UpdateStackTop(qjs::JS_GetRuntime(js.as_raw().as_ptr())) }
}

impl RegexEngine {
    fn start() -> rquickjs::Result<Self> {
        let runtime = Runtime::new()?;
        runtime.set_memory_limit(MEMORY_BYTES);
        runtime.set_max_stack_size(STACK_BYTES);
        let budget = Rc::new(Cell::new(CpuBudget::of(CPU_TIME)));
        let watched = Rc::clone(&budget);
        let fuel = Fuel::install(&runtime, move || watched.get().is_spent());
        let context = Context::custom::<(Eval, RegExpCompiler, RegExp, Json, MapSet)>(&runtime)?;
        context.with(|js| js.eval::<(), _>(include_str!("../../frames/sandbox/regexp.js")))?;
        Ok(Self { context, fuel, budget })
    }

    fn run(&self, regex: &JsRegex, text: &str, shared: &mut Backtracking) -> Result<Vec<Utf16Match>, Failure> {
        // Honest patterns do work in proportion to the text.
        let own = OWN_FUEL.saturating_add(u32::try_from(text.len() / 100).unwrap_or(u32::MAX));
        let borrowed = shared.fuel.min(FUEL);
        self.fuel.refill(own.saturating_add(borrowed));
        self.budget.set(CpuBudget::of(CPU_TIME));
        let answer = self.context.with(|js| {
            measure_stack_from_here(&js);
            let find = js.globals().get::<_, Function>("findMatches");
            let answer = find.and_then(|find| find.call::<_, String>((&regex.source, &regex.flags, text)));
            answer.catch(&js).map_err(|error| error.to_string())
        });
        shared.fuel -= borrowed.saturating_sub(self.fuel.left());
        let json = answer.map_err(|error| {
            if self.fuel.is_spent() && borrowed < FUEL {
                Failure::new(Category::Timeout, phrase!("failure-pattern-no-time"))
            } else if self.fuel.is_spent() {
                Failure::new(Category::Timeout, phrase!("failure-pattern-endless"))
            } else if error.contains("memory") {
                Failure::new(Category::Memory, phrase!("failure-pattern-memory"))
            } else {
                Failure::new(Category::Syntax, Phrase::verbatim(error.lines().next().unwrap_or_default()))
            }
        })?;
        serde_json::from_str(&json).map_err(|error| Failure::new(Category::Exception, Phrase::verbatim(error)))
    }
}

#[test]
fn a_pattern_runs_however_deep_its_caller_is() {
    fn find_below(frames: usize, regex: &JsRegex) -> usize {
        let frame = std::hint::black_box([0_u8; 32 << 10]);
        if frames == 0 {
            regex.find("ab").unwrap().len()
        } else {
            find_below(frames - 1, regex) + usize::from(frame[0])
        }
    }
    let regex = JsRegex { source: "a(?=b)".into(), flags: String::new() };
    assert_eq!([0, 12].map(|frames| find_below(frames, &regex)), [1, 1]);
}
