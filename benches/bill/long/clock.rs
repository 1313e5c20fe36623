//! A player's pauses, and a clock that makes the proxy live through them at once.

use std::path::{Path, PathBuf};

use tempfile::TempDir;

/// One turn in so many is the first of a sitting.
const TURNS_PER_SITTING: usize = 25;
const BREAK_SECONDS: std::ops::Range<u64> = 2 * 3_600..24 * 3_600;
/// The standard deviation of a pause's logarithm. Two in three pauses then lie between half and twice the usual one.
const SPREAD: f64 = 0.7;

/// The time of day of any process that has its [`Clock::environment`], through libfaketime.
pub struct Clock {
    folder: TempDir,
    /// How far it is ahead of the real time.
    pub seconds: u64,
}

impl Clock {
    /// Returns a clock that shows the real time.
    pub fn new() -> Self {
        let mut clock = Self { folder: TempDir::new().unwrap(), seconds: 0 };
        clock.advance(0);
        clock
    }

    /// Returns the variables that put a process on this clock.
    pub fn environment(&self) -> [(&'static str, String); 4] {
        let library = format!("/usr/lib/{}-linux-gnu/faketime/libfaketimeMT.so.1", std::env::consts::ARCH);
        assert!(Path::new(&library).exists(), "{library} is missing: install Debian's package libfaketime");
        [
            ("LD_PRELOAD", library),
            ("FAKETIME_TIMESTAMP_FILE", self.file().display().to_string()),
            ("FAKETIME_NO_CACHE", "1".into()),
            ("FAKETIME_DONT_FAKE_MONOTONIC", "1".into()),
        ]
    }

    /// Moves the clock on.
    pub fn advance(&mut self, seconds: u64) {
        self.seconds += seconds;
        // The proxy must never find the file half written.
        let draft = self.folder.path().join("draft");
        std::fs::write(&draft, format!("+{}\n", self.seconds)).unwrap();
        std::fs::rename(draft, self.file()).unwrap();
    }

    fn file(&self) -> PathBuf {
        self.folder.path().join("offset")
    }
}

/// Returns the seconds before each turn: log-normal around the `usual` pause, and now and then a break of hours.
pub fn pauses(usual: u64, seed: u64, turns: usize) -> Vec<u64> {
    let mut random = fastrand::Rng::with_seed(seed);
    let pause = |_| {
        if random.usize(..TURNS_PER_SITTING) == 0 {
            return random.u64(BREAK_SECONDS);
        }
        // The sum of twelve uniform numbers, less six, is close to a standard normal one.
        let normal = std::iter::repeat_with(|| random.f64()).take(12).sum::<f64>() - 6.0;
        (usual as f64 * (SPREAD * normal).exp()) as u64
    };
    (0..turns).map(pause).collect()
}
