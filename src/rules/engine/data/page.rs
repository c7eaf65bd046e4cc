//! The page that `explain` shows for a rule, made from its own text.

use super::DataRule;
use super::examples::Examples;
use super::reading::texts_in;
use crate::rules::Description;
use crate::syntax::{ExprKind, on_one_line};

impl DataRule {
    pub fn describe(&self) -> Description {
        let summary = self.summary();
        let mut page = format!("# {}\n\n{summary}\n", self.code);
        let mut add_section = |heading: &str, text: &str| {
            if !text.trim().is_empty() {
                page += &format!("\n## {heading}\n\n{}\n", text.trim());
            }
        };
        add_section("Why", &self.wording("why").unwrap_or_default());
        let examples = Examples::of(self).unwrap_or_default();
        for (heading, texts) in [("Bad", &examples.bad), ("Good", &examples.good)] {
            add_section(heading, &texts.first().map(|example| fenced(&example.text)).unwrap_or_default());
        }
        // With no example, the condition is the best account of what is reported.
        if examples.bad.is_empty() {
            add_section("Rule", &fenced(self.file.tree.slice(self.syntax.span)));
        }
        let evidence = self.argument("evidence").and_then(texts_in).unwrap_or_default();
        let items: Vec<String> = evidence.iter().map(|(text, _)| format!("- {}", on_one_line(text))).collect();
        add_section("Evidence", &items.join("\n"));
        Description { code: self.code.clone(), severity: self.severity, summary, page }
    }

    pub(super) fn summary(&self) -> String {
        on_one_line(&self.wording("summary").or_else(|| self.wording("message")).unwrap_or_default())
    }

    /// An argument's text, with any `${...}` left as it is written.
    fn wording(&self, name: &str) -> Option<String> {
        let expr = self.argument(name)?;
        Some(match &expr.kind {
            ExprKind::String(text) => text.to_string(),
            _ => self.file.tree.slice(expr.span).trim_matches('"').to_owned(),
        })
    }
}

/// The fence is longer than any run of backticks in the code, which would otherwise end it.
fn fenced(code: &str) -> String {
    let longest_run = code.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}hcl\n{}\n{fence}", code.trim_end())
}
