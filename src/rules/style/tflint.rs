//! Lets the comments that silence a rule of tflint silence ours too.

use super::*;
use crate::rules::language::unused_declaration;
use crate::rules::schema::undeclared_provider;
use crate::syntax::{Span, Tree};

/// The rules of tflint's own rule set, without `terraform_` before their names.
static COUNTERPARTS: [(&str, &[&Rule]); 20] = [
    ("comment_syntax", &[&comment_syntax::RULE]),
    ("deprecated_index", &[&legacy_index::RULE]),
    ("deprecated_interpolation", &[&legacy_interpolation::RULE]),
    ("deprecated_lookup", &[&legacy_lookup::RULE]),
    ("documented_outputs", &[&missing_description::RULE]),
    ("documented_variables", &[&missing_description::RULE]),
    ("empty_list_equality", &[&empty_list_comparison::RULE]),
    ("json_syntax", &[&json_array::RULE]),
    ("map_duplicate_keys", &[&duplicate_key::RULE]),
    ("module_pinned_source", &[&unpinned_module::RULE]),
    ("module_shallow_clone", &[&full_clone::RULE]),
    ("module_version", &[&unpinned_module::RULE]),
    ("naming_convention", &[&naming_convention::RULE]),
    ("required_providers", &[&unpinned_provider::RULE, &missing_provider_source::RULE, &undeclared_provider::RULE]),
    ("required_version", &[&missing_required_version::RULE]),
    ("standard_module_structure", &[&module_structure::RULE]),
    ("typed_variables", &[&missing_type::RULE]),
    ("unused_declarations", &[&unused_declaration::RULE, &unused_provider::RULE]),
    ("unused_required_providers", &[&unused_provider::RULE]),
    ("workspace_remote", &[&remote_workspace::RULE]),
];

/// The codes that a file's comments silence, each with the text that it covers.
pub(in crate::rules) fn ignores(tree: &Tree) -> Vec<(&'static str, Span)> {
    let mut found = Vec::new();
    for &comment in tree.comments() {
        let text = tree.slice(comment).trim_start_matches(['#', '/', '*', ' ', '\t']);
        let (names, covers) = match text.split_once(':') {
            Some(("tflint-ignore", names)) => (names, line_and_next(tree, comment)),
            Some(("tflint-ignore-file", names)) => (names, Span::new(tree.file, 0, tree.text.len() as u32)),
            _ => continue,
        };
        for name in names.split(['#', '/', '*']).next().unwrap_or_default().split(',').map(str::trim) {
            let is_named = |own: &str| name == "all" || name.strip_prefix("terraform_") == Some(own);
            let rules = COUNTERPARTS.iter().filter(|(own, _)| is_named(own)).flat_map(|(_, rules)| *rules);
            found.extend(rules.map(|rule| (rule.code, covers)));
        }
    }
    found
}

fn line_and_next(tree: &Tree, comment: Span) -> Span {
    let start = tree.text[..comment.start as usize].rfind('\n').map_or(0, |newline| newline + 1);
    let length: usize = tree.text[start..].split_inclusive('\n').take(2).map(str::len).sum();
    let lines = tree.text[start..start + length].trim_end();
    Span::new(tree.file, start as u32, (start + lines.len()) as u32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_page_has_a_row_for_each_rule() {
        let page = include_str!("../../../docs/tflint.md");
        for (name, rules) in &COUNTERPARTS {
            let links = Vec::from_iter(rules.iter().map(|rule| format!("[`{0}`](rules/{0}.md)", rule.code)));
            let preset = format!("{:?}", preset_of(rules[0])).to_lowercase();
            let row = format!("| `terraform_{name}` | {} | {preset} |", links.join(", "));
            assert!(page.contains(&row), "{row}");
        }
    }

    #[test]
    fn a_page_says_whether_its_rule_is_off() {
        for rule in RULES {
            assert_eq!(rule.summary().ends_with("Off by default."), Style::is_optional(rule.code), "{}", rule.code);
        }
    }
}
