//! A worker's one QuickJS runtime: running a call in it, and taking it back to an earlier state.
#![allow(unsafe_code)]

use rquickjs::{CatchResultExt, Ctx, Error, Exception, Function, Module, Object, Promise, Result, qjs};

use super::exceptions::classify;
use super::heap::{Heap, HeapImage};
use super::modules::{self, OWN_FILES};
use super::snapshots::Snapshots;
use super::watchdog::Watchdog;
use super::{ask, bytecode};
use crate::chat::Category;
use crate::sandbox::fuel::Fuel;
use crate::sandbox::protocol::MAX_WORKER_BODY_BYTES;
use crate::sandbox::{Failure, SnapshotKey, library};

const FUEL: u32 = 5_000;
/// Code that keeps this many promise callbacks coming counts as idle all the same, so that timers still get their turn.
const JOBS_BEFORE_IDLE: usize = 2_000;
/// Garbage vanishes at the next restore, so a pass that makes less than this never looks for any.
const BYTES_BEFORE_COLLECTING: usize = 8 << 20;

/// The runtime, with `frames/sandbox/main.js` started in it.
///
/// Restoring its heap is sound because every JavaScript value that Rust keeps is a field here, made before the first
/// image. No other value leaves a method, and no Rust object is given to JavaScript later.
pub struct ScriptRuntime<'js> {
    js: Ctx<'js>,
    dispatch: Function<'js>,
    wake: Function<'js>,
    /// Held so that JavaScript never finalises the Rust closures behind them.
    _natives: Vec<Function<'js>>,
    heap: Heap,
    fuel: Fuel,
    bare: HeapImage,
    snapshots: Snapshots,
    /// The saved runtime that this one began as.
    origin: Option<SnapshotKey>,
    /// Whether it has been restored, and has run nothing since.
    is_fresh: bool,
}

impl<'js> ScriptRuntime<'js> {
    /// Starts our own code in `js`, whose runtime must allocate from `heap`.
    pub(super) fn start(js: Ctx<'js>, heap: Heap, fuel: Fuel, watchdog: &Watchdog) -> Result<Self> {
        let natives = natives(&js, &fuel, watchdog)?;
        let (dispatch, wake) = start_main(&js, &natives)?;
        let _natives = natives.into_iter().map(|(_, function)| function).collect();
        let bare = heap.save();
        Ok(Self {
            js,
            dispatch,
            wake,
            _natives,
            heap,
            fuel,
            bare,
            snapshots: Snapshots::default(),
            origin: None,
            is_fresh: false,
        })
    }

    /// Saves the runtime as it is now.
    pub fn save(&mut self, key: SnapshotKey) {
        self.snapshots.insert(key, self.heap.save());
        self.origin = Some(key);
    }

    /// Goes back to what was saved under `key` and gives true, or else to the bare runtime.
    pub fn restore(&mut self, key: SnapshotKey) -> bool {
        if self.is_fresh && self.origin == Some(key) {
            return true;
        }
        let saved = self.snapshots.get(key);
        self.origin = saved.map(|_| key);
        self.is_fresh = true;
        // SAFETY: see the type's description. `&mut self` shows that no call is running.
        unsafe {
            self.heap.restore(saved.unwrap_or(&self.bare));
            let runtime = qjs::JS_GetRuntime(self.js.as_raw().as_ptr());
            qjs::JS_SetGCThreshold(runtime, (self.heap.used_bytes() + BYTES_BEFORE_COLLECTING) as _);
        }
        saved.is_some()
    }

    /// Goes back to the saved runtime that this one began as.
    pub fn rewind(&mut self) {
        if let Some(origin) = self.origin {
            self.restore(origin);
        }
    }

    /// Runs one call to its end. The call and its result are JSON.
    pub fn run(&mut self, call: &str) -> std::result::Result<String, Failure> {
        self.is_fresh = false;
        self.fuel.refill(FUEL);
        let outcome = self.drive(call).catch(&self.js).map_err(|error| classify(&error));
        if self.fuel.is_spent() {
            return Err(Failure::new(Category::Timeout, "it computes without end"));
        }
        if self.fuel.is_cut_off() {
            return Err(Failure::new(Category::Unavailable, "the call was stopped"));
        }
        if outcome.as_ref().is_ok_and(|result| result.len() > MAX_WORKER_BODY_BYTES) {
            return Err(Failure::new(Category::Output, "it hands over too much data"));
        }
        outcome
    }

    /// The event loop: promise callbacks until there are none, then whatever waits for that.
    fn drive(&self, call: &str) -> Result<String> {
        let promise: Promise = self.dispatch.call((call,))?;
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
            let has_woken: bool = self.wake.call(())?;
            if !has_woken && jobs < JOBS_BEFORE_IDLE {
                return Err(Error::WouldBlock);
            }
        }
    }

    fn is_stopped(&self) -> bool {
        self.fuel.is_spent() || self.fuel.is_cut_off()
    }

    /// Runs one promise callback, if any is due. rquickjs's own way keeps a failed one's exception outside the heap.
    fn run_job(&self) -> Result<bool> {
        let mut context = std::ptr::null_mut();
        // SAFETY: the runtime is ours while `js` lives. It has one context, where a failed job leaves its exception.
        let status =
            unsafe { qjs::JS_ExecutePendingJob(qjs::JS_GetRuntime(self.js.as_raw().as_ptr()), &raw mut context) };
        if status < 0 { Err(Error::Exception) } else { Ok(status > 0) }
    }
}

/// What `main.js` knows as `Native`.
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
    let evaluate = |js: Ctx<'js>, code: String| bytecode::run(&js, c"template", &code);
    let load_library = |js: Ctx<'js>, name: String| match library(&name) {
        Ok(code) => bytecode::run(&js, c"library", code),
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

/// Gives the `dispatch` and `wake` of `main.js`.
fn start_main<'js>(js: &Ctx<'js>, natives: &[(&str, Function<'js>)]) -> Result<(Function<'js>, Function<'js>)> {
    let native = Object::new(js.clone())?;
    for (name, function) in natives {
        native.set(*name, function.clone())?;
    }
    let main: Object = Module::import(js, format!("{OWN_FILES}sandbox/main.js"))?.finish()?;
    let started: Object = main.get::<_, Function>("start")?.call((native,))?;
    Ok((started.get("dispatch")?, started.get("wake")?))
}
