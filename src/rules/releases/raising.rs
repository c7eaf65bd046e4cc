//! Rewrites a module's `required_version` so that it starts at a given release.

use crate::module::Module;
use crate::module::releases::{ObeyedBy, Range};
use crate::rules::Fix;
use crate::schema::Version;
use crate::schema::releases::{Tool, short};
use crate::syntax::{TextEdit, quote};

/// `None` if the module has no constraint on the tool, or starts at `first` already.
pub(super) fn fix(module: &Module, tool: Tool, first: &Version) -> Option<Fix> {
    let mut constraints = module.required_versions();
    let has_own = constraints.iter().any(|(_, obeyed_by, _)| *obeyed_by == ObeyedBy::Only(tool));
    // To raise a shared constraint for OpenTofu's sake would raise it for Terraform too.
    let counts_shared = tool == Tool::Terraform || !has_own;
    constraints.retain(|(_, obeyed_by, _)| {
        *obeyed_by == ObeyedBy::Only(tool) || *obeyed_by == ObeyedBy::Shared && counts_shared
    });
    if constraints.iter().any(|(required, ..)| required.range.oldest >= *first) {
        return None;
    }
    let changed = constraints.iter().enumerate().filter(|(index, it)| *index == 0 || it.0.range.newest < *first);
    let edits = changed.map(|(_, (required, _, argument))| {
        TextEdit::replace(argument.value.span, quote(&raised(&required.written, first)))
    });
    let edits = Vec::from_iter(edits);
    let title = format!("Change `{}` to {}", constraints.first()?.0.argument, edits.first()?.text);
    Some(Fix::new(title, edits))
}

/// Keeps the form of a `~>`, and the conditions that do not stand in the way.
fn raised(written: &str, first: &Version) -> String {
    let (mut floor, mut kept) = (format!(">= {}", short(first)), Vec::new());
    for condition in written.split(',').map(str::trim) {
        if condition.starts_with("~>") {
            let names_patch = condition.matches('.').count() == 2;
            floor = format!("~> {}", if names_patch { first.to_string() } else { short(first) });
        } else if condition.starts_with(['<', '!'])
            && Range::of_constraints(condition).is_some_and(|range| range.newest >= *first)
        {
            kept.push(condition);
        }
    }
    kept.into_iter().fold(floor, |all, condition| format!("{all}, {condition}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_the_form_and_the_upper_bounds() {
        let written = [">= 1.0", "~> 1.0", "~> 1.5.0", "1.5.7", ">=1.0,<2.0,!=1.8.1", ">= 1.0, < 1.6"];
        let expected = [">= 1.7", "~> 1.7", "~> 1.7.0", ">= 1.7", ">= 1.7, <2.0, !=1.8.1", ">= 1.7"];
        assert_eq!(written.map(|written| raised(written, &Version::new(1, 7, 0))), expected);
    }
}
