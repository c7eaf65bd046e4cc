//! Which units a stack copies to another folder before they run.

use std::path::{Path, PathBuf};

use crate::module::SourceFile;

pub const STACK_FILE: &str = "terragrunt.stack.hcl";

/// The last steps of each folder from which a stack copies a unit. What comes before them is often computed.
pub fn copied_by(stack: &SourceFile) -> impl Iterator<Item = PathBuf> {
    let sources = stack.body().blocks_of("unit").filter_map(|unit| unit.body.attribute("source"));
    sources.filter_map(|source| written_end(stack.tree.slice(source.value.span)))
}

/// The folder names after the last part of a source that is computed or remote.
fn written_end(source: &str) -> Option<PathBuf> {
    let address = source.strip_suffix('"')?.split("?ref").next()?;
    let end = address.rsplit(['}', '"']).next()?.rsplit("//").next()?;
    let names = Vec::from_iter(end.split('/').filter(|name| !matches!(*name, "" | "." | "..")));
    (!names.is_empty()).then(|| names.into_iter().map(Path::new).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_source_ends_in_the_units_folder() {
        for source in
            [r#""../units/app""#, r#""${get_repo_root()}/units/app""#, r#""git::ssh://a/b//units/app?ref=${v}""#]
        {
            assert_eq!(written_end(source), Some("units/app".into()), "{source}");
        }
        assert_eq!([written_end("local.app"), written_end(r#""${local.app}""#)], [None, None]);
    }
}
