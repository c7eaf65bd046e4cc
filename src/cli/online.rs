//! `tf-analyzer online`: shows or changes whether the editor may download, and from where.

use std::process::ExitCode;

use anyhow::Result;

use super::terminal;
use crate::online::check_service_url;
use crate::workspace::{Consent, UserFile};

#[derive(clap::Args)]
pub struct Arguments {
    /// Let the language server download
    #[arg(long, conflicts_with = "revoke")]
    allow: bool,
    /// Stop its downloads; what it has already stays in use
    #[arg(long)]
    revoke: bool,
    /// Use this server with OpenTofu's registry API, also for `fetch`
    #[arg(long, value_name = "URL")]
    service: Option<String>,
}

pub fn run(Arguments { allow, revoke, service }: &Arguments) -> Result<ExitCode> {
    let allowed = (*allow || *revoke).then_some(*allow);
    let service = service.as_deref().map(check_service_url).transpose()?;
    if allowed.is_some() || service.is_some() {
        Consent::update(|consent| {
            consent.allowed = allowed.or(consent.allowed);
            consent.service = service.or(consent.service.take());
        })?;
    }
    terminal::print(&(terminal::one_line(&Consent::read()?.explain()) + "\n"))?;
    Ok(ExitCode::SUCCESS)
}
