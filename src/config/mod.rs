//! Settings, validated once.

mod currency;
mod dialect;
mod overrides;
mod prices;
mod providers;
mod secrets;
mod side_requests;
mod upstream;
mod values;

use std::net::{Ipv4Addr, SocketAddr};
use std::num::NonZeroU32;
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::{Map, Value};
use toml::Spanned;

pub use currency::Currency;
pub use dialect::Dialect;
pub use overrides::{DropFields, ExtraBody, ExtraHeaders};
pub use prices::{GivenPrices, Prices};
pub use providers::Provider;
use secrets::{SecretFile, given_or_read, read_keys};
pub use side_requests::{Patterns, split_attachment};
pub use upstream::{CacheMarks, CacheTtl, PREVIEW, Shape, UpstreamConfig};
pub use values::{Address, BaseUrl, HostName, Secret, WebOrigin};

const DEFAULT_PORT: u16 = 8787;

/// Why the proxy cannot start with these settings.
#[derive(Debug, thiserror::Error)]
pub enum ConfigError {
    #[error("cannot read {}: {source}", path.display())]
    Unreadable { path: PathBuf, source: std::io::Error },
    #[error("{}, line {line}: {problem}", path.display())]
    Invalid { path: PathBuf, line: usize, problem: String },
    #[error("{0}")]
    Environment(String),
}

/// Every setting. `docs/host/configuration.md` describes each.
#[derive(Debug)]
pub struct Config {
    pub listen: SocketAddr,
    pub data_dir: PathBuf,
    /// The address of a PostgreSQL database. Unset, SQLite is used.
    pub database_url: Option<Secret>,
    /// What stored provider keys are encrypted with. Unset, one is made and kept in `data_dir`.
    pub secret: Option<Secret>,
    pub client_keys: Vec<Secret>,
    pub allowed_origins: Vec<String>,
    pub allowed_hosts: Vec<String>,
    pub tls: Option<TlsFiles>,
    pub admin_token: Option<Secret>,
    pub stage_listen: SocketAddr,
    pub stage_url: Option<BaseUrl>,
    pub allow_private_imports: bool,
    pub chat: ChatConfig,
    pub log_format: LogFormat,
    pub currency: Currency,
    /// The `[defaults]` table as it was written. Its keys are a profile's, so the library checks them.
    pub defaults: Map<String, Value>,
    /// The providers. The first is the default; with none, `preview` is.
    pub upstreams: Vec<UpstreamConfig>,
}

/// The settings that the command line gives, which beat the file's.
#[derive(Debug, Default, Clone)]
pub struct Flags {
    pub listen: Option<Address>,
    pub data_dir: Option<PathBuf>,
}

/// The PEM files with which both ports speak HTTPS.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TlsFiles {
    pub certificate_file: PathBuf,
    pub key_file: PathBuf,
}

/// How conversations are told apart and kept.
#[derive(Debug)]
pub struct ChatConfig {
    pub restore_history: bool,
    /// The patterns that are matched against a request's last message and its first system message.
    pub side_requests: Patterns,
    pub retention_days: Option<NonZeroU32>,
}

/// How the log is written.
#[derive(Debug, Default, Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LogFormat {
    #[default]
    Text,
    Json,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct ConfigFile {
    listen: Option<Spanned<Address>>,
    data_dir: Option<PathBuf>,
    database_url: Option<Secret>,
    database_url_file: Option<SecretFile>,
    secret_file: Option<SecretFile>,
    client_keys: Vec<Secret>,
    client_keys_file: Option<SecretFile>,
    allowed_origins: Vec<WebOrigin>,
    allowed_hosts: Vec<HostName>,
    tls: Option<TlsFiles>,
    log_format: LogFormat,
    currency: Currency,
    admin: AdminSection,
    stage: StageSection,
    chat: ChatSection,
    defaults: Map<String, Value>,
    upstreams: Vec<Spanned<UpstreamConfig>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct AdminSection {
    token: Option<Secret>,
    token_file: Option<SecretFile>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct StageSection {
    listen: Option<Address>,
    public_url: Option<BaseUrl>,
    allow_private_imports: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct ChatSection {
    restore_history: Option<bool>,
    side_requests: Option<Patterns>,
    more_side_requests: Patterns,
    retention_days: Option<NonZeroU32>,
}

/// What is wrong, and where in the file. The line itself is never echoed: it may hold a key.
#[derive(Debug)]
struct SpannedError(Option<Range<usize>>, String);

type Environment<'a> = &'a dyn Fn(&str) -> Option<String>;

impl Config {
    /// Reads the file at `path`, or returns the defaults without one.
    pub fn load(path: Option<&Path>, flags: &Flags) -> Result<Self, ConfigError> {
        let environment = |name: &str| std::env::var(name).ok().filter(|value| !value.trim().is_empty());
        let Some(path) = path else { return Self::parse("", Path::new(""), flags, &environment) };
        let bytes = std::fs::read(path).map_err(|source| ConfigError::Unreadable { path: path.into(), source })?;
        let (text, _, damaged) = encoding_rs::UTF_8.decode(&bytes);
        if damaged {
            let at = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
            let fault = SpannedError(Some(at..at), "this is not UTF-8; save the file as UTF-8".into());
            return Err(fault.locate(&text, path));
        }
        Self::parse(&text, path, flags, &environment)
    }

    fn parse(text: &str, path: &Path, flags: &Flags, environment: Environment) -> Result<Self, ConfigError> {
        let folder = path.parent().unwrap_or(Path::new(""));
        let file =
            toml::from_str::<ConfigFile>(text).map_err(|error| SpannedError(error.span(), error.message().into()));
        file.and_then(|file| file.validate(folder, flags, environment)).map_err(|fault| fault.locate(text, path))
    }
}

impl SpannedError {
    fn locate(self, text: &str, path: &Path) -> ConfigError {
        let SpannedError(Some(span), problem) = self else { return ConfigError::Environment(self.1) };
        let line = 1 + text.bytes().take(span.start).filter(|&byte| byte == b'\n').count();
        let key = text.lines().nth(line - 1).and_then(|line| line.split_once('=')).map(|(key, _)| key.trim());
        let problem = match key {
            Some(key) if !problem.contains(&format!("`{key}`")) => format!("`{key}`: {problem}"),
            _ => problem,
        };
        ConfigError::Invalid { path: path.into(), line, problem }
    }
}

impl ConfigFile {
    fn validate(mut self, folder: &Path, flags: &Flags, environment: Environment) -> Result<Config, SpannedError> {
        if let Some(file) = &self.client_keys_file {
            self.client_keys.extend(read_keys(file, folder)?);
        }
        let secret = match &self.secret_file {
            None => environment("AGENTRP_SECRET").map(Secret::try_from).transpose(),
            Some(file) => Ok(given_or_read(None, Some(file), folder)?),
        };
        let listen = self.listen_address(flags)?;
        let ChatSection { restore_history, side_requests, more_side_requests, retention_days } = self.chat;
        let mut side_requests = side_requests.unwrap_or_else(Patterns::known_side_requests);
        side_requests.extend(more_side_requests);
        let side_port = if listen.port() == 0 { 0 } else { listen.port().wrapping_add(1) };
        Ok(Config {
            listen,
            data_dir: flags.data_dir.clone().unwrap_or_else(|| folder.join(self.data_dir.unwrap_or("data".into()))),
            database_url: given_or_read(self.database_url, self.database_url_file.as_ref(), folder)?,
            secret: secret.map_err(|problem| SpannedError(None, format!("AGENTRP_SECRET: {problem}")))?,
            client_keys: self.client_keys,
            allowed_origins: self.allowed_origins.into_iter().map(|origin| origin.0).collect(),
            allowed_hosts: self.allowed_hosts.into_iter().map(|host| host.0).collect(),
            tls: self.tls.map(|files| TlsFiles {
                certificate_file: folder.join(files.certificate_file),
                key_file: folder.join(files.key_file),
            }),
            admin_token: given_or_read(self.admin.token, self.admin.token_file.as_ref(), folder)?,
            stage_listen: self.stage.listen.map_or((Ipv4Addr::LOCALHOST, side_port).into(), |address| address.0),
            stage_url: self.stage.public_url,
            allow_private_imports: self.stage.allow_private_imports,
            chat: ChatConfig { restore_history: restore_history.unwrap_or(true), side_requests, retention_days },
            defaults: self.defaults,
            log_format: self.log_format,
            currency: self.currency,
            upstreams: upstream::validate(self.upstreams, folder, environment)?,
        })
    }

    fn listen_address(&self, flags: &Flags) -> Result<SocketAddr, SpannedError> {
        let (Address(address), name, span) = match (flags.listen, &self.listen) {
            (Some(given), _) => (given, "--listen", None),
            (None, Some(written)) => (*written.get_ref(), "`listen`", Some(written.span())),
            (None, None) => return Ok((Ipv4Addr::LOCALHOST, DEFAULT_PORT).into()),
        };
        if !address.ip().is_loopback() && self.client_keys.is_empty() {
            let problem = format!(
                "{name} is open to other machines, so the config's `client_keys` must list at least one key. \
                 For a phone at home, leave it as it was, and switch on “Use from my phone” on the console's Connect page"
            );
            return Err(SpannedError(span, problem));
        }
        Ok(address)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<Config, String> {
        let environment = |name: &str| (name == "SET_KEY").then(|| "sk-from-env".to_owned());
        Config::parse(text, Path::new("etc/config.toml"), &Flags::default(), &environment)
            .map_err(|error| error.to_string())
    }

    #[test]
    fn the_example_works_as_it_is() {
        let config = parse(include_str!("../../config.example.toml")).unwrap();
        assert_eq!((config.listen.port(), config.stage_listen.port()), (8787, 8788));
        assert_eq!(config.data_dir, Path::new("etc/data"));
    }

    #[test]
    fn faults_name_their_line_and_key() {
        let upstream = "[[upstreams]]\nname = 'a'\nbase_url = 'http://localhost/v1'\n";
        for (text, wanted) in [
            ("\nlisen = 1".to_owned(), "line 2: unknown field `lisen`"),
            ("currency = '$'".to_owned(), "line 1: `currency`: expected a code of three letters"),
            ("listen = 'nowhere'".to_owned(), "line 1: `listen`: expected an address"),
            ("\n\nlisten = '0.0.0.0:80'".to_owned(), "line 3: `listen` is open to other machines"),
            (format!("{upstream}shape = 'loose'"), "line 4: `shape`: unknown variant"),
            (format!("{upstream}context_tokens = 0"), "line 4: `context_tokens`"),
            (format!("{upstream}api_key_env = 'UNSET'"), "line 4: `api_key_env`: the environment variable UNSET"),
            (format!("{upstream}api_key_file = 'none'"), "line 4: `api_key_file`: cannot read etc/none"),
            (
                format!("{upstream}cache_ttl = '2h'"),
                "line 4: `cache_ttl`: unknown variant `2h`, expected one of `auto`, `5m`, `1h`",
            ),
            (format!("{upstream}fallback = 'b'"), "line 1: Its fallback is “b”, but no other"),
            (format!("{upstream}prices = {{ input = -1, output = 2 }}"), "line 4: `prices`: A price"),
            (format!("{upstream}drop_fields = ['messages']"), "line 4: `drop_fields`: “messages” carries the prompt"),
            (format!("{upstream}headers = {{ 'a b' = 'c' }}"), "line 4: `headers`: A header's name"),
            (format!("{upstream}{upstream}"), "line 4: There is already a provider named “a”"),
        ] {
            let error = parse(&text).unwrap_err();
            assert!(error.contains(wanted), "{error}");
        }
    }

    #[test]
    fn an_upstream_with_no_dialect_speaks_that_of_its_address() {
        let dialect = |base_url: &str, more: &str| {
            parse(&format!("[[upstreams]]\nname = 'a'\nbase_url = '{base_url}'\n{more}")).unwrap().upstreams[0].dialect
        };
        assert_eq!(dialect("https://api.anthropic.com/v1", ""), Dialect::Anthropic);
        assert_eq!(dialect("https://api.anthropic.com/v1/messages/", ""), Dialect::Anthropic);
        assert_eq!(dialect("https://api.anthropic.com/v1", "dialect = 'openai'"), Dialect::Openai);
        assert_eq!(dialect("https://generativelanguage.googleapis.com/v1beta/", ""), Dialect::Gemini);
        assert_eq!(dialect("https://generativelanguage.googleapis.com/v1beta/openai", ""), Dialect::Openai);
        assert_eq!(dialect("https://gateway.example/v1", ""), Dialect::Openai);

        let environment = |name: &str| (name == "OPENAI_BASE_URL").then(|| "https://api.anthropic.com/v1".to_owned());
        let config = Config::parse("", Path::new(""), &Flags::default(), &environment).unwrap();
        assert_eq!(config.upstreams[0].dialect, Dialect::Anthropic);
    }

    #[test]
    fn side_requests_are_replaced_by_one_key_and_extended_by_the_other() {
        let known = |key: &str| {
            let patterns = parse(&format!("[chat]\n{key} = ['^Name it']")).unwrap().chat.side_requests;
            ["Name it.", "### Task:\nName it."].map(|text| patterns.is_match(text))
        };
        assert_eq!([known("side_requests"), known("more_side_requests")], [[true, false], [true, true]]);
    }

    #[test]
    fn hosts_are_read_as_requests_name_them() {
        let config = parse("allowed_hosts = ['RP.example:80', 'https://bücher.example/v1', 'fd00::1']").unwrap();
        assert_eq!(config.allowed_hosts, ["rp.example", "xn--bcher-kva.example", "[fd00::1]"]);
    }

    #[test]
    fn a_key_comes_from_the_environment_and_is_never_printed() {
        let config = parse("[[upstreams]]\nname='a'\nbase_url='http://localhost/v1/'\napi_key_env='SET_KEY'").unwrap();
        assert_eq!(config.upstreams[0].api_key.as_ref().unwrap().expose(), "sk-from-env");
        assert_eq!(config.upstreams[0].base_url.join("models"), "http://localhost/v1/models");
        assert!(!format!("{config:?}").contains("sk-from-env"));
    }
}
