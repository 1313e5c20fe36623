//! A worker process. The code it runs has no way out but the questions that the proxy chooses to answer.

#[cfg(all(target_os = "linux", target_pointer_width = "64", target_endian = "little"))]
mod confinement;
mod exceptions;
mod heap;
mod link;
mod modules;
mod runtime;
mod snapshots;
mod watchdog;

use std::io;

use super::protocol::{Footprint, FromWorker, ToWorker};
use runtime::ScriptRuntime;
use watchdog::Watchdog;

#[cfg(not(all(target_os = "linux", target_pointer_width = "64", target_endian = "little")))]
mod confinement {
    pub fn confine() -> std::io::Result<()> {
        Err(std::io::Error::other("there is no filter for this kind of machine"))
    }
}

/// Serves passes until the proxy goes away. Their local time is `utc_offset` seconds east of UTC.
pub fn serve(utc_offset: i32) -> Result<(), Box<dyn std::error::Error>> {
    let watchdog = Watchdog::start()?;
    let mut runtime = ScriptRuntime::start(&watchdog, utc_offset)?;
    if let Err(reason) = confinement::confine() {
        link::send(&FromWorker::Unconfined, &reason.to_string())?;
    }
    while let Ok((head, body)) = link::receive() {
        match head {
            ToWorker::Call => serve_call(&mut runtime, &watchdog, &body)?,
            ToWorker::Save(key) => runtime.save(key),
            ToWorker::Restore(key) => link::send(&FromWorker::Restored { was_saved: runtime.restore(key) }, "")?,
            ToWorker::Rewind => runtime.rewind(),
            ToWorker::Answer | ToWorker::StopCall => return Err("nothing was asked".into()),
        }
    }
    Ok(())
}

fn serve_call(runtime: &mut ScriptRuntime, watchdog: &Watchdog, call: &str) -> io::Result<()> {
    watchdog.begin_call();
    let outcome = runtime.run(call);
    let call = watchdog.end_call().ok_or(io::ErrorKind::NotFound)?;
    let footprint = Footprint { cpu_time: call.began.elapsed(), heap_bytes: runtime.peak_bytes() };
    match outcome {
        Ok(result) => link::send(&FromWorker::Done(footprint), &result),
        Err(failure) => link::send(&FromWorker::Failed { failure, script: call.script, footprint }, ""),
    }
}
