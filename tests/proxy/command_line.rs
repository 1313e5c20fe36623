//! Starting, stopping, importing and backing up.

use std::io::Read;

use serde_json::json;

use crate::support::*;

#[test]
fn a_busy_port_a_busy_folder_and_a_bad_key_each_name_the_fix() {
    let proxy = Proxy::on_sqlite();
    let taken = proxy.url.trim_start_matches("http://");
    let silent = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let cases = [
        (format!("listen = '{taken}'"), "another agentrp-proxy is already running"),
        (
            format!("listen = '{}'", silent.local_addr().unwrap()),
            "another program is using that port; stop it, or choose",
        ),
        (format!("listen = '127.0.0.1:0'\nstage.listen = '{taken}'"), "`listen` under [stage]"),
        ("listen = '127.0.0.1:0'".into(), "Another agentrp-proxy is already using"),
        ("\u{FEFF}# Settings\r\nlisen = 1".into(), "other.toml, line 2: unknown field `lisen`"),
    ];
    for (config, wanted) in cases {
        std::fs::write(proxy.folder.path().join("other.toml"), config).unwrap();
        let (succeeded, output) = run_in(proxy.folder.path(), &["--config", "other.toml"]);
        assert!(!succeeded && output.contains(wanted), "{output}");
    }
    proxy.started(&plain_card(), json!({}));
}

#[test]
fn import_walks_a_folder_while_the_proxy_runs() {
    let proxy = Proxy::on_sqlite();
    let folder = proxy.folder.path().join("cards/deep");
    std::fs::create_dir_all(&folder).unwrap();
    for (name, content) in [("a.JSON", &*plain_card().to_string()), ("b.json", "{"), ("notes.txt", "")] {
        std::fs::write(folder.join(name), content).unwrap();
    }
    let (succeeded, output) = run_in(proxy.folder.path(), &["import", "cards", "--config", "config.toml"]);
    assert!(
        !succeeded
            && ["a.JSON: added card mira", "b.json: refused: The file is cut off", "1 of 2"]
                .iter()
                .all(|line| output.contains(line)),
        "{output}"
    );
    assert!(Chat::new("mira").command(&proxy, "start").starts_with("Come in"));
}

#[test]
fn a_backup_of_a_running_proxy_can_be_played_on() {
    let (proxy, mut restored) = (Proxy::on_sqlite(), Proxy::on_sqlite());
    let mut chat = Chat { window: 2, ..proxy.started(&plain_card(), json!({})) };
    chat.say(&proxy, "Remember me.", "I will.");
    assert!(
        run_in(proxy.folder.path(), &["backup", "copy.db"]).0 && !run_in(proxy.folder.path(), &["backup", "copy.db"]).0
    );
    restored.kill_and_clear_data();
    std::fs::copy(proxy.folder.path().join("copy.db"), restored.database()).unwrap();
    restored.restart();
    chat.say(&restored, "Well?", "Yes.");
    assert!(restored.upstream.prompt().contains("Remember me."));
}

#[cfg(unix)]
#[test]
fn sigterm_lets_a_running_reply_finish() {
    let mut proxy = Proxy::on_sqlite();
    let (mut chat, (release, held)) = (proxy.started(&plain_card(), json!({})), std::sync::mpsc::channel());
    proxy.upstream.will(Answer::Held("Slowly.".into(), held));
    let stream = chat.push("user", "Hello.").open(&proxy);
    proxy.signal("TERM");
    wait_until(|| proxy.log().contains("stopping"));
    release.send(()).unwrap();
    let mut body = String::new();
    stream.into_body().into_reader().read_to_string(&mut body).unwrap();
    assert!(body.ends_with("[DONE]\n\n") && proxy.process.wait().unwrap().success());
}

#[test]
fn the_flags_beat_the_config() {
    let mut proxy = Proxy::on_sqlite();
    let free = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    std::fs::write(proxy.folder.path().join("config.toml"), proxy.config() + "\n[stage]\nlisten = '0'").unwrap();
    let mut flagged = command(proxy.folder.path());
    proxy.restart_as(flagged.args(["--listen", &free.port().to_string(), "--data-dir", "elsewhere"]));
    assert_eq!(proxy.url, format!("http://{free}"));
    assert!(proxy.folder.path().join("elsewhere/agentrp.db").exists());

    let output = command(proxy.folder.path()).args(["--listen", "0.0.0.0:0"]).output().unwrap();
    assert!(String::from_utf8(output.stderr).unwrap().contains("Use from my phone"));
}
