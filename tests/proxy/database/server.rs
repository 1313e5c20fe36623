//! A PostgreSQL server of one test's own.

use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;

/// A running server on loopback, which trusts the user `postgres`.
pub struct Server {
    pub port: u16,
    pub folder: TempDir,
}

impl Server {
    pub fn start() -> Self {
        let folder = TempDir::new().unwrap();
        std::fs::set_permissions(&folder, PermissionsExt::from_mode(0o777)).unwrap();
        let port = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let server = Self { port, folder };
        server.run("initdb", "--username postgres --auth trust --encoding UTF8 --no-locale --no-sync");
        server.launch();
        server
    }

    pub fn url(&self) -> String {
        format!("postgres://postgres@127.0.0.1:{}/postgres", self.port)
    }

    /// Writes a file of its data folder. It takes effect at the next start.
    pub fn write(&self, name: &str, text: &str) {
        let data = self.folder.path().join("data");
        let path = data.join(name);
        std::fs::write(&path, text).unwrap();
        std::fs::set_permissions(&path, PermissionsExt::from_mode(0o600)).unwrap();
        std::os::unix::fs::chown(&path, Some(data.metadata().unwrap().uid()), None).unwrap();
    }

    /// Ends it with no checkpoint, as a crash does.
    pub fn crash(&self) {
        self.run("pg_ctl", "stop --mode immediate");
    }

    pub fn crash_and_restart(&self) {
        self.crash();
        self.launch();
    }

    pub fn launch(&self) {
        let (port, sockets) = (self.port, self.folder.path().display());
        let settings = format!("port = {port}\nlisten_addresses = '127.0.0.1'\nunix_socket_directories = '{sockets}'");
        self.write("postgresql.conf", &format!("{settings}\nfsync = off"));
        self.run("pg_ctl", "start --wait --log log");
    }

    fn run(&self, program: &str, arguments: &str) {
        let output = self.command(program, arguments).output().unwrap();
        let log = std::fs::read_to_string(self.folder.path().join("log")).unwrap_or_default();
        assert!(output.status.success(), "{}{log}", String::from_utf8_lossy(&output.stderr));
    }

    fn command(&self, program: &str, arguments: &str) -> Command {
        let mut command = Command::new(find(program));
        // The server refuses to run as root.
        if self.folder.path().metadata().unwrap().uid() == 0 {
            command = Command::new("runuser");
            command.args(["-u", "postgres", "--"]).arg(find(program));
        }
        command.current_dir(&self.folder).args(["--pgdata", "data"]).args(arguments.split(' '));
        command
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.command("pg_ctl", "stop --mode immediate").output();
    }
}

/// Returns the path of one of the server's programs, which Debian keeps off the `PATH`.
fn find(program: &str) -> PathBuf {
    let versions = std::fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten();
    let installed = versions.map(|version| version.path().join("bin").join(program));
    installed.filter(|path| path.is_file()).max().unwrap_or_else(|| program.into())
}
