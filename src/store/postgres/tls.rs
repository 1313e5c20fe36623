//! Judging the database's certificate as libpq does. The roots here have nothing to do with those for providers.

use std::net::IpAddr;
use std::path::Path;
use std::sync::Arc;

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{verify_server_cert_signed_by_trust_anchor, verify_server_name};
use rustls::crypto::{self, WebPkiSupportedAlgorithms};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{CertificateError, ClientConfig, DigitallySignedStruct, RootCertStore, SignatureScheme};
use x509_cert::der::oid::db::rfc4519::COMMON_NAME;
use x509_cert::der::{Decode, Encode};
use x509_cert::ext::pkix::SubjectAltName;
use x509_cert::ext::pkix::name::GeneralName;
use x509_cert::{Certificate, TbsCertificate, Version};

use super::url::{RootSource, SslMode};
use crate::store::{Result, StoreError};
use crate::words::{Phrase, phrase};

/// Where libpq looks, below the user's home, if there is no `sslrootcert`.
const DEFAULT_ROOTS: &str = if cfg!(windows) { "AppData/Roaming/postgresql/root.crt" } else { ".postgresql/root.crt" };

type TlsResult<T> = std::result::Result<T, rustls::Error>;

#[derive(Debug)]
struct Verifier {
    /// With none, any certificate will do.
    roots: Option<Roots>,
    checks_name: bool,
    algorithms: WebPkiSupportedAlgorithms,
}

#[derive(Debug)]
struct Roots {
    certificates: Vec<CertificateDer<'static>>,
    anchors: RootCertStore,
}

/// Returns the TLS settings that an `sslmode` and an `sslrootcert` stand for.
pub fn client_config(mode: SslMode, source: Option<&RootSource>) -> Result<ClientConfig> {
    #[allow(deprecated, reason = "ring lacks post-quantum key exchange, and builds with no more than a C compiler")]
    let provider = crypto::ring::default_provider();
    let verifier = Verifier {
        roots: Roots::find(mode, source)?,
        checks_name: mode == SslMode::VerifyFull,
        algorithms: provider.signature_verification_algorithms,
    };
    let builder = ClientConfig::builder_with_provider(provider.into()).with_safe_default_protocol_versions();
    let builder = builder.map_err(|error| StoreError::Database(error.to_string()))?;
    let mut config = builder.dangerous().with_custom_certificate_verifier(Arc::new(verifier)).with_no_client_auth();
    config.alpn_protocols = vec![b"postgresql".into()];
    Ok(config)
}

/// Returns the cause of a failed handshake, with its fix if that is known.
pub fn describe(error: &rustls::Error) -> Phrase {
    match error {
        rustls::Error::InvalidCertificate(CertificateError::NotValidForName) => {
            phrase!("store-certificate-host")
        }
        rustls::Error::InvalidCertificate(CertificateError::ApplicationVerificationFailure) => {
            phrase!("store-certificate-old")
        }
        rustls::Error::InvalidCertificate(cause) => {
            phrase!("store-certificate-untrusted", cause = cause.to_string())
        }
        other => Phrase::of_cause(other),
    }
}

impl Roots {
    fn find(mode: SslMode, source: Option<&RootSource>) -> Result<Option<Self>> {
        if mode == SslMode::Disable {
            return Ok(None);
        }
        let default = std::env::home_dir().map(|home| home.join(DEFAULT_ROOTS)).filter(|path| path.exists());
        match (source, default) {
            (Some(RootSource::System), _) => Self::of_system().map(Some),
            (Some(RootSource::File(path)), _) => Self::in_file(path).map(Some),
            (None, Some(path)) => Self::in_file(&path).map(Some),
            (None, None) if matches!(mode, SslMode::VerifyCa | SslMode::VerifyFull) => Err(StoreError::Url(
                "its `sslmode` needs root certificates; add `sslrootcert=FILE`, or `sslrootcert=system`".into(),
            )),
            (None, None) => Ok(None),
        }
    }

    fn of_system() -> Result<Self> {
        let none = || StoreError::Url("this system has no root certificates; name a file in `sslrootcert`".into());
        Self::new(rustls_native_certs::load_native_certs().certs).ok_or_else(none)
    }

    fn in_file(path: &Path) -> Result<Self> {
        let unusable = |cause| StoreError::Url(format!("cannot use {} as `sslrootcert`: {cause}", path.display()));
        let certificates = CertificateDer::pem_file_iter(path).and_then(Iterator::collect);
        let certificates = certificates.map_err(|error| unusable(error.to_string()))?;
        Self::new(certificates).ok_or_else(|| unusable("it holds no certificate in PEM".into()))
    }

    fn new(certificates: Vec<CertificateDer<'static>>) -> Option<Self> {
        let mut anchors = RootCertStore::empty();
        let (usable, _) = anchors.add_parsable_certificates(certificates.iter().cloned());
        (usable > 0).then_some(Self { certificates, anchors })
    }
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer,
        intermediates: &[CertificateDer],
        host: &ServerName,
        _: &[u8],
        now: UnixTime,
    ) -> TlsResult<ServerCertVerified> {
        let Some(roots) = &self.roots else { return Ok(ServerCertVerified::assertion()) };
        let fields = fields_of(certificate)?;
        if fields.version != Version::V3 {
            return Err(CertificateError::ApplicationVerificationFailure.into());
        }
        let parsed = ParsedCertificate::try_from(certificate)?;
        if roots.certificates.contains(certificate) {
            // A server may be its own authority, which the web's rules forbid.
            check_dates(&fields, now)?;
        } else {
            verify_server_cert_signed_by_trust_anchor(
                &parsed,
                &roots.anchors,
                intermediates,
                now,
                self.algorithms.all,
            )?;
        }
        if self.checks_name && verify_server_name(&parsed, host).is_err() && !has_legacy_name(&fields, host)? {
            return Err(CertificateError::NotValidForName.into());
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> TlsResult<HandshakeSignatureValid> {
        crypto::verify_tls12_signature(message, certificate, signature, &self.algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> TlsResult<HandshakeSignatureValid> {
        // By its key alone, since rustls reads no certificate of X.509's version 1, which `require` has to accept.
        let key = fields_of(certificate)?.subject_public_key_info.to_der().map_err(bad_encoding)?;
        crypto::verify_tls13_signature_with_raw_key(message, &key.into(), signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}

fn fields_of(certificate: &CertificateDer) -> TlsResult<TbsCertificate> {
    Ok(Certificate::from_der(certificate).map_err(bad_encoding)?.tbs_certificate)
}

fn bad_encoding(_: x509_cert::der::Error) -> rustls::Error {
    CertificateError::BadEncoding.into()
}

fn check_dates(fields: &TbsCertificate, now: UnixTime) -> TlsResult<()> {
    if now.as_secs() < fields.validity.not_before.to_unix_duration().as_secs() {
        return Err(CertificateError::NotValidYet.into());
    }
    if now.as_secs() > fields.validity.not_after.to_unix_duration().as_secs() {
        return Err(CertificateError::Expired.into());
    }
    Ok(())
}

/// Returns whether a certificate names the host in a way that libpq accepts and the web no longer does: an address
/// written as a DNS name, or a common name where there is no alternative name of the host's kind.
fn has_legacy_name(fields: &TbsCertificate, host: &ServerName) -> TlsResult<bool> {
    let host = host.to_str();
    let is_address = host.parse::<IpAddr>().is_ok();
    let alternatives = fields.get::<SubjectAltName>().map_err(bad_encoding)?.map(|(_, names)| names.0);
    let mut has_name_of_kind = false;
    for name in alternatives.unwrap_or_default() {
        match name {
            GeneralName::DnsName(name) if name.as_str() == host => return Ok(true),
            GeneralName::DnsName(_) => has_name_of_kind |= !is_address,
            GeneralName::IpAddress(_) => has_name_of_kind |= is_address,
            _ => {}
        }
    }
    let mut attributes = fields.subject.0.iter().flat_map(|part| part.0.iter());
    let common_name = attributes.find(|attribute| attribute.oid == COMMON_NAME);
    let common_name = common_name.and_then(|name| str::from_utf8(name.value.value()).ok());
    Ok(!has_name_of_kind && common_name.is_some_and(|name| covers(name, &host)))
}

/// Returns whether a name is the host's. A leading `*` stands for one label.
fn covers(name: &str, host: &str) -> bool {
    match (name.strip_prefix("*."), host.split_once('.')) {
        (Some(domain), Some((_, hosts_domain))) => domain.eq_ignore_ascii_case(hosts_domain),
        _ => name.eq_ignore_ascii_case(host),
    }
}

#[test]
fn a_wildcard_covers_one_label() {
    let hosts = ["DB.example.com", "example.com", "a.db.example.com", "db.example.org"];
    assert_eq!(hosts.map(|host| covers("*.example.com", host)), [true, false, false, false]);
}
