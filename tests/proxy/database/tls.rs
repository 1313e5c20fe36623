//! `sslmode` and `sslrootcert`, against a server with certificates.

use std::io::{BufRead, BufReader, Read};
use std::process::Stdio;

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};

use super::server::Server;
use super::{Connection, config_for};
use crate::support::*;

/// How a start of the proxy went.
#[derive(Debug, Clone, Copy)]
enum Outcome {
    Plain,
    Encrypted,
    /// With these words in its error.
    Refused(&'static str),
}
use Outcome::{Encrypted, Plain, Refused};

/// A server, and a folder to start proxies in. That has the server's authority in `ca.pem`, and another in `other.pem`.
struct Setup {
    server: Server,
    template: Proxy,
    authority: CertifiedIssuer<'static, KeyPair>,
}

fn named(common_name: &str, alternative_names: &[&str]) -> CertificateParams {
    let names: Vec<_> = alternative_names.iter().map(ToString::to_string).collect();
    let mut params = CertificateParams::new(names).unwrap();
    params.distinguished_name.push(DnType::CommonName, common_name);
    params
}

fn authority(name: &str) -> CertifiedIssuer<'static, KeyPair> {
    let mut params = named(name, &[]);
    params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    CertifiedIssuer::self_signed(params, KeyPair::generate().unwrap()).unwrap()
}

impl Setup {
    fn new() -> Self {
        let setup = Self { server: Server::start(), template: Proxy::on_sqlite(), authority: authority("Ours") };
        setup.save("ca.pem", &setup.authority.pem());
        setup.save("other.pem", &authority("Other").pem());
        setup
    }

    fn save(&self, name: &str, text: &str) {
        let path = self.template.folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }

    fn serve_signed(&self, params: CertificateParams) {
        let key = KeyPair::generate().unwrap();
        self.serve(&params.signed_by(&key, &self.authority).unwrap().pem(), &key.serialize_pem());
    }

    fn serve(&self, certificate: &str, key: &str) {
        self.server.write("server.crt", certificate);
        self.server.write("server.key", key);
        self.server.write("postgresql.auto.conf", "ssl = on");
        self.server.crash_and_restart();
    }

    /// Lets the proxy in only by this kind of connection: `hostssl` or `hostnossl`.
    fn allow_only(&self, kind: &str) {
        self.server.write("pg_hba.conf", &format!("local all all trust\n{kind} all all 127.0.0.1/32 trust"));
        self.server.crash_and_restart();
    }

    /// Checks a host and parameters like `a=b&c=d`, both as a URL and as keywords.
    #[track_caller]
    fn check(&self, host: &str, parameters: &str, expected: Outcome) {
        let port = self.server.port;
        self.check_url(&format!("postgres://postgres@{host}:{port}/postgres?{parameters}"), expected);
        self.check_url(&format!("host={host} {} port={port} user=postgres", parameters.replace('&', " ")), expected);
    }

    #[track_caller]
    fn check_url(&self, url: &str, expected: Outcome) {
        let folder = self.template.folder.path();
        let sockets = self.server.folder.path().display();
        let database = Connection::to(&format!("host={sockets} port={} user=postgres", self.server.port));
        let its_connections = "pg_stat_ssl JOIN pg_stat_activity USING (pid) WHERE application_name = 'agentrp-proxy'";
        wait_until(|| database.count(its_connections) == 0);

        self.save("tls.toml", &config_for(url, &self.template));
        let mut command = command(folder);
        command.args(["--config", "tls.toml"]).env("HOME", folder).env("SSL_CERT_FILE", "system.pem");
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let has_started = BufReader::new(process.stdout.take().unwrap()).lines().next().is_some();
        let [plain, encrypted] =
            ["NOT ssl", "ssl"].map(|kind| database.count(&format!("{its_connections} AND {kind}")) > 0);
        process.kill().unwrap();
        process.wait().unwrap();
        let mut log = String::new();
        process.stderr.take().unwrap().read_to_string(&mut log).unwrap();
        let is_as_expected = match expected {
            Plain => has_started && plain && !encrypted,
            Encrypted => has_started && encrypted && !plain,
            Refused(words) => !has_started && log.contains(words),
        };
        assert!(is_as_expected, "{url} is not {expected:?}: {log}");
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn each_mode_encrypts_as_in_libpq() {
    let setup = Setup::new();
    let check_modes = |outcomes: [Outcome; 5]| {
        let modes = ["sslmode=disable", "sslmode=allow", "", "sslmode=prefer", "sslmode=require"];
        for (mode, outcome) in modes.into_iter().zip(outcomes) {
            setup.check("localhost", mode, outcome);
        }
    };
    check_modes([Plain, Plain, Plain, Plain, Refused("does not support TLS")]);
    setup.serve_signed(named("elsewhere", &["elsewhere"]));
    check_modes([Plain, Plain, Encrypted, Encrypted, Encrypted]);
    setup.allow_only("hostssl");
    check_modes([Refused("pg_hba.conf"), Encrypted, Encrypted, Encrypted, Encrypted]);
    setup.allow_only("hostnossl");
    check_modes([Plain, Plain, Plain, Plain, Refused("pg_hba.conf")]);

    let (sockets, port) = (setup.server.folder.path().display(), setup.server.port);
    setup.check_url(&format!("host={sockets} port={port} user=postgres sslmode=verify-full"), Plain);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn each_mode_verifies_as_in_libpq() {
    let setup = Setup::new();
    setup.serve_signed(named("127.0.0.1", &["localhost", "127.0.0.2"]));
    setup.check("localhost", "sslmode=verify-full&sslrootcert=ca.pem", Encrypted);
    setup.check("127.0.0.1", "sslmode=verify-full&sslrootcert=ca.pem", Refused("another host"));
    setup.check("127.0.0.1", "sslmode=verify-ca&sslrootcert=ca.pem", Encrypted);
    setup.check("127.0.0.1", "sslmode=require&sslrootcert=ca.pem", Encrypted);
    for mode in ["require", "verify-ca", "verify-full"] {
        setup.check("localhost", &format!("sslmode={mode}&sslrootcert=other.pem"), Refused("sslrootcert"));
        setup.check("localhost", &format!("sslmode={mode}&sslrootcert=lost.pem"), Refused("lost.pem"));
    }
    setup.check("localhost", "sslmode=prefer&sslrootcert=other.pem", Plain);
    setup.check_url(&format!("hostaddr=127.0.0.1 port={} user=postgres", setup.server.port), Encrypted);

    setup.save("system.pem", &setup.authority.pem());
    setup.check("localhost", "sslrootcert=system", Encrypted);
    setup.check("127.0.0.1", "sslrootcert=system", Refused("another host"));
    setup.check("localhost", "sslrootcert=system&sslmode=require", Refused("verify-full"));
    setup.check("localhost", "sslmode=verify-full", Refused("sslrootcert=system"));
    setup.check("localhost", "sslmode=verify-full&sslrootcert=other.pem", Refused("sslrootcert"));

    setup.save(".postgresql/root.crt", &setup.authority.pem());
    setup.check("localhost", "sslmode=verify-full", Encrypted);
    setup.save(".postgresql/root.crt", &authority("Other").pem());
    setup.check("localhost", "sslmode=require", Refused("sslrootcert"));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn certificates_are_judged_as_libpq_judges_them() {
    let setup = Setup::new();
    let verified = "sslmode=verify-full&sslrootcert=ca.pem";
    setup.serve_signed(named("localhost", &[]));
    setup.check("localhost", verified, Encrypted);
    setup.check("127.0.0.1", verified, Refused("another host"));
    setup.serve_signed(named("localhost", &["elsewhere"]));
    setup.check("localhost", verified, Refused("another host"));

    let mut expired = named("localhost", &["localhost"]);
    expired.not_after = rcgen::date_time_ymd(2001, 1, 1);
    setup.serve_signed(expired);
    setup.check("localhost", verified, Refused("expired"));
    setup.check("localhost", "sslmode=require", Encrypted);

    // As PostgreSQL's manual makes one: its own authority.
    let own = authority("localhost");
    setup.serve(&own.pem(), &own.key().serialize_pem());
    setup.check("localhost", verified, Refused("sslrootcert"));
    setup.save("ca.pem", &own.pem());
    setup.check("localhost", verified, Encrypted);
}
