//! The command line.

mod check;
mod files;
mod import;
mod serve;
mod signals;
mod upkeep;
mod welcome;

use std::error::Error;
use std::io::{IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use serde::Serialize;
use tracing_subscriber::EnvFilter;
use tracing_subscriber::filter::LevelFilter;
use tracing_subscriber::fmt::format::FmtSpan;

use crate::config::{Config, LogFormat};
use crate::{admin, sandbox, stage, store};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Macros and patterns are walked recursively, to a bounded depth.
const THREAD_STACK_BYTES: usize = 4 << 20;

/// Play character cards from any OpenAI-compatible chat client.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    /// The settings file. Without one, OPENAI_BASE_URL, OPENAI_API_KEY and OPENAI_MODEL choose the model.
    #[arg(long, short, global = true, value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Add a SillyTavern backup or data folder, or cards, books, presets and other files, to the library.
    Import {
        #[arg(required = true, value_name = "FILE|FOLDER")]
        paths: Vec<PathBuf>,
        /// Whose folder to take from a SillyTavern that has several users [default: default-user]
        #[arg(long, value_name = "HANDLE")]
        user: Option<String>,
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
    Worker,
}

/// Runs the program with this process's arguments.
pub fn main() -> ExitCode {
    run(Arguments::parse()).map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn run(Arguments { config: path, command }: Arguments) -> Result<()> {
    match command {
        Some(Command::Worker) => return sandbox::serve(),
        Some(Command::Openapi { stage: true }) => return print_json(&stage::document()),
        Some(Command::Openapi { stage: false }) => return print_json(&admin::document()),
        _ => {}
    }
    let config = Config::load(path.as_deref())?;
    start_logging(config.log_format);
    let runtime =
        tokio::runtime::Builder::new_multi_thread().enable_all().thread_stack_size(THREAD_STACK_BYTES).build()?;
    match command {
        Some(Command::Import { paths, user }) => runtime.block_on(import::run(&config, &paths, user.as_deref())),
        Some(Command::Check { paths }) => check::run(&paths),
        Some(Command::CopyToPostgres) => {
            let url =
                config.database_url.as_ref().ok_or("set `database_url` in the config, and pass that with --config")?;
            let report = |table: &str, rows| files::print_line(&format!("{table}: {rows}"));
            runtime.block_on(store::copy_from_sqlite(&config.data_dir, url, report))?;
            files::print_line("All of it was copied, and reads back the same.");
            Ok(())
        }
        Some(Command::Backup { .. }) if config.database_url.is_some() => {
            Err("this data is in PostgreSQL; back it up with pg_dump".into())
        }
        Some(Command::Backup { target }) if target.exists() => {
            Err(format!("{} already exists; name a new file", target.display()).into())
        }
        Some(Command::Backup { target }) => Ok(store::back_up(&config.data_dir, &target)?),
        _ => runtime.block_on(serve::run(config, path.as_deref())),
    }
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
        LogFormat::Text => logger.with_ansi(std::io::stderr().is_terminal()).init(),
        LogFormat::Json => logger.json().flatten_event(true).init(),
    }
}
