//! Gathers the browser code that the binary embeds: card frames as they are, our pages bundled, and libraries from npm.

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs, io};

/// The folders of `frames/` that run beside card code, and are embedded as they are.
const PLAIN_FOLDERS: [&str; 4] = ["api", "frame", "imports", "sandbox"];
const PAGE_FOLDERS: [&str; 3] = ["console", "embed", "stage"];
const LIBRARY_INPUTS: [&str; 3] = ["package.json", "package-lock.json", "bundle-libraries.js"];
const PAGE_BUNDLER: &str = "bundle-pages.js";
const UNBUILT_PAGE: &str = "frames/unbuilt.html";
const WITHOUT_NPM: &str = "AGENTRP_NO_NPM";
const MAIN_STACK_BYTES: usize = 8 << 20;

fn main() -> io::Result<ExitCode> {
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?);
    println!("cargo::rerun-if-env-changed={WITHOUT_NPM}");
    println!("cargo::rerun-if-changed=locales");
    println!("cargo::rerun-if-changed={UNBUILT_PAGE}");
    for name in source_folders().chain(LIBRARY_INPUTS).chain([PAGE_BUNDLER]) {
        println!("cargo::rerun-if-changed=frames/{name}");
    }
    enlarge_main_stack();
    empty_folder(&out.join("frames"))?;
    for name in PLAIN_FOLDERS {
        copy_folder(&Path::new("frames").join(name), &out.join("frames").join(name))?;
    }
    if env::var_os(WITHOUT_NPM).is_some_and(|value| value == "1") {
        return leave_out_pages(&out).map(|()| ExitCode::SUCCESS);
    }
    if let Err(error) = install_libraries(&out) {
        eprintln!("Cannot install the libraries that cards and the pages need: {error}");
        eprintln!("Install Node.js 20 or later with npm, or set {WITHOUT_NPM}=1 for a binary with the API alone.");
        return Ok(ExitCode::FAILURE);
    }
    if let Err(error) = bundle_pages(&out) {
        eprintln!("Cannot bundle the pages: {error}");
        return Ok(ExitCode::FAILURE);
    }
    Ok(ExitCode::SUCCESS)
}

/// Gives the main thread on Windows the stack that it has elsewhere. Workers and commands recurse on it.
fn enlarge_main_stack() {
    let target = env::var("TARGET").unwrap_or_default();
    if target.ends_with("windows-msvc") {
        println!("cargo::rustc-link-arg-bins=/STACK:{MAIN_STACK_BYTES}");
    } else if target.contains("windows-gnu") {
        println!("cargo::rustc-link-arg-bins=-Wl,--stack,{MAIN_STACK_BYTES}");
    }
}

fn source_folders() -> impl Iterator<Item = &'static str> {
    PLAIN_FOLDERS.into_iter().chain(PAGE_FOLDERS).chain(["common"])
}

fn empty_folder(folder: &Path) -> io::Result<()> {
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    fs::create_dir_all(folder)
}

fn copy_folder(from: &Path, to: &Path) -> io::Result<()> {
    empty_folder(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            copy_folder(&entry.path(), &to.join(entry.file_name()))?;
        } else {
            fs::copy(entry.path(), to.join(entry.file_name()))?;
        }
    }
    Ok(())
}

/// Embeds no libraries, and in place of each page one that says how to get it.
fn leave_out_pages(out: &Path) -> io::Result<()> {
    empty_folder(&out.join("workshop"))?;
    empty_folder(&out.join("libraries"))?;
    for name in PAGE_FOLDERS {
        let folder = out.join("frames").join(name);
        fs::create_dir_all(&folder)?;
        fs::copy(UNBUILT_PAGE, folder.join("index.html"))?;
    }
    Ok(())
}

/// Installs the packages and bundles the cards' libraries, unless that was done from the same inputs.
///
/// A build may write only to `out`, so npm works in a copy of the project there.
fn install_libraries(out: &Path) -> io::Result<()> {
    let inputs = LIBRARY_INPUTS.iter().map(|name| fs::read(Path::new("frames").join(name)));
    let inputs = inputs.collect::<io::Result<Vec<_>>>()?;
    let workshop = out.join("workshop/frames");
    let stamp = workshop.join("installed-from");
    if fs::read(&stamp).is_ok_and(|installed| installed == inputs.concat()) {
        return Ok(());
    }
    empty_folder(&workshop)?;
    empty_folder(&out.join("libraries"))?;
    for (name, bytes) in LIBRARY_INPUTS.iter().zip(&inputs) {
        fs::write(workshop.join(name), bytes)?;
    }
    let npm = if cfg!(windows) { "npm.cmd" } else { "npm" };
    run(Command::new(npm)
        .args(["ci", "--omit=dev", "--ignore-scripts", "--no-audit", "--no-fund"])
        .current_dir(&workshop))?;
    run(Command::new("node").arg("bundle-libraries.js").arg(out.join("libraries")).current_dir(&workshop))?;
    fs::write(stamp, inputs.concat())
}

fn bundle_pages(out: &Path) -> io::Result<()> {
    let workshop = out.join("workshop/frames");
    copy_folder(Path::new("locales"), &out.join("workshop/locales"))?;
    for name in source_folders() {
        copy_folder(&Path::new("frames").join(name), &workshop.join(name))?;
    }
    fs::copy(Path::new("frames").join(PAGE_BUNDLER), workshop.join(PAGE_BUNDLER))?;
    run(Command::new("node").arg(PAGE_BUNDLER).arg(out.join("frames")).current_dir(&workshop))
}

fn run(command: &mut Command) -> io::Result<()> {
    let program = command.get_program().display().to_string();
    let output = command.output().map_err(|error| io::Error::other(format!("cannot run {program}: {error}")))?;
    if output.status.success() {
        return Ok(());
    }
    Err(io::Error::other(format!("{program} failed:\n{}", String::from_utf8_lossy(&output.stderr).trim())))
}
