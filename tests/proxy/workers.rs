//! Worker processes: their memory, their isolation, and what happens when one is lost.

use serde_json::{Value, json};

use crate::support::*;

/// Plays a first turn with one template, and returns what that printed or else the category of its failure.
fn render(proxy: &Proxy, template: &str) -> Result<String, Value> {
    let entry = json!({ "constant": true, "content": format!("<% const MiB = 2 ** 20 %>⟦{template}⟧") });
    let mut chat = proxy.started(&card(&[entry], json!({})), json!({}));
    chat.say(proxy, "One.", "First.");
    match proxy.upstream.prompt().split(['⟦', '⟧']).nth(1) {
        Some(printed) => Ok(printed.into()),
        None => Err(chat.turn(proxy, 1)["problems"][0]["category"].take()),
    }
}

#[test]
fn freed_memory_is_used_again_whatever_the_sizes_and_their_order() {
    let proxy = Proxy::start();
    for sizes in ["40, 50, 60", "60, 50, 40, 120", "1, 120, 2, 110"] {
        // What is kept meanwhile lies between the buffers, so that their places cannot be joined.
        let template = format!(
            "<% const kept = []; for (const size of [{sizes}]) {{
                const buffer = new ArrayBuffer(size * MiB);
                kept.push(new ArrayBuffer(MiB));
            }} %>done"
        );
        assert_eq!(render(&proxy, &template), Ok("done".into()), "{sizes}");
    }
}

#[test]
fn a_buffer_that_grows_counts_once() {
    let template = "<%= new ArrayBuffer(70 * MiB).transfer(100 * MiB).byteLength / MiB %>";
    assert_eq!(render(&Proxy::start(), template), Ok("100".into()));
}

#[test]
fn garbage_in_cycles_is_collected_before_it_fills_a_large_heap() {
    let template = "<% const kept = new ArrayBuffer(100 * MiB); for (let i = 0; i < 60; i++) {
        const cycle = { buffer: new ArrayBuffer(MiB) };
        cycle.self = cycle;
    } %>done";
    assert_eq!(render(&Proxy::start(), template), Ok("done".into()));
}

#[test]
fn holding_more_than_the_limit_halts_a_template() {
    let proxy = Proxy::start();
    for template in [
        "<%= [40, 50, 60].map((size) => new ArrayBuffer(size * MiB)).length %>",
        "<%= new ArrayBuffer(128 * MiB).byteLength %>",
        "<% const kept = []; for (;;) kept.push(new ArrayBuffer(4000)) %>",
    ] {
        assert_eq!(render(&proxy, template), Err(json!("memory")), "{template}");
    }
}

#[test]
fn a_scripts_globals_never_reach_another_session() {
    let proxy = Proxy::start();
    // The top level runs before the snapshot that Sessions share, and the listener after it.
    let script = "const heard = [];
        eventOn(tavern_events.MESSAGE_SENT, (id) => {
            const line = getChatMessages(id)[0].message;
            heard.push(line);
            globalThis.inGlobal = [globalThis.inGlobal, line];
            String.prototype.inPrototype = [''.inPrototype, line];
            _.inLibrary = [_.inLibrary, line];
            const lines = [heard, inGlobal, ''.inPrototype, _.inLibrary].flat(Infinity);
            injectPrompts([{ id: 'a', content: `⟦${lines.join('')}⟧` }]);
        });";
    let writer = card(&[], scripts(&[script]));
    let mut ann = proxy.started(&writer, json!({}));
    let mut bo = Chat::new(ann.model());
    bo.command(&proxy, "start 2");
    for (chat, line) in [(&mut ann, "Ann."), (&mut bo, "Bo.")] {
        chat.say(&proxy, line, "Yes.");
        assert_eq!(proxy.upstream.prompt().split(['⟦', '⟧']).nth(1), Some(&*line.repeat(4)));
    }
    assert_ne!(ann.session, bo.session);
    let of_another_card = "<%= [typeof inGlobal, typeof ''.inPrototype, typeof _.inLibrary] %>";
    assert_eq!(render(&proxy, of_another_card), Ok("undefined,undefined,undefined".into()));
    // The second Session would prove nothing on a worker of its own.
    #[cfg(target_os = "linux")]
    assert_eq!(proxy.workers().len(), 1);
}

#[test]
fn dates_are_read_written_and_printed_in_the_proxys_zone() {
    let proxy = Proxy::in_time_zone("NST3:30");
    let midnight = "2024-03-01T03:30:00.000Z";
    let in_utc = "2024-03-01T00:00:00.000Z";
    let cases = [
        ("new Date(2024, 2).toJSON()", midnight),
        ("new Date('2024-03-01T00:00').toJSON()", midnight),
        ("new Date('2024/3/1').toJSON()", midnight),
        ("new Date(['March 1', '2024']).toJSON()", midnight),
        ("new Date(Date.parse('2024-03-01 00:00')).toJSON()", midnight),
        ("new Date(new Date(NaN).setFullYear(2024, 2)).toJSON()", midnight),
        ("new Date(new Date('2024-03-02T01:00Z').setHours(0, 0)).toJSON()", midnight),
        ("new Date('2024-03-01').toJSON()", in_utc),
        ("new Date('2024-03-01T08:00+08:00').toJSON()", in_utc),
        ("new Date('Fri, 01 Mar 2024 00:00:00 GMT').toJSON()", in_utc),
        ("new Date(String(new Date('2024-03-01'))).toJSON()", in_utc),
        ("new Date(new Date(1)).getTime()", "1"),
        ("new Date('2024-03-01').getDate()", "29"),
        ("new Date('2024-03-01').getUTCDate()", "1"),
        ("new Date('2024-03-01').getTimezoneOffset()", "210"),
        ("new Date('2024-03-01')", "Thu Feb 29 2024 20:30:00 GMT-0330"),
        ("new Date('2024-03-01').toLocaleString()", "02/29/2024, 08:30:00 PM"),
        ("new Date('soon')", "Invalid Date"),
    ];
    let template = cases.map(|(code, _)| format!("<%- {code} %>")).join("|");
    assert_eq!(render(&proxy, &template), Ok(cases.map(|(_, printed)| printed).join("|")));
}

#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
mod confinement {
    use std::fs::{read_dir, read_to_string};
    use std::path::Path;

    use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};

    use super::*;

    const WARNING: &str = "cannot give up files and the network";

    fn seccomp_filters(task: impl AsRef<Path>) -> usize {
        let status = read_to_string(task.as_ref().join("status")).unwrap();
        status.lines().find_map(|line| line.strip_prefix("Seccomp_filters:")).unwrap().trim().parse().unwrap()
    }

    #[test]
    fn every_thread_of_a_running_worker_is_confined() {
        let proxy = Proxy::start();
        assert_eq!(render(&proxy, "<%= 6 * 7 %>"), Ok("42".into()));
        // A container may have put filters on every process.
        let inherited = seccomp_filters(format!("/proc/{}", proxy.process.id()));
        for thread in read_dir(format!("/proc/{}/task", proxy.workers()[0])).unwrap() {
            assert_eq!(seccomp_filters(thread.unwrap().path()), inherited + 1);
        }
        assert!(!proxy.log().contains(WARNING));
    }

    #[test]
    fn on_a_kernel_without_seccomp_workers_serve_and_the_proxy_warns_once() {
        let start_without_seccomp = || {
            let rules = [(libc::SYS_seccomp, Vec::new())].into();
            let missing = SeccompAction::Errno(libc::ENOSYS.cast_unsigned());
            let arch = std::env::consts::ARCH.try_into().unwrap();
            let filter = SeccompFilter::new(rules, SeccompAction::Allow, missing, arch).unwrap();
            // It binds this thread, and what that starts.
            seccompiler::apply_filter(&BpfProgram::try_from(filter).unwrap()).unwrap();
            Proxy::start()
        };
        let proxy = std::thread::spawn(start_without_seccomp).join().unwrap();
        // A worker that has grown this large is ended, so each turn starts another.
        for _ in 0..2 {
            assert_eq!(render(&proxy, "<%= new ArrayBuffer(40 * MiB).byteLength / MiB %>"), Ok("40".into()));
        }
        assert_eq!(proxy.log().matches(WARNING).count(), 1, "{}", proxy.log());
    }
}

#[cfg(target_os = "linux")]
mod lost_workers {
    use std::process::Command;

    use super::*;

    const DOUBLING: &str = "eventOn(Mvu.events.COMMAND_PARSED, (_, commands) => commands.forEach((command) => (command.args[1] = '-10')));";

    /// Sends a signal to the proxy's child processes, of which there must be some.
    fn signal_workers(proxy: &Proxy, signal: &str) {
        let children = proxy.workers().join(" ");
        assert!(Command::new("sh").arg("-c").arg(format!("kill -{signal} {children}")).status().unwrap().success());
    }

    fn assert_scripted(proxy: &Proxy, chat: &Chat, shown: &str) {
        assert_eq!(shown, "You fall.\n\n◈ `hp 50 → 40`");
        assert_eq!((&chat.state(proxy)["hp"], &chat.turn(proxy, 1)["problems"]), (&json!(40), &json!([])));
    }

    #[test]
    fn a_worker_that_is_killed_costs_the_card_nothing_and_the_operator_is_warned() {
        let proxy = Proxy::start();
        let mut chat = proxy.started(&card(&[initvar("hp: 50")], scripts(&[DOUBLING])), json!({}));
        signal_workers(&proxy, "KILL");
        let shown = chat.say(&proxy, "I jump.", "You fall.<UpdateVariable>_.add('hp', -5);</UpdateVariable>");
        assert_scripted(&proxy, &chat, &shown);
        assert!(
            proxy.log().lines().any(|line| line.contains("WARN") && line.contains("worker died")),
            "{}",
            proxy.log()
        );
    }

    #[test]
    fn a_worker_that_the_machine_pauses_halts_no_script() {
        let proxy = Proxy::start();
        let mut chat = proxy.started(&card(&[initvar("hp: 50")], scripts(&[DOUBLING])), json!({}));
        signal_workers(&proxy, "STOP");
        let shown = std::thread::scope(|scope| {
            let turn = scope
                .spawn(|| chat.say(&proxy, "I jump.", "You fall.<UpdateVariable>_.add('hp', -5);</UpdateVariable>"));
            // Longer than a call may compute.
            std::thread::sleep(std::time::Duration::from_secs(2));
            signal_workers(&proxy, "CONT");
            turn.join().unwrap()
        });
        assert_scripted(&proxy, &chat, &shown);
    }
}
