//! Finds a file's calls and variables without parsing it, which is many times faster.

use std::collections::BTreeSet;
use std::path::Path;

use regex::{Regex, regex};

use crate::module::releases::RequiredVersion;
use crate::module::{Contents, FileKind, ListedFile, SourceFile, path_words};
use crate::syntax::{Block, FileId, Name, Tree};

/// A remote source may lead to a folder too, and has at least two slashes or a `git@`.
fn source() -> &'static Regex {
    regex!(r#"source"?[ \t\r\n]*[=:][ \t\r\n]*"((?:\.|git@|[^"\n$/]+/[^"\n/]*/)[^"\n]*)""#)
}

/// A `source` that is no plain string, as an argument of a top-level `module` block. The block's end is guessed.
fn computed_source() -> &'static Regex {
    regex!(
        r#"module[ \t][^\n{]*\{(?:[^\n]*\n(?:[^}\n][^\n]*\n|\n)*?)?[ \t]*source[ \t]*=[ \t]*(?:[^" \t]|"[^"\n]*[$\\])"#
    )
}

fn variable() -> &'static Regex {
    regex!(r#"(?m)^[ \t\u{feff}]*variable[ \t]+"?([^" \t\r\n{]+)"?[ \t]*\{"#)
}

fn backend() -> &'static Regex {
    regex!(r#"(?m)^[ \t]+(?:backend[ \t]+"?\w+"?|cloud)[ \t]*\{[^{}]*(?:\{[^{}]*\}[^{}]*)*\}"#)
}

/// Returns `false` if the file has to be parsed to tell what it holds.
pub(super) fn add_file(contents: &mut Contents, path: &Path, kind: FileKind, text: &str) -> bool {
    let first_group = |found: regex::Captures| found[1].into();
    let has_calls = text.contains("module");
    let sources = has_calls.then(|| source().captures_iter(text).map(first_group)).into_iter().flatten();
    if kind == FileKind::Components {
        contents.called.extend(source().captures_iter(text).map(first_group));
    } else if kind == FileKind::Test {
        contents.picked.extend(sources);
    } else if kind.is_configuration() {
        contents.called.extend(sources);
        if text.contains("variable") {
            contents.variables.extend(variable().captures_iter(text).map(first_group));
        }
        contents.path_words.extend(path_words(text));
        contents.required_versions.extend(required_versions(path, text));
        contents.reads_remote_state |= text.contains("terraform_remote_state");
        if contents.backend.is_none()
            && text.contains("terraform")
            && (text.contains("backend") || text.contains("cloud"))
        {
            let written = backend().find(text).map(|found| Tree::parse(FileId::default(), found.as_str()));
            contents.backend = written.and_then(|tree| Some(Block::clone(tree.body.blocks().next()?)));
        }
        let is_json = path.extension().is_some_and(|ending| ending == "json");
        return !(is_json || has_calls && computed_source().is_match(text));
    }
    true
}

/// These are usually at the top, so only the text up to the end of their block is parsed.
fn required_versions(path: &Path, text: &str) -> Vec<RequiredVersion> {
    let words = ["required_version", "compatible_with"];
    let last = words.into_iter().filter_map(|word| memchr::memmem::find_iter(text.as_bytes(), word).last()).max();
    let Some(last) = last else { return Vec::new() };
    let end = text[last..].find("\n}").map_or(text.len(), |length| last + length + 2);
    RequiredVersion::all_in(&path.into(), &Tree::parse(FileId::default(), &text[..end]).body).collect()
}

/// The names that a value file sets.
pub(super) fn keys_of(path: &Path, text: &str) -> BTreeSet<Name> {
    ListedFile::of(&SourceFile::parse(FileId::default(), path.into(), FileKind::Values, text)).keys
}

#[cfg(test)]
mod tests {
    use super::*;

    fn skimmed(text: &str) -> Option<Contents> {
        let mut contents = Contents::default();
        add_file(&mut contents, Path::new("main.tf"), FileKind::Configuration, text).then_some(contents)
    }

    #[test]
    fn finds_sources_and_variables() {
        let text = r#"
module "a" { source   = "./a" }
module "b" {
  source = "acme/b/aws"
}
resource "aws_s3_object" "c" {
  source = "${path.module}/c"
}
variable "quoted" {}
variable bare {}
# variable "commented" {}
"#;
        let contents = skimmed(text).unwrap();
        assert_eq!(Vec::from_iter(contents.called), ["./a", "acme/b/aws"]);
        assert_eq!(contents.variables, ["quoted".into(), "bare".into()].into_iter().collect());
    }

    #[test]
    fn leaves_a_computed_source_to_the_parser() {
        for call in [
            "module \"a\" { source = local.a }",
            "module \"a\" {\r\n  x = {\r\n  }\r\n\r\n  source = var.a\r\n}",
            "module a {\nsource = \"./${local.a}\"\n}",
            "module \"a\" {\n  source = \".\\\\a\"\n}",
        ] {
            assert!(skimmed(call).is_none(), "{call}");
        }
    }
}
