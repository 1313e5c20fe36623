//! Recorded cases, each as a test of its own. Adding a file adds a test.
#![allow(clippy::unwrap_used)]

mod cases;
mod clients;
mod stories;
#[path = "../support/mod.rs"]
mod support;

use std::path::Path;
use std::process::ExitCode;

use libtest_mimic::{Arguments, Trial};
use parking_lot::Mutex;
use serde_json::Value;
use walkdir::WalkDir;

use support::{Proxy, read_json};

/// The preset of the cases that name none, which is no case itself.
const PLAIN_PRESET: &str = "sillytavern/presets/plain";

/// Starting a proxy takes far longer than most cases, so one is used again, unless a case failed on it.
static IDLE_PROXIES: Mutex<Vec<Proxy>> = Mutex::new(Vec::new());

fn main() -> ExitCode {
    let mut trials = Vec::new();
    for name in json_files("tests/conformance") {
        let client = name.strip_prefix("clients/");
        if name != PLAIN_PRESET && !client.is_some_and(|client| clients::WITHOUT_CONVERSATION.contains(&client)) {
            trials.push(trial(name.clone(), move || check_case(&name)));
        }
    }
    for dump in json_files("tests/formats") {
        for (name, story) in read_json(format!("tests/formats/{dump}.json")).as_object().unwrap().clone() {
            let dump = dump.clone();
            trials.push(trial(format!("formats/{dump}/{name}"), move || stories::goes_on(&dump, &name, &story)));
        }
    }
    let conclusion = libtest_mimic::run(&Arguments::from_args(), trials);
    IDLE_PROXIES.lock().clear();
    conclusion.exit_code()
}

/// Returns the JSON files under `folder`, each by its path from there without the extension.
fn json_files(folder: &str) -> Vec<String> {
    let name = |path: &Path| {
        let path = path.strip_prefix(folder).unwrap().to_str().unwrap().replace('\\', "/");
        path.strip_suffix(".json").map(String::from)
    };
    let files = WalkDir::new(folder).sort_by_file_name().into_iter();
    let names: Vec<_> = files.filter_map(|file| name(file.unwrap().path())).collect();
    assert!(!names.is_empty(), "{folder} has no cases");
    names
}

fn trial(name: String, check: impl FnOnce() + Send + 'static) -> Trial {
    Trial::test(name, || {
        check();
        Ok(())
    })
}

fn check_case(name: &str) {
    let case = || read_json(format!("tests/conformance/{name}.json"));
    match name.split_once('/') {
        Some(("clients", client)) => clients::plays_one_session(client),
        Some(("ejs", _)) => on_idle_proxy(cases::ejs_output, &case()),
        Some(("groups", _)) => cases::group_prompts(&case()),
        Some(("mvu" | "mvu-zod", _)) => on_idle_proxy(cases::mvu_state, &case()),
        Some(("sillytavern", _)) => on_idle_proxy(cases::prompts, &case()),
        _ => panic!("no check reads the cases of this folder"),
    }
}

fn on_idle_proxy(check: fn(&Proxy, &Value), case: &Value) {
    let idle = IDLE_PROXIES.lock().pop();
    let proxy = idle.unwrap_or_else(Proxy::start);
    check(&proxy, case);
    proxy.upstream.answers.lock().clear();
    IDLE_PROXIES.lock().push(proxy);
}
