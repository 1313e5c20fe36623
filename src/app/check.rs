//! The `check` command.

use std::path::PathBuf;

use super::Result;
use super::files::{files_under, name_of, print_line, read_file};
use crate::library::check_file;
use crate::sandbox::Sandbox;
use crate::words::Worded;

/// Prints what an import would say about each file. Fails if any has a finding or would be refused.
pub fn run(paths: &[PathBuf]) -> Result<()> {
    let files: Vec<_> = paths.iter().flat_map(|path| files_under(path)).collect();
    let sandbox = Sandbox::new(std::env::current_exe()?);
    let mut faulty = 0;
    for path in &files {
        let shown = path.display();
        match read_file(path).and_then(|bytes| Ok(check_file(&bytes, &name_of(path), &sandbox)?.summary)) {
            Ok(checked) => {
                let report = &checked.report;
                let verdict = if report.findings.is_empty() { "no likely mistake" } else { "has likely mistakes" };
                print_line(&format!("{shown}: {} {:?}, {verdict}", checked.kind.phrase(), checked.name));
                for finding in &report.findings {
                    print_line(&format!("  {}", finding.phrase()));
                }
                for warning in report.warnings_without_place() {
                    print_line(&format!("  warning: {warning}"));
                }
                for inert in &report.inert {
                    print_line(&format!("  no effect: {inert}"));
                }
                faulty += usize::from(!report.findings.is_empty());
            }
            Err(error) => {
                print_line(&format!("{shown}: refused: {error}"));
                faulty += 1;
            }
        }
    }
    match faulty {
        _ if files.is_empty() => Err("found no files to check".into()),
        0 => Ok(()),
        _ => Err(format!("{faulty} of {} files have a likely mistake or were refused", files.len()).into()),
    }
}
