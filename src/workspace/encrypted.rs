//! Recognises the files that teams commit encrypted. A clone has them so until someone with the key opens them.

use std::error::Error;
use std::{fmt, io};

use memchr::memmem;

/// Each tool, by how its files start.
const HEADERS: [(&str, &str); 8] = [
    ("\0GITCRYPT\0", "git-crypt"),
    ("U2FsdGVk", "transcrypt or OpenSSL"),
    ("Salted__", "OpenSSL"),
    ("# STRONGBOX ENCRYPTED RESOURCE", "Strongbox"),
    ("$ANSIBLE_VAULT;", "Ansible Vault"),
    ("age-encryption.org/", "age"),
    ("-----BEGIN AGE ENCRYPTED FILE-----", "age"),
    ("-----BEGIN PGP MESSAGE-----", "PGP"),
];
/// SOPS makes JSON of a file in any format that it does not know, and puts this near the end.
const SOPS_CHECKSUM: &str = r#""mac": "ENC[AES256_GCM,"#;

#[derive(Debug)]
pub struct Encrypted {
    tool: &'static str,
}

impl Encrypted {
    pub fn recognise(bytes: &[u8]) -> Option<Self> {
        if bytes.starts_with(b"{") && memmem::rfind(bytes, SOPS_CHECKSUM.as_bytes()).is_some() {
            return Some(Self { tool: "SOPS" });
        }
        let (_, tool) = HEADERS.into_iter().find(|(header, _)| bytes.starts_with(header.as_bytes()))?;
        Some(Self { tool })
    }

    pub fn is_cause_of(error: &io::Error) -> bool {
        error.get_ref().is_some_and(|cause| cause.is::<Self>())
    }
}

impl fmt::Display for Encrypted {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "it is encrypted with {}", self.tool)
    }
}

impl Error for Encrypted {}
