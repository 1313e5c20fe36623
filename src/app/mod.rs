//! The command line.

#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod allocator;
mod check;
#[cfg(windows)]
mod console_window;
mod data;
mod export;
mod files;
mod import;
mod ports;
mod routes;
mod serve;
mod signals;
mod upkeep;
mod watch;
mod welcome;

use std::error::Error;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use serde::Serialize;
use tracing_subscriber::EnvFilter;
use tracing_subscriber::filter::LevelFilter;
use tracing_subscriber::fmt::format::FmtSpan;

use crate::config::{Address, Config, Flags, LogFormat};
use crate::{admin, sandbox, stage, store};
use data::{Data, IfMissing};
use files::print_line;
use import::Existing;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Macros and patterns are walked recursively, to a bounded depth.
const THREAD_STACK_BYTES: usize = 4 << 20;
/// The exit status for arguments that make no sense.
const USAGE_STATUS: u8 = 2;

/// Play character cards from any OpenAI-compatible chat client.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    /// The settings file. Without one, OPENAI_BASE_URL, OPENAI_API_KEY and OPENAI_MODEL choose the model.
    #[arg(long, short, global = true, value_name = "FILE")]
    config: Option<PathBuf>,
    /// The data folder, whatever the settings say [default: data]
    #[arg(long, global = true, value_name = "FOLDER")]
    data_dir: Option<PathBuf>,
    /// Where to serve, whatever the settings say. The stage takes the next port [default: 127.0.0.1:8787]
    #[arg(long, value_name = "ADDRESS|PORT")]
    listen: Option<Address>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Add a SillyTavern backup or data folder, an export, or cards, books, presets and other files, to the library.
    Import {
        #[arg(required = true, value_name = "FILE|FOLDER|URL")]
        paths: Vec<PathBuf>,
        /// Make each file a revision of the item of its kind and name.
        #[arg(long)]
        replace: bool,
        /// Replace again on each save, and reload the open stories that play the file.
        #[arg(long, conflicts_with = "user")]
        watch: bool,
        /// Whose folder to take from a SillyTavern that has several users [default: default-user]
        #[arg(long, value_name = "HANDLE")]
        user: Option<String>,
    },
    /// Write the library, the profiles and every story as one ZIP file that SillyTavern reads too, without keys.
    Export {
        #[arg(value_name = "NEW_FILE")]
        target: PathBuf,
        /// Write only this player's things.
        #[arg(long, value_name = "NAME")]
        player: Option<String>,
    },
    /// List the likely mistakes in cards, books, presets and regex packs. Nothing is stored.
    Check {
        #[arg(required = true, value_name = "FILE|FOLDER")]
        paths: Vec<PathBuf>,
    },
    /// Write a copy of the database. The proxy may keep running.
    Backup {
        #[arg(value_name = "NEW_FILE")]
        target: PathBuf,
    },
    /// Copy the SQLite data in `data_dir` into the empty PostgreSQL database at `database_url`, and check the copy.
    CopyToPostgres,
    /// Print the OpenAPI document of the admin API.
    Openapi {
        /// Print that of the routes which only the stage's own pages call.
        #[arg(long, hide = true)]
        stage: bool,
    },
    #[command(name = sandbox::WORKER_COMMAND, hide = true)]
    Worker {
        /// Its local time, in seconds east of UTC.
        #[arg(allow_negative_numbers = true)]
        utc_offset: i32,
    },
}

/// Runs the program with this process's arguments.
pub fn main() -> ExitCode {
    let status = match Arguments::try_parse() {
        Ok(arguments) => match run(arguments) {
            Ok(()) => return ExitCode::SUCCESS,
            Err(error) => {
                eprintln!("error: {error}");
                ExitCode::FAILURE
            }
        },
        Err(usage) if usage.use_stderr() => {
            _ = usage.print();
            ExitCode::from(USAGE_STATUS)
        }
        Err(help) => help.exit(),
    };
    #[cfg(windows)]
    console_window::hold_open();
    status
}

fn run(Arguments { config: path, data_dir, listen, command }: Arguments) -> Result<()> {
    match command {
        Some(Command::Worker { utc_offset }) => return sandbox::serve(utc_offset),
        Some(Command::Openapi { stage: true }) => return print_json(&stage::document()),
        Some(Command::Openapi { stage: false }) => return print_json(&admin::document()),
        _ => {}
    }
    let flags = Flags { listen, data_dir };
    let config = Config::load(path.as_deref(), &flags)?;
    // Otherwise the folder depends on where the command is typed, and a new one is likelier a slip than a wish.
    let if_missing = if path.is_some() || flags.data_dir.is_some() { IfMissing::Make } else { IfMissing::Refuse };
    start_logging(config.log_format);
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    allocator::limit_arenas();
    let runtime =
        tokio::runtime::Builder::new_multi_thread().enable_all().thread_stack_size(THREAD_STACK_BYTES).build()?;
    match command {
        Some(Command::Import { paths, replace, watch, user }) => {
            data::announce(&config, if_missing)?;
            let data = runtime.block_on(Data::open(&config))?;
            if watch {
                return runtime.block_on(watch::run(&data, &paths));
            }
            let existing = if replace { Existing::Replace } else { Existing::Keep };
            runtime.block_on(import::run(&data, &paths, user.as_deref(), existing))
        }
        Some(Command::Export { target, .. } | Command::Backup { target }) if target.exists() => {
            Err(format!("{} already exists; name a new file", target.display()).into())
        }
        Some(Command::Export { target, player }) => {
            data::announce(&config, IfMissing::Refuse)?;
            let data = runtime.block_on(Data::open(&config))?;
            runtime.block_on(export::run(data, &target, player.as_deref()))
        }
        Some(Command::Check { paths }) => check::run(&paths),
        Some(Command::CopyToPostgres) => runtime.block_on(copy_to_postgres(&config)),
        Some(Command::Backup { .. }) if config.database_url.is_some() => {
            Err("this data is in PostgreSQL; back it up with pg_dump".into())
        }
        Some(Command::Backup { target }) => {
            data::announce(&config, IfMissing::Refuse)?;
            Ok(store::back_up(&config.data_dir, &target)?)
        }
        _ => runtime.block_on(serve::run(config, path.as_deref(), flags)),
    }
}

async fn copy_to_postgres(config: &Config) -> Result<()> {
    let url = config.database_url.as_ref().ok_or("set `database_url` in the config, and pass that with --config")?;
    print_line(&format!("Data: {}", std::path::absolute(&config.data_dir)?.display()));
    let report = |table: &str, rows| print_line(&format!("{table}: {rows}"));
    store::copy_from_sqlite(&config.data_dir, url, report).await?;
    print_line("All of it was copied, and reads back the same.");
    Ok(())
}

fn print_json(document: &impl Serialize) -> Result<()> {
    Ok(writeln!(std::io::stdout(), "{}", serde_json::to_string_pretty(document)?)?)
}

fn start_logging(format: LogFormat) {
    // Other crates' debug output could hold chat text, so only our own level can be raised.
    let level = std::env::var("AGENTRP_LOG").unwrap_or_else(|_| "info".into());
    let filter = EnvFilter::new(format!("agentrp_proxy={level}"));
    let times_spans = filter.max_level_hint() >= Some(LevelFilter::DEBUG);
    let logger = tracing_subscriber::fmt()
        .with_env_filter(filter)
        .with_span_events(if times_spans { FmtSpan::CLOSE } else { FmtSpan::NONE })
        .with_target(false)
        // It would report a closed standard error there, and panic.
        .log_internal_errors(false)
        .with_writer(std::io::stderr);
    match format {
        LogFormat::Text => logger.with_ansi(console::colors_enabled_stderr()).init(),
        LogFormat::Json => logger.json().flatten_event(true).init(),
    }
}
