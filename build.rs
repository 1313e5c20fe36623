//! Gathers the JavaScript that the binary embeds: ours from `frames/`, and the card libraries from npm.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

const SOURCE_FOLDERS: [&str; 7] = ["api", "common", "console", "frame", "imports", "sandbox", "stage"];
const LIBRARY_INPUTS: [&str; 3] = ["package.json", "package-lock.json", "bundle-libraries.js"];

fn main() -> io::Result<()> {
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?);
    for name in SOURCE_FOLDERS.into_iter().chain(LIBRARY_INPUTS) {
        println!("cargo::rerun-if-changed=frames/{name}");
    }
    _ = fs::remove_dir_all(out.join("frames"));
    for name in SOURCE_FOLDERS {
        copy_folder(&Path::new("frames").join(name), &out.join("frames").join(name))?;
    }
    fs::create_dir_all(out.join("libraries"))?;
    if let Err(error) = install_libraries(&out) {
        println!(
            "cargo::warning=lodash, zod and the other card libraries are left out ({error}); cards that need them will say so"
        );
        // A path that never exists makes the next build try again.
        println!("cargo::rerun-if-changed={}", out.join("retry").display());
    }
    Ok(())
}

fn copy_folder(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        fs::copy(entry.path(), to.join(entry.file_name()))?;
    }
    Ok(())
}

fn install_libraries(out: &Path) -> io::Result<()> {
    let inputs = LIBRARY_INPUTS
        .map(|name| fs::read(Path::new("frames").join(name)))
        .into_iter()
        .collect::<io::Result<Vec<_>>>()?;
    let (workshop, stamp) = (out.join("npm"), out.join("installed-from"));
    if fs::read(&stamp).is_ok_and(|installed| installed == inputs.concat()) {
        return Ok(());
    }
    fs::create_dir_all(&workshop)?;
    LIBRARY_INPUTS.iter().zip(&inputs).try_for_each(|(name, bytes)| fs::write(workshop.join(name), bytes))?;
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
    let complaint = String::from_utf8_lossy(&output.stderr);
    if output.status.success() {
        Ok(())
    } else {
        Err(io::Error::other(format!("{program} failed: {}", complaint.lines().next().unwrap_or_default())))
    }
}
