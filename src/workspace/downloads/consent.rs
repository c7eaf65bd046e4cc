//! Whether the server may go online, and where to. Both live with the user, so nothing in a workspace can set them.

use std::sync::Arc;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::online::{DEFAULT_SERVICE, check_service_url};
use crate::workspace::Workspace;
use crate::workspace::user_files::UserFile;

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Consent {
    /// `None` until the user has been asked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub allowed: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub service: Option<String>,
}

impl UserFile for Consent {
    const NAME: &str = "online.json";
    const NOUN: &str = "the choice about downloads";

    fn checked(self) -> Result<Self> {
        Ok(Self { service: self.service.as_deref().map(check_service_url).transpose()?, ..self })
    }
}

impl Consent {
    pub fn is_given(&self) -> bool {
        self.allowed == Some(true)
    }

    pub fn service_url(&self) -> &str {
        self.service.as_deref().unwrap_or(DEFAULT_SERVICE)
    }

    pub fn explain(&self) -> String {
        let may = if self.is_given() { "may" } else { "may not" };
        format!("The editor {may} download manuals and the inputs of registry modules from {}", self.service_url())
    }
}

impl Workspace {
    /// A file that cannot be read counts as a refusal.
    pub fn consent(&self) -> Arc<Consent> {
        let refusal = || Consent { allowed: Some(false), service: None };
        let Ok(path) = Consent::path() else { return Arc::new(refusal()) };
        self.downloads.consents.get(&path, || {
            self.watch_file(&path);
            let read = Consent::read().inspect_err(|error| self.notifier.problem(format!("{error:#}")));
            Arc::new(read.unwrap_or_else(|_| refusal()))
        })
    }

    /// Records the user's answer to the question whether the server may go online.
    pub fn decide_consent(&self, is_allowed: bool) -> Result<()> {
        Consent::update(|consent| consent.allowed = Some(is_allowed))?;
        self.changed_on_disk(&Consent::path()?);
        Ok(())
    }
}
