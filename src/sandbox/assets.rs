//! The JavaScript inside the binary: our own from `frames/`, and the libraries that cards expect.

use include_dir::{Dir, include_dir};

static FRAMES: Dir = include_dir!("$OUT_DIR/frames");
static LIBRARIES: Dir = include_dir!("$OUT_DIR/libraries");

/// Returns one of our own files. `path` is relative to `frames/`.
pub fn browser_file(path: &str) -> Option<&'static str> {
    FRAMES.get_file(path)?.contents_utf8()
}

/// Returns the classic script that defines a library's globals, or why this build lacks it.
pub fn library(name: &str) -> Result<&'static str, String> {
    LIBRARIES.get_file(format!("{name}.js")).and_then(|file| file.contents_utf8()).ok_or_else(|| {
        format!("{name} is not in this build of agentrp-proxy; install Node.js and npm, then build it again")
    })
}

#[test]
fn card_libraries_are_embedded() {
    let missing: Vec<_> =
        ["lodash", "zod", "yaml", "jquery", "vue"].into_iter().filter(|name| library(name).is_err()).collect();
    assert!(missing.is_empty(), "missing: {missing:?}");
}
