//! Giving up files, the network and other processes, in case a card's code ever breaks out of QuickJS.

use std::collections::BTreeMap;

use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter, SeccompRule,
};

/// All that a started worker asks of the kernel. Its time zone is a fixed offset in `TZ`, which needs no file.
const ALLOWED_CALLS: &[i64] = &[
    // The pipes to the proxy.
    libc::SYS_read,
    libc::SYS_write,
    libc::SYS_writev,
    // Memory.
    libc::SYS_brk,
    libc::SYS_madvise,
    libc::SYS_mmap,
    libc::SYS_mprotect,
    libc::SYS_mremap,
    libc::SYS_munmap,
    // Clocks, locks, sleep and the seeds of hash maps.
    libc::SYS_clock_gettime,
    libc::SYS_clock_nanosleep,
    libc::SYS_futex,
    libc::SYS_getrandom,
    libc::SYS_gettimeofday,
    libc::SYS_nanosleep,
    libc::SYS_restart_syscall,
    libc::SYS_sched_yield,
    // Ending, well or badly.
    libc::SYS_exit,
    libc::SYS_exit_group,
    libc::SYS_getpid,
    libc::SYS_gettid,
    libc::SYS_rt_sigaction,
    libc::SYS_rt_sigprocmask,
    libc::SYS_rt_sigreturn,
    libc::SYS_sigaltstack,
];

/// Makes every other system call fail, in all threads of this process and for good. No thread can start afterwards.
pub fn confine() -> Result<(), seccompiler::Error> {
    let mut rules: BTreeMap<_, _> = ALLOWED_CALLS.iter().map(|call| (*call, Vec::new())).collect();
    // `abort` signals its own process.
    let is_own_process =
        SeccompCondition::new(0, SeccompCmpArgLen::Dword, SeccompCmpOp::Eq, std::process::id().into())?;
    rules.insert(libc::SYS_tgkill, vec![SeccompRule::new(vec![is_own_process])?]);
    // An error and not death, since the C library looks for optional files and does without them.
    let refusal = SeccompAction::Errno(libc::EPERM.cast_unsigned());
    let filter = SeccompFilter::new(rules, refusal, SeccompAction::Allow, std::env::consts::ARCH.try_into()?)?;
    seccompiler::apply_filter_all_threads(&BpfProgram::try_from(filter)?)
}

#[test]
fn a_confined_process_opens_no_file_and_no_connection() {
    use std::io::ErrorKind::PermissionDenied;
    use std::{env, fs, net, process, thread};

    // Confinement cannot be undone, so the test runs itself again in a process of its own.
    if let (Ok(file), Ok(address)) = (env::var("PROBED_FILE"), env::var("PROBED_ADDRESS")) {
        let probe = || [fs::File::open(&file).err(), net::TcpStream::connect(&address).err()];
        assert!(probe().iter().all(Option::is_none));
        confine().unwrap();
        assert_eq!(probe().map(|error| error.unwrap().kind()), [PermissionDenied; 2]);
        println!("both were refused");
        process::exit(0);
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    let listener = net::TcpListener::bind("127.0.0.1:0").unwrap();
    let output = process::Command::new(env::current_exe().unwrap())
        .args(["--exact", "--nocapture", thread::current().name().unwrap()])
        .env("PROBED_FILE", file.path())
        .env("PROBED_ADDRESS", listener.local_addr().unwrap().to_string())
        .output()
        .unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("both were refused"), "{output:?}");
}
