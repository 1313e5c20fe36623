//! HTTPS from a certificate and a key.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::path::Path;

use rcgen::{CertifiedKey, KeyPair, generate_simple_self_signed};
use rustls::{ClientConfig, ClientConnection, RootCertStore, StreamOwned};

use super::*;

fn write_certificate(folder: &Path) -> CertifiedKey<KeyPair> {
    let made = generate_simple_self_signed(["rp.example".into()]).unwrap();
    // As Notepad saves it.
    let saved = |pem: String| format!("\u{FEFF}{}", pem.replace('\n', "\r\n"));
    std::fs::write(folder.join("cert.pem"), saved(made.cert.pem())).unwrap();
    std::fs::write(folder.join("key.pem"), saved(made.signing_key.serialize_pem())).unwrap();
    made
}

/// Returns the answer to a GET of the URL's port and path, from a client that trusts only this certificate.
fn get_over_tls(url: &str, trusted: &CertifiedKey<KeyPair>) -> String {
    let url = url::Url::parse(url).unwrap();
    let mut roots = RootCertStore::empty();
    roots.add(trusted.cert.der().clone()).unwrap();
    #[allow(deprecated, reason = "the proxy uses ring too")]
    let builder = ClientConfig::builder_with_provider(rustls::crypto::ring::default_provider().into());
    let config =
        builder.with_safe_default_protocol_versions().unwrap().with_root_certificates(roots).with_no_client_auth();
    let connection = ClientConnection::new(config.into(), "rp.example".try_into().unwrap()).unwrap();
    let mut stream = StreamOwned::new(connection, TcpStream::connect(("127.0.0.1", url.port().unwrap())).unwrap());
    let (path, token) = (url.path(), ADMIN.1);
    let request =
        format!("GET {path} HTTP/1.1\r\nhost: rp.example\r\nauthorization: {token}\r\nconnection: close\r\n\r\n");
    let mut answer = String::new();
    _ = stream.write_all(request.as_bytes()).and_then(|()| stream.read_to_string(&mut answer));
    answer
}

#[cfg(unix)]
#[test]
fn both_ports_speak_https_and_a_hangup_loads_a_good_new_certificate() {
    let files = tempfile::tempdir().unwrap();
    let first = write_certificate(files.path());
    let folder = files.path().display();
    let tls = format!("tls = {{ certificate_file = '{folder}/cert.pem', key_file = '{folder}/key.pem' }}");
    let proxy = Proxy::with(&format!("allowed_hosts = ['rp.example']\n{tls}"), "");
    proxy.started(&plain_card(), json!({}));
    let sessions = format!("{}/admin/api/sessions", proxy.url);
    let link = found(r"https://rp.example:\d+/s/\w+", &get_over_tls(&sessions, &first)).concat();
    let are_served = |trusted| [&sessions, &link].map(|url| get_over_tls(url, trusted).starts_with("HTTP/1.1 200"));
    assert_eq!(are_served(&first), [true; 2]);

    let hang_up = |logged: &str| {
        proxy.signal("HUP");
        wait_until(|| proxy.log().contains(logged));
    };
    let second = write_certificate(files.path());
    hang_up("reloaded the upstreams");
    assert_eq!([are_served(&first), are_served(&second)], [[false; 2], [true; 2]]);
    std::fs::write(files.path().join("key.pem"), first.signing_key.serialize_pem()).unwrap();
    hang_up("is not that of the first certificate");
    assert_eq!(are_served(&second), [true; 2]);
}

#[test]
fn files_that_cannot_serve_stop_the_start_with_their_cause() {
    let folder = tempfile::tempdir().unwrap();
    write_certificate(folder.path());
    for (certificate, key, cause) in [
        ("none.pem", "key.pem", "cannot read none.pem"),
        ("key.pem", "key.pem", "key.pem holds no certificate"),
        ("cert.pem", "cert.pem", "cert.pem holds no private key"),
    ] {
        let config = format!("listen = '0'\n[tls]\ncertificate_file = '{certificate}'\nkey_file = '{key}'");
        std::fs::write(folder.path().join("config.toml"), config).unwrap();
        let output = command(folder.path()).args(["--config", "config.toml"]).output().unwrap();
        let error = String::from_utf8(output.stderr).unwrap();
        assert!(error.contains(cause), "{error}");
    }
}
