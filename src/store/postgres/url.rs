//! Reading `database_url` as libpq does. The driver reads all of it but what it says about TLS.

use std::path::PathBuf;

use percent_encoding::percent_decode_str;
use regex::regex;
use tokio_postgres::Config;
use tokio_postgres::config::Host;

use crate::store::{Result, StoreError};

/// What `database_url` says.
pub struct DatabaseUrl {
    pub config: Config,
    pub mode: SslMode,
    /// None if there is no `sslrootcert`.
    pub roots: Option<RootSource>,
}

/// The values of `sslmode`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SslMode {
    Disable,
    Allow,
    Prefer,
    Require,
    VerifyCa,
    VerifyFull,
}

/// The values of `sslrootcert`.
#[derive(Debug, PartialEq, Eq)]
pub enum RootSource {
    System,
    File(PathBuf),
}

/// A text cut into its parameters.
struct Parameters<'a> {
    /// All that comes before the first.
    head: &'a str,
    separator: &'static str,
    list: Vec<Parameter<'a>>,
}

struct Parameter<'a> {
    as_written: &'a str,
    key: String,
    value: String,
}

impl DatabaseUrl {
    /// Reads a URL, or keywords like `host=localhost sslmode=require`. No error quotes the password.
    pub fn parse(text: &str) -> Result<Self> {
        let is_url = text.starts_with("postgres://") || text.starts_with("postgresql://");
        let Parameters { head, separator, list } = if is_url { split_url(text) } else { split_keywords(text)? };
        let mut mode = None;
        let mut roots = None;
        let mut others = Vec::new();
        for Parameter { as_written, key, value } in list {
            match (key.as_str(), value.as_str()) {
                ("sslmode", name) => mode = Some(SslMode::named(name)?),
                ("sslrootcert", "") => roots = None,
                ("sslrootcert", "system") => roots = Some(RootSource::System),
                ("sslrootcert", path) => roots = Some(RootSource::File(path.into())),
                ("sslcert" | "sslkey" | "sslpassword" | "sslcrl" | "sslcrldir", _) => {
                    return Err(StoreError::Url(format!("the proxy does not support `{key}`; take it out")));
                }
                _ => others.push(as_written),
            }
        }
        let mut config: Config = format!("{head}{}", others.join(separator)).parse().map_err(|_| malformed())?;
        if config.get_hosts().is_empty() {
            // The driver does no TLS with a server that has only an address.
            for address in config.get_hostaddrs().to_vec() {
                config.host(address.to_string());
            }
        }
        if config.get_hosts().is_empty() {
            return Err(malformed());
        }
        let mode = SslMode::in_effect(mode, roots.as_ref(), &config)?;
        Ok(Self { config, mode, roots })
    }
}

impl SslMode {
    fn named(name: &str) -> Result<Self> {
        match name {
            "disable" => Ok(Self::Disable),
            "allow" => Ok(Self::Allow),
            "prefer" => Ok(Self::Prefer),
            "require" => Ok(Self::Require),
            "verify-ca" => Ok(Self::VerifyCa),
            "verify-full" => Ok(Self::VerifyFull),
            _ => Err(StoreError::Url("`sslmode` is disable, allow, prefer, require, verify-ca or verify-full".into())),
        }
    }

    fn in_effect(given: Option<Self>, roots: Option<&RootSource>, config: &Config) -> Result<Self> {
        let mode = match (given, roots) {
            (None | Some(Self::VerifyFull), Some(RootSource::System)) => Self::VerifyFull,
            // Anybody can get a certificate from those roots, so only the name in it proves anything.
            (Some(_), Some(RootSource::System)) => {
                return Err(StoreError::Url("`sslrootcert=system` needs `sslmode=verify-full`".into()));
            }
            _ => given.unwrap_or(Self::Prefer),
        };
        let has_tcp = config.get_hosts().iter().any(|host| matches!(host, Host::Tcp(_)));
        // There is no TLS on a Unix socket.
        Ok(if has_tcp || !config.get_hostaddrs().is_empty() { mode } else { Self::Disable })
    }
}

fn split_url(url: &str) -> Parameters<'_> {
    // A password may hold a bare `?`.
    let host_start = url.find('@').unwrap_or(0);
    let query_start = url[host_start..].find('?').map_or(url.len(), |mark| host_start + mark + 1);
    let (head, query) = url.split_at(query_start);
    let decode = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
    let list = query.split_terminator('&').map(|as_written| {
        let (key, value) = as_written.split_once('=').unwrap_or((as_written, ""));
        Parameter { as_written, key: decode(key), value: decode(value) }
    });
    Parameters { head, separator: "&", list: list.collect() }
}

fn split_keywords(text: &str) -> Result<Parameters<'_>> {
    let parameter = regex!(r"(?s)^\s*(\w+)\s*=\s*(?:'((?:[^'\\]|\\.)*)'|((?:[^\s\\]|\\.)*))");
    let escape = regex!(r"(?s)\\(.)");
    let mut list = Vec::new();
    let mut rest = text;
    while !rest.trim().is_empty() {
        let (as_written, [key, value]) = parameter.captures(rest).ok_or_else(malformed)?.extract();
        list.push(Parameter { as_written, key: key.into(), value: escape.replace_all(value, "$1").into() });
        rest = &rest[as_written.len()..];
    }
    Ok(Parameters { head: "", separator: " ", list })
}

fn malformed() -> StoreError {
    StoreError::Url("write it like postgres://USER:PASSWORD@HOST/DATABASE?sslmode=require".into())
}

#[test]
fn tls_parameters_are_told_from_the_text_of_others() {
    for text in [
        "postgres://ann:a?sslmode=disable%20'@db/rp?sslrootcert=my%20ca.pem&port=5&sslmode=verify-ca",
        r"sslrootcert='my ca.pem' password='a?sslmode=disable \'' host=db user=ann sslmode = verify-ca dbname=rp",
        r"host=db sslmode=allow sslrootcert=my\ ca.pem password=a?sslmode=disable\ ' sslmode='verify-ca' dbname=rp",
    ] {
        let url = DatabaseUrl::parse(text).unwrap();
        assert_eq!((url.mode, url.roots), (SslMode::VerifyCa, Some(RootSource::File("my ca.pem".into()))));
        assert_eq!(url.config.get_password(), Some(&b"a?sslmode=disable '"[..]));
        assert_eq!(url.config.get_dbname(), Some("rp"));
    }
}

#[test]
fn a_wrong_url_is_refused_without_being_quoted() {
    for text in [
        "host=db password=my hunter2",
        "host=db password=my hunter2=x",
        "host=db password='hunter2",
        "postgres://ann:hunter2@db?sslmode=hunter2",
        "postgres://ann:hunter2@db?sslcert=a",
        "mysql://ann:hunter2@db",
        "password=hunter2",
    ] {
        let error = DatabaseUrl::parse(text).err().unwrap().to_string();
        assert!(error.contains("database_url") && !error.contains("hunter2"), "{error}");
    }
}
