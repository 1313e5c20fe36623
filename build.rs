//! Gathers the JavaScript that the binary embeds: ours from `frames/`, and the libraries from npm.

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs, io};

const SOURCE_FOLDERS: [&str; 8] = ["api", "common", "console", "embed", "frame", "imports", "sandbox", "stage"];
const LIBRARY_INPUTS: [&str; 3] = ["package.json", "package-lock.json", "bundle-libraries.js"];
const WITHOUT_NPM: &str = "AGENTRP_NO_NPM";

fn main() -> io::Result<ExitCode> {
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?);
    println!("cargo::rerun-if-env-changed={WITHOUT_NPM}");
    for language in ["en", "zh"] {
        println!("cargo::rerun-if-changed=locales/{language}/proxy");
    }
    for name in SOURCE_FOLDERS.into_iter().chain(LIBRARY_INPUTS) {
        println!("cargo::rerun-if-changed=frames/{name}");
    }
    _ = fs::remove_dir_all(out.join("frames"));
    for name in SOURCE_FOLDERS {
        copy_folder(&Path::new("frames").join(name), &out.join("frames").join(name))?;
    }
    if env::var_os(WITHOUT_NPM).is_some_and(|value| value == "1") {
        return clear_libraries(&out).map(|()| ExitCode::SUCCESS);
    }
    if let Err(error) = install_libraries(&out) {
        eprintln!("Cannot install the libraries that cards and the console need: {error}");
        eprintln!("Install Node.js 20 or later with npm, or set {WITHOUT_NPM}=1 for a binary without them.");
        return Ok(ExitCode::FAILURE);
    }
    Ok(ExitCode::SUCCESS)
}

fn copy_folder(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir_all(to)?;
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

fn clear_libraries(out: &Path) -> io::Result<()> {
    _ = fs::remove_file(out.join("installed-from"));
    _ = fs::remove_dir_all(out.join("libraries"));
    fs::create_dir_all(out.join("libraries"))
}

fn install_libraries(out: &Path) -> io::Result<()> {
    let inputs = LIBRARY_INPUTS.iter().map(|name| fs::read(Path::new("frames").join(name)));
    let inputs = inputs.collect::<io::Result<Vec<_>>>()?;
    let stamp = out.join("installed-from");
    if fs::read(&stamp).is_ok_and(|installed| installed == inputs.concat()) {
        return Ok(());
    }
    clear_libraries(out)?;
    let workshop = out.join("npm");
    fs::create_dir_all(&workshop)?;
    for (name, bytes) in LIBRARY_INPUTS.iter().zip(&inputs) {
        fs::write(workshop.join(name), bytes)?;
    }
    let npm = if cfg!(windows) { "npm.cmd" } else { "npm" };
    run(Command::new(npm)
        .args(["ci", "--omit=dev", "--ignore-scripts", "--no-audit", "--no-fund"])
        .current_dir(&workshop))?;
    run(Command::new("node").arg("bundle-libraries.js").arg(out.join("libraries")).current_dir(&workshop))?;
    fs::remove_dir_all(workshop)?;
    fs::write(stamp, inputs.concat())
}

fn run(command: &mut Command) -> io::Result<()> {
    let program = command.get_program().display().to_string();
    let output = command.output().map_err(|error| io::Error::other(format!("cannot run {program}: {error}")))?;
    if output.status.success() {
        return Ok(());
    }
    Err(io::Error::other(format!("{program} failed:\n{}", String::from_utf8_lossy(&output.stderr).trim())))
}
