//! The proxy, running in a folder of its own.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value, json};
use tempfile::TempDir;
use ureq::http::{HeaderMap, Request};

use super::postgres::{SERVER_VARIABLE, new_database, run_sql_in};
use super::{Chat, UPSTREAM_KEY, Upstream, merged};

pub const ADMIN: (&str, &str) = ("authorization", "Bearer test-admin-token");

pub struct Proxy {
    pub upstream: Arc<Upstream>,
    pub folder: TempDir,
    pub process: Child,
    pub url: String,
    agent: ureq::Agent,
    profiles: AtomicUsize,
}

pub struct Response {
    pub status: u16,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
}

/// Returns a command for the binary, with an empty environment, in `folder`. `AGENTRP_OTHER_BIN` names another build to compare with.
pub fn command(folder: &Path) -> Command {
    let program = std::env::var_os("AGENTRP_OTHER_BIN").unwrap_or_else(|| env!("CARGO_BIN_EXE_agentrp-proxy").into());
    let mut command = Command::new(program);
    command.env_clear().current_dir(folder);
    command
}

/// Runs the binary in `folder` to its end. Returns whether it succeeded, and all that it printed.
pub fn run_in(folder: &Path, arguments: &[&str]) -> (bool, String) {
    let output = command(folder).args(arguments).output().unwrap();
    (output.status.success(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

impl Proxy {
    /// Starts a proxy with no settings of its own, on PostgreSQL if the tests are to run on that.
    pub fn start() -> Self {
        Self::with("", "")
    }

    /// Starts a proxy for a test that reaches into the data folder, and so cannot run on PostgreSQL.
    pub fn on_sqlite() -> Self {
        Self::with("data_dir = 'data'", "")
    }

    /// Starts a proxy whose config opens with `settings`, and whose upstream `main` has `upstream_settings` too.
    pub fn with(settings: &str, upstream_settings: &str) -> Self {
        let upstream = Upstream::start(None);
        let base_url = upstream.base_url();
        Self::against(upstream, &base_url, settings, upstream_settings, &[])
    }

    /// Starts a proxy whose provider takes so few tokens that a story soon outgrows them.
    pub fn with_small_context() -> Self {
        Self::with("", "context_tokens = 3000")
    }

    /// Starts a proxy with this value of `TZ`.
    pub fn in_time_zone(zone: &str) -> Self {
        let upstream = Upstream::start(None);
        let base_url = upstream.base_url();
        Self::against(upstream, &base_url, "", "", &[("TZ", zone)])
    }

    /// Starts a proxy with three upstreams at `base_url`: `main`, `verbatim` and `keyless`.
    pub fn against(
        upstream: Arc<Upstream>,
        base_url: &str,
        settings: &str,
        upstream_settings: &str,
        environment: &[(&str, &str)],
    ) -> Self {
        let key = format!("api_key = '{UPSTREAM_KEY}'");
        let upstreams = [
            ("main", format!("{key}\n{upstream_settings}")),
            ("verbatim", format!("{key}\nshape = 'verbatim'")),
            ("keyless", String::new()),
        ];
        let upstreams = upstreams.map(|(name, more)| {
            format!("[[upstreams]]\nname = '{name}'\nbase_url = '{base_url}'\nmodel = 'mock-model'\n{more}\n")
        });
        Self::with_upstreams(upstream, settings, &upstreams.concat(), environment)
    }

    /// Starts a proxy that has only the `[[upstreams]]` in `tables`.
    pub fn with_upstreams(upstream: Arc<Upstream>, settings: &str, tables: &str, environment: &[(&str, &str)]) -> Self {
        let database = if settings.contains("data_dir") { None } else { new_database() };
        let database =
            database.map(|url| format!("database_url = '{url}'\nsecret_file = 'secret'")).unwrap_or_default();
        let config =
            format!("listen = '127.0.0.1:0'\n{database}\n{settings}\n[admin]\ntoken = 'test-admin-token'\n{tables}");
        Self::configured(upstream, &config, environment)
    }

    /// Starts a proxy with exactly this config.
    pub fn configured(upstream: Arc<Upstream>, config: &str, environment: &[(&str, &str)]) -> Self {
        let folder = TempDir::new().unwrap();
        std::fs::write(folder.path().join("config.toml"), config).unwrap();
        std::fs::write(folder.path().join("secret"), "shared by the replicas").unwrap();
        let (process, url) = launch(command(folder.path()).envs(environment.iter().copied()), folder.path());
        let agent = ureq::Agent::config_builder().http_status_as_error(false).proxy(None).build().into();
        Self { upstream, folder, process, url, agent, profiles: AtomicUsize::new(0) }
    }

    pub fn config(&self) -> String {
        std::fs::read_to_string(self.folder.path().join("config.toml")).unwrap()
    }

    /// Writes the config anew, with `new` in place of `old`. It takes effect at a restart or a reload.
    pub fn edit_config(&self, old: &str, new: &str) {
        std::fs::write(self.folder.path().join("config.toml"), self.config().replace(old, new)).unwrap();
    }

    /// Starts another process on the same database.
    pub fn replica(&self) -> Self {
        assert!(self.config().contains("database_url"), "set {SERVER_VARIABLE}");
        Self::configured(Arc::clone(&self.upstream), &self.config(), &[])
    }

    /// Makes a player, and returns the header with their key.
    pub fn player(&self, name: &str, limits: Value) -> (&'static str, &'static str) {
        let made = self.post("players", &json!({ "name": name, "limits": limits }));
        ("authorization", format!("Bearer {}", made["key"].as_str().unwrap()).leak())
    }

    /// Saves a player's own key at a provider that refuses a made-up one, and forgets the two calls of that test.
    pub fn own_key(&self, player: (&str, &str), upstream: &str, key: &str) {
        self.upstream.will("OK.");
        self.upstream.will(super::Answer::Status(401, "{}".into()));
        let body = json!({ "api_key": key }).to_string();
        self.call("PUT", &format!("/player/api/me/keys/{upstream}"), &[player], body.as_bytes()).ok();
        let mut requests = self.upstream.requests.lock();
        let before = requests.len() - 2;
        requests.truncate(before);
    }

    /// Makes a host key, and returns the header with it.
    pub fn host_key(&self, name: &str) -> (&'static str, &'static str) {
        let made = self.post("keys", &json!({ "name": name }));
        ("authorization", format!("Bearer {}", made["key"].as_str().unwrap()).leak())
    }

    pub fn kill(&mut self) {
        _ = self.process.kill();
        self.process.wait().unwrap();
    }

    /// Sends it the signal of this name, such as `HUP`.
    #[cfg(unix)]
    pub fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.process.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    /// Kills it and empties its data folder, so that another database can be put there.
    pub fn kill_and_clear_data(&mut self) {
        self.kill();
        std::fs::remove_dir_all(self.data_folder()).unwrap();
        std::fs::create_dir(self.data_folder()).unwrap();
    }

    /// Kills it, and starts it on the same data.
    pub fn restart(&mut self) {
        self.restart_as(&mut command(self.folder.path()));
    }

    /// Kills it, and starts it on the same data by `command`.
    pub fn restart_as(&mut self, command: &mut Command) {
        self.kill();
        (self.process, self.url) = launch(command, self.folder.path());
    }

    fn data_folder(&self) -> PathBuf {
        self.folder.path().join("data")
    }

    /// Returns the path of its SQLite database.
    pub fn database(&self) -> PathBuf {
        self.data_folder().join("agentrp.db")
    }

    /// Returns the URL of its database, if that is PostgreSQL.
    pub fn database_url(&self) -> Option<String> {
        let config: toml::Table = self.config().parse().unwrap();
        Some(config.get("database_url")?.as_str().unwrap().into())
    }

    /// Runs statements in its database, of either kind, behind its back.
    pub fn run_sql(&self, sql: &str) {
        match self.database_url() {
            Some(url) => run_sql_in(&url, sql),
            None => rusqlite::Connection::open(self.database()).unwrap().execute_batch(sql).unwrap(),
        }
    }

    /// Returns whether any file of its data folder holds `text`.
    pub fn has_on_disk(&self, text: &str) -> bool {
        let mut files = std::fs::read_dir(self.data_folder()).unwrap();
        files.any(|file| String::from_utf8_lossy(&std::fs::read(file.unwrap().path()).unwrap()).contains(text))
    }

    /// Returns the ids of its child processes.
    #[cfg(target_os = "linux")]
    pub fn workers(&self) -> Vec<String> {
        let threads = std::fs::read_dir(format!("/proc/{}/task", self.process.id())).unwrap().flatten();
        let children: String =
            threads.filter_map(|thread| std::fs::read_to_string(thread.path().join("children")).ok()).collect();
        children.split_whitespace().map(String::from).collect()
    }

    pub fn log(&self) -> String {
        std::fs::read_to_string(self.folder.path().join("log")).unwrap()
    }

    /// Returns the response as soon as its head has arrived. `path` may be a whole URL.
    pub fn open(
        &self,
        method: &str,
        path: &str,
        headers: &[(&str, &str)],
        body: &[u8],
    ) -> Result<ureq::http::Response<ureq::Body>, ureq::Error> {
        let base = if path.starts_with("http://") { "" } else { &self.url };
        let request = Request::builder().method(method).uri(format!("{base}{path}"));
        let request = headers.iter().fold(request, |request, (name, value)| request.header(*name, *value));
        if body.is_empty() {
            self.agent.run(request.body(()).unwrap())
        } else {
            self.agent.run(request.body(body).unwrap())
        }
    }

    pub fn try_call(
        &self,
        method: &str,
        path: &str,
        headers: &[(&str, &str)],
        body: &[u8],
    ) -> Result<Response, ureq::Error> {
        let (head, mut body) = self.open(method, path, headers, body)?.into_parts();
        Ok(Response {
            status: head.status.as_u16(),
            headers: head.headers,
            body: body.with_config().limit(u64::MAX).read_to_vec()?,
        })
    }

    pub fn call(&self, method: &str, path: &str, headers: &[(&str, &str)], body: &[u8]) -> Response {
        self.try_call(method, path, headers, body).unwrap()
    }

    pub fn complete(&self, body: &Value) -> Response {
        self.call("POST", "/v1/chat/completions", &[], body.to_string().as_bytes())
    }

    /// Calls a route below `/admin/api`, as the admin.
    pub fn admin(&self, method: &str, path: &str, body: &[u8]) -> Response {
        self.call(method, &format!("/admin/api/{path}"), &[ADMIN], body)
    }

    pub fn get(&self, path: &str) -> Value {
        self.admin("GET", path, b"").ok().json()
    }

    pub fn put(&self, path: &str, body: &Value) -> Value {
        self.admin("PUT", path, body.to_string().as_bytes()).ok().json()
    }

    pub fn post(&self, path: &str, body: &Value) -> Value {
        self.admin("POST", path, body.to_string().as_bytes()).ok().json()
    }

    /// Calls a route below `/player/api` with a player's key. A null `body` is not sent.
    pub fn as_player(&self, key: (&str, &str), method: &str, path: &str, body: &Value) -> Response {
        let body = if body.is_null() { String::new() } else { body.to_string() };
        self.call(method, &format!("/player/api/{path}"), &[key], body.as_bytes())
    }

    /// Uploads a document to the library, and returns the item's id.
    pub fn add(&self, content: &Value) -> String {
        self.post("library", content)["id"].as_str().unwrap().into()
    }

    /// Returns a chat on a new profile, which has this card and these settings, and the persona Sam.
    pub fn chat(&self, card: &Value, settings: Value) -> Chat {
        let name = format!("profile-{}", self.profiles.fetch_add(1, Ordering::SeqCst));
        self.put(
            &format!("profiles/{name}"),
            &merged(json!({ "card": self.add(card), "persona": { "name": "Sam" } }), settings),
        );
        Chat::new(&name)
    }

    /// Returns a chat on a new profile, opened with the first greeting.
    pub fn started(&self, card: &Value, settings: Value) -> Chat {
        let mut chat = self.chat(card, settings);
        chat.command(self, "start");
        chat
    }
}

/// Starts the binary, and returns its process and its URL once it listens.
fn launch(command: &mut Command, folder: &Path) -> (Child, String) {
    let log = std::fs::File::options().create(true).append(true).open(folder.join("log")).unwrap();
    let mut process = command.args(["--config", "config.toml"]).stdout(Stdio::piped()).stderr(log).spawn().unwrap();
    let mut lines = BufReader::new(process.stdout.take().unwrap()).lines().map_while(Result::ok);
    let url = lines.find_map(|line| Some(line.trim().strip_prefix("Base URL")?.trim().strip_suffix("/v1")?.to_owned()));
    (
        process,
        url.unwrap_or_else(|| panic!("it did not start: {}", std::fs::read_to_string(folder.join("log")).unwrap())),
    )
}

impl Drop for Proxy {
    fn drop(&mut self) {
        self.kill();
    }
}

impl Response {
    /// Fails unless the status is one of success.
    #[track_caller]
    pub fn ok(self) -> Self {
        assert!(self.status < 300, "{}: {}", self.status, String::from_utf8_lossy(&self.body));
        self
    }

    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap()
    }

    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }

    /// Returns a stream's events, or else the one answer.
    pub fn events(&self) -> Vec<Value> {
        let text = std::str::from_utf8(&self.body).unwrap();
        text.lines().filter_map(|line| serde_json::from_str(line.trim_start_matches("data: ")).ok()).collect()
    }

    /// Returns the text of a reply, whole or streamed.
    pub fn text(&self) -> String {
        let content = |event: &Value| {
            ["delta", "message"].map(|kind| event["choices"][0][kind]["content"].as_str().unwrap_or_default()).concat()
        };
        self.events().iter().map(content).collect()
    }

    /// Returns the error's message, from the body or from the stream. It is empty if there is none.
    pub fn error(&self) -> String {
        self.events().iter().filter_map(|event| event["error"]["message"].as_str()).collect()
    }
}
