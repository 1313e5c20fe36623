//! A worker process. The code it runs has no way out but the questions that the proxy chooses to answer.

use std::io::{self, BufReader};
use std::sync::mpsc::{Receiver, sync_channel};

use rquickjs::loader::{ImportAttributes, Loader, Resolver};
use rquickjs::{CatchResultExt, CaughtError, Context, Ctx, Exception, Function, Module, Object, Promise, Runtime};
use serde_json::json;
use serde_json::value::RawValue;
use url::Url;

use super::fuel::Fuel;
use super::protocol::{self, FromWorker, ToWorker};
use super::{Failure, browser_file, built_in_module, bytecode, library};
use crate::chat::Category;

const FUEL: u32 = 5_000;
const MEMORY_BYTES: usize = 128 << 20;
const STACK_BYTES: usize = 512 << 10;
const OWN_FILES: &str = "agentrp:/";

thread_local! {
    static INBOX: Receiver<ToWorker> = listen();
}

/// Serves passes until the proxy goes away.
pub fn serve() -> Result<(), Box<dyn std::error::Error>> {
    loop {
        let runtime = Runtime::new()?;
        runtime.set_memory_limit(MEMORY_BYTES);
        runtime.set_max_stack_size(STACK_BYTES);
        runtime.set_loader(Modules, Modules);
        let fuel = Fuel::install(&runtime, || false);
        Context::full(&runtime)?.with(|js| serve_pass(&js, &fuel))?;
    }
}

/// Reads on a thread of its own, so that even a worker stuck in a builtin exits with its proxy.
fn listen() -> Receiver<ToWorker> {
    let (sender, inbox) = sync_channel(1);
    std::thread::spawn(move || {
        let mut input = BufReader::new(io::stdin());
        while protocol::receive(&mut input).is_ok_and(|message| sender.send(message).is_ok()) {}
        std::process::exit(0);
    });
    inbox
}

fn exchange(message: &FromWorker) -> io::Result<ToWorker> {
    protocol::send(&mut io::stdout(), message)?;
    INBOX.with(Receiver::recv).map_err(io::Error::other)
}

fn ask(question: String) -> io::Result<String> {
    match exchange(&FromWorker::Ask(RawValue::from_string(question)?))? {
        ToWorker::Answer(answer) => Ok(answer.get().into()),
        _ => Err(io::ErrorKind::InvalidData.into()),
    }
}

fn serve_pass(js: &Ctx, fuel: &Fuel) -> Result<(), Box<dyn std::error::Error>> {
    let dispatch = start(js).catch(js).map_err(|error| error.to_string())?;
    let mut report = FromWorker::Ready;
    while let ToWorker::Call(request) = exchange(&report)? {
        fuel.refill(FUEL);
        let result = dispatch.call::<_, Promise>((request.get(),)).and_then(|promise| promise.finish::<String>());
        report = match result.catch(js) {
            _ if fuel.is_spent() => FromWorker::Failed(Failure::new(Category::Timeout, "it computes without end")),
            Ok(json) => FromWorker::Done(RawValue::from_string(json)?),
            Err(error) => FromWorker::Failed(classify(&error)),
        };
    }
    Ok(())
}

fn start<'js>(js: &Ctx<'js>) -> rquickjs::Result<Function<'js>> {
    let native = Object::new(js.clone())?;
    native.set("ask", Function::new(js.clone(), |question: String| Ok::<_, rquickjs::Error>(ask(question)?))?)?;
    native.set(
        "evaluate",
        Function::new(js.clone(), |js: Ctx<'js>, code: String| bytecode::run(&js, c"template", &code))?,
    )?;
    let load_library = |js: Ctx<'js>, name: String| match library(&name) {
        Ok(code) => bytecode::run(&js, c"library", code),
        Err(problem) => Err(Exception::throw_message(&js, &problem)),
    };
    native.set("library", Function::new(js.clone(), load_library)?)?;
    let main: Object = Module::import(js, format!("{OWN_FILES}sandbox/main.js"))?.finish()?;
    main.get::<_, Function>("start")?.call((native,))
}

fn classify(error: &CaughtError) -> Failure {
    let CaughtError::Exception(exception) = error else {
        return match error {
            CaughtError::Error(rquickjs::Error::WouldBlock) => {
                Failure::new(Category::Exception, "it waits for something that never happens")
            }
            // QuickJS throws null when it cannot even allocate an error.
            CaughtError::Value(value) if !value.is_null() => {
                Failure::new(Category::Exception, "it threw a value that is not an error")
            }
            _ => Failure::new(Category::Memory, "out of memory"),
        };
    };
    let (name, message) =
        (exception.get::<_, String>("name").unwrap_or_default(), exception.message().unwrap_or_default());
    let category = match name.as_str() {
        _ if message.contains("out of memory") || message.contains("string too long") => Category::Memory,
        _ if message.contains("call stack") || message.contains("stack overflow") => Category::Stack,
        _ if message.starts_with("cannot import") => Category::Import,
        "SyntaxError" => Category::Syntax,
        "OutputError" => Category::Output,
        _ => Category::Exception,
    };
    let stack = exception.stack().unwrap_or_default();
    let frame = stack.lines().find(|frame| frame.contains("template:") || frame.contains("script:"));
    let line = frame.and_then(|frame| frame.rsplit(':').nth(1)?.parse::<u32>().ok());
    let place = line.map(|line| format!(" (line {line})")).unwrap_or_default();
    Failure::new(category, format!("{name}: {}{place}", &message[..message.floor_char_boundary(300)]))
}

/// Finds our own modules in the binary, and asks the proxy for scripts and what they import.
struct Modules;

impl Resolver for Modules {
    fn resolve<'js>(
        &mut self,
        js: &Ctx<'js>,
        base: &str,
        name: &str,
        _: Option<ImportAttributes<'js>>,
    ) -> rquickjs::Result<String> {
        let is_ours = base.is_empty() || base.starts_with(OWN_FILES);
        let url = Url::parse(name)
            .ok()
            .or_else(|| Url::parse(base).ok()?.join(name).ok().filter(|_| name.starts_with(['.', '/'])));
        match url {
            _ if is_ours && name.starts_with("script:") => Ok(name.into()),
            Some(url) if is_ours || url.scheme() == "https" => Ok(url.into()),
            _ => Err(Exception::throw_message(
                js,
                &format!("cannot import {name}: only complete HTTPS URLs are allowed"),
            )),
        }
    }
}

impl Loader for Modules {
    fn load<'js>(
        &mut self,
        js: &Ctx<'js>,
        name: &str,
        _: Option<ImportAttributes<'js>>,
    ) -> rquickjs::Result<Module<'js>> {
        let own = name.strip_prefix(OWN_FILES).and_then(browser_file).or_else(|| built_in_module(name));
        if let Some(source) = own {
            return bytecode::declare(js, name, source);
        }
        let answer = ask(json!({ "method": "module", "args": [name] }).to_string())?;
        match serde_json::from_str::<serde_json::Value>(&answer).unwrap_or_default()["result"].as_str() {
            Some(source) => bytecode::declare(js, name, source),
            None => Err(Exception::throw_message(
                js,
                &format!("cannot import {name}: it has not been approved and fetched"),
            )),
        }
    }
}
