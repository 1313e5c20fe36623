//! A worker process. The code it runs has no way out but the questions that the proxy chooses to answer.

mod bytecode;
mod exceptions;
mod heap;
mod modules;
mod runtime;
mod snapshots;
mod watchdog;

use std::io;

use rquickjs::{Context, Ctx, Exception, Runtime};

use super::fuel::Fuel;
use super::protocol::{self, Footprint, FromWorker, MAX_WORKER_BODY_BYTES, ToWorker};
use heap::Heap;
use modules::{ModuleLoader, ModuleResolver};
use runtime::ScriptRuntime;
use watchdog::Watchdog;

const STACK_BYTES: usize = 512 << 10;

/// Serves passes until the proxy goes away.
pub fn serve() -> Result<(), Box<dyn std::error::Error>> {
    let heap = Heap::reserve().ok_or("cannot reserve memory")?;
    let runtime = Runtime::new_with_alloc(heap)?;
    runtime.set_max_stack_size(STACK_BYTES);
    let fuel = Fuel::install(&runtime, || false);
    runtime.set_loader(ModuleResolver, ModuleLoader(fuel.clone()));
    let watchdog = Watchdog::start()?;
    Context::full(&runtime)?.with(|js| {
        let mut runtime = ScriptRuntime::start(js, heap, fuel, &watchdog)?;
        while let Ok((head, body)) = listen() {
            match head {
                ToWorker::Call => serve_call(&mut runtime, &watchdog, heap, &body)?,
                ToWorker::Save(key) => runtime.save(key),
                ToWorker::Restore(key) => tell(&FromWorker::Restored { was_saved: runtime.restore(key) }, "")?,
                ToWorker::Rewind => runtime.rewind(),
                ToWorker::Answer | ToWorker::StopCall => return Err("nothing was asked".into()),
            }
        }
        Ok(())
    })
}

fn serve_call(runtime: &mut ScriptRuntime, watchdog: &Watchdog, heap: Heap, call: &str) -> io::Result<()> {
    watchdog.begin_call();
    let outcome = runtime.run(call);
    let call = watchdog.end_call().ok_or(io::ErrorKind::NotFound)?;
    let footprint = Footprint { cpu_time: call.began.elapsed(), heap_bytes: heap.used_bytes() };
    match outcome {
        Ok(result) => tell(&FromWorker::Done(footprint), &result),
        Err(failure) => tell(&FromWorker::Failed { failure, script: call.script, footprint }, ""),
    }
}

fn tell(head: &FromWorker, body: &str) -> io::Result<()> {
    protocol::send(&mut io::stdout().lock(), head, body)
}

fn listen() -> io::Result<(ToWorker, String)> {
    protocol::receive(&mut io::stdin().lock())
}

/// Puts a question to the proxy, and waits for the answer. Both are JSON.
fn ask(js: &Ctx, question: &str, fuel: &Fuel) -> rquickjs::Result<String> {
    if question.len() > MAX_WORKER_BODY_BYTES {
        return Err(Exception::throw_range(js, "it hands over too much data"));
    }
    if !fuel.is_cut_off() {
        tell(&FromWorker::Ask, question)?;
        if let (ToWorker::Answer, answer) = listen()? {
            return Ok(answer);
        }
    }
    fuel.cut_off();
    Err(Exception::throw_message(js, "the call was stopped"))
}
