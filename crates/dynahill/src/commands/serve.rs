//! `dynahill serve`: the whole hill in one process.

use std::{
    io::{self, Write},
    process::ExitCode,
};

use anyhow::{Context, Result};
use mail::Mailer;
use store::IfMissing;
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;
use tournament::at_start;

use crate::{
    allocator, runtime,
    settings::{Flags, Settings, local_url},
};

/// Serve the site, take mail, and fight a run on every tick of the timer (the default command)
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    flags: Flags,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let settings = args.flags.load()?;
    allocator::return_large_blocks();
    settings.logging.start();
    runtime::block_on(runtime::until_signal(async |stop| serve(&settings, stop).await))?;
    Ok(ExitCode::SUCCESS)
}

async fn serve(settings: &Settings, stop: CancellationToken) -> Result<()> {
    // A port in use should fail before a hill is made.
    let listener = runtime::listen(settings.listen).with_context(|| {
        format!("cannot listen on {} (the setting `listen` moves the site)", settings.listen)
    })?;
    let listening = listener.local_addr()?;
    let mail_settings = settings.mail.for_server(settings.public_url(listening))?;
    let mail_listener = settings.mail.bind()?;
    let tournament = runtime::open(settings, IfMissing::Create).await?;
    at_start(|| tournament.claim_version()).await?;
    at_start(|| tournament.stock_pool()).await?;
    at_start(|| tournament.open_starters(settings.starter_hill, settings.is_demo)).await?;
    let password = at_start(|| tournament.first_admin_password()).await?;

    tracing::info!(hill = %settings.location, %listening, "serving");
    let mut announcement = format!("DynaHill is at {}/\n", local_url(listening));
    announcement += &settings
        .mail
        .announcement(mail_listener.as_ref().map(TcpListener::local_addr).transpose()?);
    if let Some(password) = password {
        announcement += &format!("The password for /admin, shown only this once: {password}\n");
    }
    // A server goes on when nobody reads its output.
    let _ = io::stdout().write_all(announcement.as_bytes());

    let site = web::serve(listener, tournament.clone(), settings.web(listening), stop.clone());
    let mailer = Mailer::new(tournament.clone(), mail_settings);
    let mail = mailer.serve(mail_listener, stop.clone());
    let styles = tournament.keep_styles(stop.clone());
    // If this fails, the first page that needs the index makes it.
    let index = async { drop(stop.run_until_cancelled(tournament.index_warriors()).await) };
    tokio::join!(site, mail, styles, index, tournament.conduct(stop.clone()));
    Ok(())
}
