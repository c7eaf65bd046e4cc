//! The names by which a CI service knows a finding again in a later run.

use rustc_hash::FxHashMap;
use sha2::{Digest, Sha256};

use super::{Finding, Folders};

/// Gives each finding a distinct name. Like a baseline's entry, it depends on no line, message or secret.
pub fn fingerprints(findings: &[&Finding], folders: &Folders) -> Vec<String> {
    let mut counts: FxHashMap<String, usize> = FxHashMap::default();
    let fingerprint = |Finding { diagnostic, landmark, .. }: &Finding| {
        let parts =
            [&folders.in_repository(&landmark.path), diagnostic.code.as_str(), &landmark.address, &landmark.letters()];
        let digest = hex::encode(&Sha256::digest(parts.join("\0"))[..16]);
        let count = counts.entry(digest.clone()).or_default();
        *count += 1;
        format!("{digest}:{count}")
    };
    findings.iter().copied().map(fingerprint).collect()
}
