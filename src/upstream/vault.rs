//! Encrypting providers' keys with a secret that is kept outside the database.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use ring::aead::{Aad, CHACHA20_POLY1305, LessSafeKey, NONCE_LEN, Nonce, UnboundKey};
use ring::hkdf::{HKDF_SHA256, Salt};
use ring::rand::{SecureRandom, SystemRandom};

use crate::ambient;
use crate::config::{Config, Secret};
use crate::words::{Phrase, Worded, phrase};

const FILE: &str = "secret";

/// Why a key could not be sealed or opened.
#[derive(Debug, thiserror::Error)]
#[error("{}", self.phrase())]
pub enum VaultError {
    /// The secret's file cannot be read or written.
    File { path: PathBuf, source: io::Error },
    /// The secret's file exists, and is blank.
    EmptyFile { path: PathBuf },
    /// The secret is another than the one that sealed the key.
    OtherSecret,
    /// Each replica would make a secret of its own.
    Unshared,
    /// The operating system gave no randomness.
    Cipher,
}

impl Worded for VaultError {
    fn phrase(&self) -> Phrase {
        match self {
            Self::File { path, source } => {
                phrase!("vault-file", path = path.display().to_string(), cause = Phrase::of_cause(source))
            }
            Self::EmptyFile { path } => phrase!("vault-empty-file", path = path.display().to_string()),
            Self::OtherSecret => phrase!("vault-other-secret", file = FILE),
            Self::Unshared => phrase!("vault-unshared"),
            Self::Cipher => phrase!("vault-cipher"),
        }
    }
}

/// Seals and opens keys. A sealed key is a nonce and ChaCha20-Poly1305's output, and opens only for its own address.
pub enum KeyVault {
    /// The config has the secret.
    Given(Secret),
    /// The secret is in this file, which is made when the first key is sealed.
    InFile(PathBuf),
    /// A replica was given no secret.
    Missing,
}

impl KeyVault {
    /// Returns the vault that these settings describe.
    pub fn new(config: &Config) -> Self {
        match (&config.secret, &config.database_url) {
            (Some(secret), _) => Self::Given(secret.clone()),
            (None, None) => Self::InFile(config.data_dir.join(FILE)),
            (None, Some(_)) => Self::Missing,
        }
    }

    /// Encrypts the key, or the value of a header, of the provider at `base_url`.
    pub fn seal(&self, plain: &[u8], base_url: &str) -> Result<Vec<u8>, VaultError> {
        let secret = match (self.secret()?, self) {
            (Some(secret), _) => secret,
            (None, Self::InFile(path)) => {
                make_secret(path).map_err(|source| VaultError::File { path: path.clone(), source })?;
                self.secret()?.ok_or_else(|| VaultError::EmptyFile { path: path.clone() })?
            }
            (None, _) => return Err(VaultError::Unshared),
        };
        let mut nonce = [0; NONCE_LEN];
        SystemRandom::new().fill(&mut nonce).map_err(|_| VaultError::Cipher)?;
        let mut sealed = plain.to_vec();
        cipher(&secret)?
            .seal_in_place_append_tag(Nonce::assume_unique_for_key(nonce), Aad::from(base_url), &mut sealed)
            .map_err(|_| VaultError::Cipher)?;
        Ok([nonce.as_slice(), &sealed].concat())
    }

    /// Decrypts what [`Self::seal`] gave for the same `base_url`.
    pub fn open(&self, sealed: &[u8], base_url: &str) -> Result<Secret, VaultError> {
        let secret = self.secret()?.ok_or(VaultError::OtherSecret)?;
        let (nonce, rest) = sealed.split_first_chunk().ok_or(VaultError::OtherSecret)?;
        let mut buffer = rest.to_vec();
        let key = cipher(&secret)?
            .open_in_place(Nonce::assume_unique_for_key(*nonce), Aad::from(base_url), &mut buffer)
            .map_err(|_| VaultError::OtherSecret)?;
        Secret::try_from(String::from_utf8_lossy(key).into_owned()).map_err(|_| VaultError::OtherSecret)
    }

    fn secret(&self) -> Result<Option<String>, VaultError> {
        match self {
            Self::Given(secret) => Ok(Some(secret.expose().into())),
            Self::Missing => Ok(None),
            Self::InFile(path) => match std::fs::read_to_string(path) {
                Ok(secret) => Ok(Some(secret).filter(|secret| !secret.trim().is_empty())),
                Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
                Err(source) => Err(VaultError::File { path: path.clone(), source }),
            },
        }
    }
}

/// Makes the secret's file, unless it exists, as it does if another request has just made it.
fn make_secret(path: &Path) -> io::Result<()> {
    let mut draft = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?;
    writeln!(draft, "{}{}", ambient::token(), ambient::token())?;
    // A key that reaches the disk before its secret could be lost to a power cut.
    draft.as_file().sync_all()?;
    match draft.persist_noclobber(path) {
        Err(failure) if !path.exists() => Err(failure.error),
        _ => Ok(()),
    }
}

fn cipher(secret: &str) -> Result<LessSafeKey, VaultError> {
    let material = Salt::new(HKDF_SHA256, b"agentrp-proxy").extract(secret.trim().as_bytes());
    let key = material.expand(&[b"provider keys"], &CHACHA20_POLY1305).map_err(|_| VaultError::Cipher)?;
    Ok(LessSafeKey::new(UnboundKey::from(key)))
}

#[test]
fn a_key_opens_only_with_its_secret_and_for_its_address() {
    let vault = |secret: &str| KeyVault::Given(Secret::try_from(secret.to_owned()).unwrap());
    let key = b"sk-plain";
    let sealed = vault("one").seal(key, "https://a.example/v1").unwrap();

    assert_eq!(vault("one\r\n").open(&sealed, "https://a.example/v1").unwrap().expose(), "sk-plain");
    assert_ne!(vault("one").seal(key, "https://a.example/v1").unwrap(), sealed);
    assert!(vault("two").open(&sealed, "https://a.example/v1").is_err());
    assert!(vault("one").open(&sealed, "https://b.example/v1").is_err());
    assert!(vault("one").open(&sealed[..5], "https://a.example/v1").is_err());
}

#[test]
fn no_key_is_sealed_with_a_blank_secret() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(FILE);
    let vault = KeyVault::InFile(path.clone());
    std::fs::write(&path, "\n").unwrap();
    assert!(matches!(vault.seal(b"sk-plain", "https://a.example/v1"), Err(VaultError::EmptyFile { .. })));

    std::fs::remove_file(&path).unwrap();
    let sealed = vault.seal(b"sk-plain", "https://a.example/v1").unwrap();
    assert_eq!(vault.open(&sealed, "https://a.example/v1").unwrap().expose(), "sk-plain");
}
