//! The certificate with which both ports speak HTTPS.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::RwLock;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::{ServerConfig, crypto};
use tokio_rustls::TlsAcceptor;

use crate::config::TlsFiles;

/// Why the files under `[tls]` cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum TlsError {
    #[error("cannot read {}, which [tls] names: {source}", path.display())]
    Unreadable { path: PathBuf, source: std::io::Error },
    #[error("{} holds no certificate; `certificate_file` takes a PEM file, with a line -----BEGIN CERTIFICATE-----", .0.display())]
    NoCertificate(PathBuf),
    #[error("{} holds no private key; `key_file` takes a PEM file that has no password", .0.display())]
    NoKey(PathBuf),
    #[error(
        "the key under [tls] is not that of the first certificate in its file; name two files that were made together"
    )]
    Mismatch,
    #[error("cannot use the certificate and the key under [tls]: {0}")]
    Unusable(rustls::Error),
}

/// The certificate in use, if there is one. A connection keeps the one that it began with.
#[derive(Default)]
pub struct Tls(RwLock<Option<TlsAcceptor>>);

impl Tls {
    /// Reads the files, and uses them from now on. If that fails, nothing changes.
    pub fn load(&self, files: Option<&TlsFiles>) -> Result<(), TlsError> {
        *self.0.write() = files.map(acceptor_of).transpose()?;
        Ok(())
    }

    /// Returns whether the ports speak HTTPS.
    pub fn is_on(&self) -> bool {
        self.0.read().is_some()
    }

    pub(super) fn acceptor(&self) -> Option<TlsAcceptor> {
        self.0.read().clone()
    }
}

fn acceptor_of(TlsFiles { certificate_file, key_file }: &TlsFiles) -> Result<TlsAcceptor, TlsError> {
    let chain: Result<Vec<_>, _> = CertificateDer::pem_slice_iter(read(certificate_file)?.as_bytes()).collect();
    let chain = chain
        .ok()
        .filter(|chain| !chain.is_empty())
        .ok_or_else(|| TlsError::NoCertificate(certificate_file.clone()))?;
    let key =
        PrivateKeyDer::from_pem_slice(read(key_file)?.as_bytes()).map_err(|_| TlsError::NoKey(key_file.clone()))?;

    #[allow(deprecated, reason = "ring lacks post-quantum key exchange, and builds with no more than a C compiler")]
    let provider = crypto::ring::default_provider();
    let config = ServerConfig::builder_with_provider(provider.into())
        .with_safe_default_protocol_versions()
        .and_then(|builder| builder.with_no_client_auth().with_single_cert(chain, key));
    let mut config = config.map_err(|error| match error {
        rustls::Error::InconsistentKeys(_) => TlsError::Mismatch,
        other => TlsError::Unusable(other),
    })?;
    config.alpn_protocols = vec![b"http/1.1".into()];
    Ok(Arc::new(config).into())
}

fn read(path: &Path) -> Result<String, TlsError> {
    let bytes = std::fs::read(path).map_err(|source| TlsError::Unreadable { path: path.into(), source })?;
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into())
}
