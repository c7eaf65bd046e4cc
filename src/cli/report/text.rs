//! Findings for people, with source excerpts.

use annotate_snippets::{Annotation, AnnotationKind, Level, Renderer, Snippet};
use rayon::prelude::*;

use super::{Finding, ShownPlace};
use crate::cli::terminal::{harmless, one_line};
use crate::rules::Severity;

pub fn render(shown: &[&Finding]) -> String {
    shown.par_iter().map(|finding| render_finding(finding) + "\n\n").collect()
}

fn render_finding(Finding { diagnostic, place, related, .. }: &Finding) -> String {
    let level = match diagnostic.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Info => Level::INFO,
        Severity::Hint => Level::NOTE.with_name("hint"),
    };
    let advice = diagnostic.help.iter().flat_map(|help| help.lines()).map(|line| Level::HELP.message(harmless(line)));
    let group = (level.primary_title(harmless(&diagnostic.message)).id(diagnostic.code.as_str()))
        .element(snippet(place, AnnotationKind::Primary, None))
        .elements(related.iter().map(|(place, label)| snippet(place, AnnotationKind::Context, Some(label))))
        .elements(advice);
    Renderer::styled().render(&[group])
}

fn snippet<'a>(place: &ShownPlace, kind: AnnotationKind, label: Option<&String>) -> Snippet<'a, Annotation<'a>> {
    let [start, end] = [place.highlight.start, place.highlight.end].map(|end| harmless(&place.excerpt[..end]).len());
    Snippet::source(harmless(&place.excerpt))
        .path(one_line(&place.path))
        .line_start(place.start.line)
        .annotation(kind.span(start..end).label(label.map(|label| harmless(label))))
}
