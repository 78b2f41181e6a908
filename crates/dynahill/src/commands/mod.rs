//! One file for each command.

mod admin;
mod arena;
mod autopsy;
mod backup;
mod benchmark;
mod bout;
mod check;
mod completions;
mod evolve;
mod export;
mod hills;
mod import_files;
mod mail_ingest;
mod mars;
mod opponents;
mod optima;
mod pool_export;
mod pool_import;
mod quickscan;
mod run;
pub mod serve;
mod status;
mod style;
mod trace;
mod tune;
mod verify;
mod worker;

use std::process::ExitCode;

#[derive(clap::Subcommand)]
pub enum Command {
    Serve(serve::Args),
    Run(run::Args),
    Rerun(run::RerunArgs),
    Export(export::Args),
    Verify(verify::Args),
    Check(check::Args),
    Bout(bout::Args),
    Trace(trace::Args),
    Autopsy(autopsy::Args),
    Style(style::Args),
    Mars(mars::Args),
    Benchmark(benchmark::Args),
    Tune(tune::Args),
    Evolve(evolve::Args),
    Optima(optima::Args),
    Quickscan(quickscan::Args),
    #[command(subcommand)]
    Pool(Pool),
    #[command(subcommand)]
    Admin(admin::Command),
    #[command(subcommand)]
    Hills(hills::Command),
    #[command(subcommand)]
    Mail(Mail),
    Worker(worker::Args),
    Backup(backup::Args),
    Restore(backup::RestoreArgs),
    Completions(completions::Args),
}

/// Add to the pool, the house's stock of warriors, or write it out
#[derive(clap::Subcommand)]
pub enum Pool {
    Import(pool_import::Args),
    Export(pool_export::Args),
}

/// Take entries by mail
#[derive(clap::Subcommand)]
pub enum Mail {
    Ingest(mail_ingest::Args),
}

impl Command {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        match self {
            Self::Serve(args) => serve::run(args),
            Self::Run(args) => run::run(args),
            Self::Rerun(args) => run::rerun(args),
            Self::Export(args) => export::run(args),
            Self::Verify(args) => verify::run(args),
            Self::Check(args) => check::run(args),
            Self::Bout(args) => bout::run(args),
            Self::Trace(args) => trace::run(args),
            Self::Autopsy(args) => autopsy::run(args),
            Self::Style(args) => style::run(args),
            Self::Mars(args) => mars::run(args),
            Self::Pool(Pool::Import(args)) => pool_import::run(args),
            Self::Pool(Pool::Export(args)) => pool_export::run(args),
            Self::Benchmark(args) => benchmark::run(args),
            Self::Tune(args) => tune::run(args),
            Self::Evolve(args) => evolve::run(args),
            Self::Optima(args) => optima::run(args),
            Self::Quickscan(args) => quickscan::run(args),
            Self::Admin(command) => admin::run(command),
            Self::Hills(command) => hills::run(command),
            Self::Mail(Mail::Ingest(args)) => mail_ingest::run(args),
            Self::Worker(args) => worker::run(args),
            Self::Backup(args) => backup::back_up(args),
            Self::Restore(args) => backup::restore(args),
            Self::Completions(args) => completions::run(args),
        }
    }
}
