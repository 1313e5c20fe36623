//! Secrets that the config keeps in files of their own.

use std::path::{Path, PathBuf};

use toml::Spanned;

use super::{Secret, SpannedError};

/// The value of a key that ends in `_file`. A relative path starts from the config's folder.
pub type SecretFile = Spanned<PathBuf>;

/// Returns the secret that the config gives, or else the one in the file that it names.
pub(super) fn given_or_read(
    given: Option<Secret>,
    file: Option<&SecretFile>,
    folder: &Path,
) -> Result<Option<Secret>, SpannedError> {
    let Some(file) = file else { return Ok(given) };
    let fault = |problem: &str| SpannedError(Some(file.span()), problem.into());
    if given.is_some() {
        return Err(fault("the secret is also given in the config itself; keep one of the two"));
    }
    let mut secrets = read_keys(file, folder)?;
    if secrets.len() != 1 {
        return Err(fault("the file must hold the secret on one line, and nothing else"));
    }
    Ok(secrets.pop())
}

/// Returns the secrets in a file, one to a line.
pub(super) fn read_keys(file: &SecretFile, folder: &Path) -> Result<Vec<Secret>, SpannedError> {
    let path = folder.join(file.get_ref());
    let fault = |problem: String| SpannedError(Some(file.span()), problem);
    let bytes = std::fs::read(&path).map_err(|error| fault(format!("cannot read {}: {error}", path.display())))?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    let lines = text.split(['\n', '\r']).filter(|line| !line.trim().is_empty());
    lines.map(|line| Secret::try_from(line.to_owned()).map_err(|problem| fault(problem.to_string()))).collect()
}

#[test]
fn a_secret_is_read_as_any_editor_saves_it() {
    let folder = tempfile::tempdir().unwrap();
    let file = SecretFile::new(0..0, "key".into());
    for bytes in [&b"sk-1"[..], b"sk-1\r\n\r\n", b"\xEF\xBB\xBFsk-1\n", b"\xFF\xFEs\0k\0-\x001\0\r\0\n\0"] {
        std::fs::write(folder.path().join("key"), bytes).unwrap();
        assert_eq!(given_or_read(None, Some(&file), folder.path()).unwrap().unwrap().expose(), "sk-1");
    }
}
