//! A worker's one QuickJS runtime: running a call in it, and taking it back to an earlier state.
#![allow(unsafe_code)]

use std::ptr::NonNull;

use rquickjs::context::EvalOptions;
use rquickjs::{
    CatchResultExt, Context, Ctx, Error, Exception, Function, Module, Object, Persistent, Promise, Result, Runtime,
    Value, qjs,
};

use super::exceptions::classify;
use super::heap::{Heap, HeapImage};
use super::link::ask;
use super::modules::{self, ModuleLoader, ModuleResolver, OWN_FILES};
use super::snapshots::Snapshots;
use super::watchdog::Watchdog;
use crate::chat::Category;
use crate::sandbox::fuel::Fuel;
use crate::sandbox::protocol::MAX_WORKER_BODY_BYTES;
use crate::sandbox::{Failure, SnapshotKey, library};
use crate::words::phrase;

const FUEL: u32 = 5_000;
const STACK_BYTES: usize = 512 << 10;
/// Code that keeps this many promise callbacks coming counts as idle all the same, so that timers still get their turn.
const JOBS_BEFORE_IDLE: usize = 2_000;

/// A heap, the runtime that lives in it and its one context, with `frames/sandbox/main.js` started there.
///
/// Restoring the heap is sound because this type makes all three and lends out none. Every JavaScript value that Rust
/// keeps is a field here, made before the first image, and no Rust object is given to JavaScript later.
pub struct ScriptRuntime {
    /// Before `context`, since values must be dropped before their runtime.
    functions: KeptFunctions,
    /// Owns the runtime.
    context: Context,
    heap: Heap,
    fuel: Fuel,
    bare: HeapImage,
    snapshots: Snapshots,
    /// The snapshot that the runtime began as, or `None` for the bare one.
    origin: Option<SnapshotKey>,
    /// Whether it has been restored, and has run nothing since.
    is_fresh: bool,
}

struct KeptFunctions {
    dispatch: Persistent<Function<'static>>,
    wake: Persistent<Function<'static>>,
    /// Held so that JavaScript never finalises the Rust closures behind them.
    _natives: Vec<Persistent<Function<'static>>>,
}

impl ScriptRuntime {
    /// Returns a new runtime, which tells `watchdog` whose code it runs. Its local time is `utc_offset` seconds east
    /// of UTC.
    pub fn start(watchdog: &Watchdog, utc_offset: i32) -> Result<Self> {
        let heap = Heap::default();
        let runtime = Runtime::new_with_alloc(heap.clone())?;
        runtime.set_max_stack_size(STACK_BYTES);
        let fuel = Fuel::install(&runtime, || false);
        runtime.set_loader(ModuleResolver, ModuleLoader(fuel.clone()));
        let context = Context::full(&runtime)?;
        let functions = context.with(|js| start_main(&js, natives(&js, &fuel, watchdog)?, utc_offset))?;
        // SAFETY: `context` keeps the runtime, and `drop` takes this back before that goes.
        unsafe { heap.set_runtime(NonNull::new(context.get_runtime_ptr())) }
        let bare = heap.save();
        let snapshots = Snapshots::default();
        Ok(Self { functions, context, heap, fuel, bare, snapshots, origin: None, is_fresh: false })
    }

    /// Returns the most memory that was in use at once since the last restore.
    pub fn peak_bytes(&self) -> usize {
        self.heap.peak_bytes()
    }

    /// Saves the runtime as it is now.
    pub fn save(&mut self, key: SnapshotKey) {
        self.snapshots.insert(key, self.heap.save());
        self.origin = Some(key);
    }

    /// Goes back to the snapshot under `key`, or else to the bare runtime. Returns whether there was such a snapshot.
    pub fn restore(&mut self, key: SnapshotKey) -> bool {
        if !self.is_fresh || self.origin != Some(key) {
            self.origin = self.snapshots.get(key).map(|_| key);
            self.rewind();
        }
        self.origin.is_some()
    }

    /// Goes back to what the runtime began as: a snapshot, or the bare runtime.
    pub fn rewind(&mut self) {
        let snapshot = self.origin.and_then(|key| self.snapshots.get(key));
        // SAFETY: see the type's description. `&mut self` shows that no call is running.
        unsafe { self.heap.restore(snapshot.unwrap_or(&self.bare)) }
        self.is_fresh = true;
    }

    /// Runs one call to its end, and returns its result. Both are JSON.
    pub fn run(&mut self, call: &str) -> std::result::Result<String, Failure> {
        self.is_fresh = false;
        self.fuel.refill(FUEL);
        let outcome = self.context.with(|js| self.drive(&js, call).catch(&js).map_err(|error| classify(&error)));
        if self.fuel.is_spent() {
            return Err(Failure::new(Category::Timeout, phrase!("failure-endless")));
        }
        if self.fuel.is_cut_off() {
            return Err(Failure::new(Category::Unavailable, phrase!("failure-stopped")));
        }
        if outcome.as_ref().is_ok_and(|result| result.len() > MAX_WORKER_BODY_BYTES) {
            return Err(Failure::new(Category::Output, phrase!("failure-too-much-data")));
        }
        outcome
    }

    /// Runs the event loop: promise callbacks until there are none, then whatever waits for that.
    fn drive(&self, js: &Ctx, call: &str) -> Result<String> {
        let dispatch = self.functions.dispatch.clone().restore(js)?;
        let wake = self.functions.wake.clone().restore(js)?;
        let promise: Promise = dispatch.call((call,))?;
        loop {
            let mut jobs = 0;
            while jobs < JOBS_BEFORE_IDLE && !self.is_stopped() && self.run_job()? {
                jobs += 1;
            }
            if let Some(result) = promise.result() {
                return result;
            }
            if self.is_stopped() {
                return Err(Error::WouldBlock);
            }
            let has_woken: bool = wake.call(())?;
            if !has_woken && jobs < JOBS_BEFORE_IDLE {
                return Err(Error::WouldBlock);
            }
        }
    }

    fn is_stopped(&self) -> bool {
        self.fuel.is_spent() || self.fuel.is_cut_off()
    }

    /// Runs one promise callback, and returns whether any was due.
    fn run_job(&self) -> Result<bool> {
        let mut context = std::ptr::null_mut();
        // rquickjs's own way keeps a failed job's exception outside the heap.
        // SAFETY: the runtime is ours. It has one context, where a failed job leaves its exception.
        let status = unsafe { qjs::JS_ExecutePendingJob(self.context.get_runtime_ptr(), &raw mut context) };
        if status < 0 { Err(Error::Exception) } else { Ok(status > 0) }
    }
}

impl Drop for ScriptRuntime {
    fn drop(&mut self) {
        // SAFETY: no runtime is passed.
        unsafe { self.heap.set_runtime(None) }
    }
}

/// Returns the functions that `main.js` knows as `Native`.
fn natives<'js>(js: &Ctx<'js>, fuel: &Fuel, watchdog: &Watchdog) -> Result<Vec<(&'static str, Function<'js>)>> {
    let ask = {
        let fuel = fuel.clone();
        move |js: Ctx<'js>, question: String| ask(&js, &question, &fuel)
    };
    let declare = {
        let fuel = fuel.clone();
        move |js: Ctx<'js>, name: String| modules::declare(&js, &name, &fuel).map(|_| ())
    };
    let blame = {
        let watchdog = watchdog.clone();
        move |script: Option<String>| watchdog.blame(script)
    };
    let evaluate = |js: Ctx<'js>, code: String| run_classic(&js, "template", &code);
    let load_library = |js: Ctx<'js>, name: String| match library(&name) {
        Ok(code) => run_classic(&js, "library", code),
        Err(problem) => Err(Exception::throw_message(&js, &problem)),
    };
    Ok(vec![
        ("ask", Function::new(js.clone(), ask)?),
        ("declare", Function::new(js.clone(), declare)?),
        ("blame", Function::new(js.clone(), blame)?),
        ("evaluate", Function::new(js.clone(), evaluate)?),
        ("library", Function::new(js.clone(), load_library)?),
    ])
}

/// Runs a classic script in sloppy mode, and returns its last value.
fn run_classic<'js>(js: &Ctx<'js>, name: &str, source: &str) -> Result<Value<'js>> {
    let mut options = EvalOptions::default();
    options.strict = false;
    options.filename = Some(name.into());
    js.eval_with_options(source, options)
}

/// Starts `main.js`, and returns the functions that Rust must keep.
fn start_main<'js>(js: &Ctx<'js>, natives: Vec<(&str, Function<'js>)>, utc_offset: i32) -> Result<KeptFunctions> {
    let native = Object::new(js.clone())?;
    for (name, function) in &natives {
        native.set(*name, function.clone())?;
    }
    let main: Object = Module::import(js, format!("{OWN_FILES}sandbox/main.js"))?.finish()?;
    let started: Object = main.get::<_, Function>("start")?.call((native, utc_offset / 60))?;
    let keep = |function: Function<'js>| Persistent::save(js, function);
    Ok(KeptFunctions {
        dispatch: keep(started.get("dispatch")?),
        wake: keep(started.get("wake")?),
        _natives: natives.into_iter().map(|(_, function)| keep(function)).collect(),
    })
}

#[test]
fn nothing_survives_a_rewind_or_a_restore() {
    let mut runtime = ScriptRuntime::start(&Watchdog::start().unwrap(), 0).unwrap();
    let eval = |runtime: &ScriptRuntime, code: &str| runtime.context.with(|js| js.eval::<String, _>(code).unwrap());
    eval(&runtime, "globalThis.early = 'unsaved'");
    runtime.rewind();
    eval(&runtime, "globalThis.seen = [typeof early]; ''");
    runtime.save(SnapshotKey([0; 32]));
    for _ in 0..3 {
        let pass = "seen.push('x'.repeat(1e6).length, [].leak); Array.prototype.leak = 1; seen.join()";
        assert_eq!(eval(&runtime, pass), "undefined,1000000,");
        assert!(!runtime.restore(SnapshotKey([1; 32])));
        assert_eq!(eval(&runtime, "typeof seen"), "undefined");
        assert!(runtime.restore(SnapshotKey([0; 32])));
    }
}
