//! A finding, and the ways to build one up.

use std::fmt;

use super::view::View;
use crate::eval::{Instance, Resource};
use crate::rules::{Rule, is_generic, language};
use crate::schema::Provider;
use crate::syntax::{Name, Span, TextEdit};
use crate::value::{Confidence, Value};

/// Help that starts like this names a near miss.
pub(super) const DID_YOU_MEAN: &str = "did you mean";

/// From most to least severe.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    Error,
    Warning,
    Info,
    Hint,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic {
    /// The rule's.
    pub code: Name,
    pub severity: Severity,
    pub span: Span,
    pub message: String,
    pub help: Option<String>,
    pub related: Vec<(Span, String)>,
    pub fixes: Vec<Fix>,
    /// Tells apart findings of one rule at one place; otherwise only the first is kept.
    pub(in crate::rules) topic: Name,
    /// The literal that gave the faulty value.
    pub(in crate::rules) culprit: Option<Span>,
    /// Where the cause is written, if that is outside the configuration: in a table, a template or an environment.
    pub(in crate::rules) source: Option<Span>,
    /// For a finding that has moved to its source, the place in the configuration that fails.
    pub moved_from: Option<Span>,
    /// For a finding on a call, what makes it the same fault as in other calls of that module.
    pub shared_fault: Option<SharedFault>,
    /// Only the values of some environment bring it about.
    pub rests_on_environment: bool,
    /// The faulty value is sensitive.
    pub(in crate::rules) is_about_secret: bool,
    /// It is a near miss of a known name, or names what was removed. So no later release is likely to lift it.
    pub(in crate::rules) has_known_cause: bool,
    /// Findings of the generic packs in here are about the same fault.
    pub(in crate::rules) superseded: Vec<Span>,
    /// Where a rule that reads many module instances has found it, until the engine has placed it.
    pub(in crate::rules) module_instance: Option<usize>,
}

/// A place in a called module that fails, and a digest of how it does and of the argument that is blamed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct SharedFault(pub(super) Span, pub(super) u64);

impl SharedFault {
    /// With more calls than this, the module is quicker to mend than each of them.
    pub const MAX_REPORTED: usize = 3;
}

/// The code, the place, the topic and the source.
pub(super) type Identity = (Name, Span, Name, Option<Span>);

#[derive(Clone, Debug, PartialEq)]
pub struct Fix {
    pub title: String,
    pub edits: Vec<TextEdit>,
    /// The name of the declaration that the edits remove. What sets it in other folders has to go with it.
    pub removes: Option<Span>,
    /// Made in place of edits that would change more than what is at fault.
    pub(in crate::rules) fallback: Option<TextEdit>,
}

impl fmt::Display for Severity {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Info => "info",
            Severity::Hint => "hint",
        })
    }
}

impl Severity {
    pub fn named(name: &str) -> Option<Self> {
        [Self::Error, Self::Warning, Self::Info, Self::Hint].into_iter().find(|severity| severity.to_string() == name)
    }
}

impl Fix {
    pub fn new(title: impl Into<String>, edits: impl IntoIterator<Item = TextEdit>) -> Self {
        Self { title: title.into(), edits: edits.into_iter().collect(), removes: None, fallback: None }
    }
}

impl Diagnostic {
    /// Lines after the message's first are advice.
    pub fn new(rule: &'static Rule, span: Span, message: impl Into<String>) -> Self {
        Self::with_code(Name::new_static(rule.code), rule.severity, span, message)
    }

    pub(in crate::rules) fn with_code(code: Name, severity: Severity, span: Span, message: impl Into<String>) -> Self {
        let mut message = message.into();
        let help = message.find('\n').map(|line_end| message.split_off(line_end)[1..].to_owned());
        Self {
            code,
            severity,
            span,
            message,
            help,
            related: Vec::new(),
            fixes: Vec::new(),
            topic: Name::default(),
            culprit: None,
            source: None,
            moved_from: None,
            shared_fault: None,
            rests_on_environment: false,
            is_about_secret: false,
            has_known_cause: false,
            superseded: Vec::new(),
            module_instance: None,
        }
    }

    /// Takes a rule or its code.
    pub fn is_of(&self, rule: impl AsRef<str>) -> bool {
        self.code == rule.as_ref()
    }

    pub(in crate::rules) fn is_generic(&self) -> bool {
        is_generic(&self.code)
    }

    /// Whether it is a fault of a pack, and lies in one of its files.
    pub fn is_about_a_rule(&self) -> bool {
        self.is_of(&language::invalid_rule::RULE)
    }

    pub(in crate::rules) fn found_in(self, view: View) -> Self {
        Self { module_instance: Some(view.module_instance.id), ..self }
    }

    /// The message with its advice on the lines below.
    pub fn text(&self) -> String {
        let advice = self.help.iter().flat_map(|help| help.lines());
        advice.fold(self.message.clone(), |text, line| text + "\nhelp: " + line)
    }

    /// Adds a line of advice.
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(self.help.into_iter().chain([help.into()]).collect::<Vec<_>>().join("\n"));
        self
    }

    pub fn related(mut self, span: Span, message: impl Into<String>) -> Self {
        self.related.push((span, message.into()));
        self
    }

    /// Takes a fix or an optional one.
    pub fn fix(mut self, fix: impl Into<Option<Fix>>) -> Self {
        self.fixes.extend(fix.into().filter(|fix| !fix.edits.is_empty()));
        self
    }

    pub fn at_most(mut self, severity: Severity) -> Self {
        self.severity = self.severity.max(severity);
        self
    }

    pub(in crate::rules) fn topic(mut self, topic: impl Into<Name>) -> Self {
        self.topic = topic.into();
        self
    }

    /// "did you mean", with a fix that replaces the name at `span`.
    pub(in crate::rules) fn suggest(self, span: Span, name: Option<&str>) -> Self {
        let Some(name) = name else { return self };
        self.near_miss_of(name).fix(Fix::new(format!("Change to `{name}`"), [TextEdit::replace(span, name)]))
    }

    pub(in crate::rules) fn near_miss_of(self, meant: &str) -> Self {
        self.help(format!("{DID_YOU_MEAN} `{meant}`?")).with_known_cause()
    }

    pub(in crate::rules) fn with_known_cause(self) -> Self {
        Self { has_known_cause: true, ..self }
    }

    /// Makes it a warning that names what it assumes, if there is anything.
    pub(in crate::rules) fn assuming(mut self, assumption: Option<&str>) -> Self {
        let Some(assumption) = assumption else { return self };
        self.message = format!("{} (assuming {assumption})", self.message);
        self.at_most(Severity::Warning)
    }

    /// Names the faulty value, so that the finding can point to where it is written.
    pub(in crate::rules) fn about(mut self, value: &Value) -> Self {
        (self.culprit, self.is_about_secret) = (value.origin, value.marks.sensitive);
        match value.origin.filter(|&origin| !self.span.contains(origin)) {
            Some(origin) => self.related(origin, "the value is written here"),
            None => self,
        }
    }

    /// Names the instance, if the resource has several.
    pub fn in_instance(mut self, resource: &Resource, instance: &Instance) -> Self {
        if instance.key.is_some() {
            self.message = format!("{} (in `{}`)", self.message, resource.address_of(instance));
        }
        self
    }

    /// Replaces what the generic packs find within `span`.
    pub(in crate::rules) fn supersedes(mut self, span: Span) -> Self {
        self.superseded.push(span);
        self
    }

    /// For a finding that is only as good as a provider's schema: a warning if that is assumed,
    /// and nothing if it is of another version.
    pub(in crate::rules) fn resting_on<'p>(
        self,
        confidence: Confidence,
        providers: impl IntoIterator<Item = &'p Provider>,
    ) -> Option<Self> {
        match confidence {
            Confidence::Exact => Some(self),
            Confidence::Mismatched => None,
            Confidence::Assumed => {
                let name = |provider: &Provider| {
                    Some(format!(
                        "{} {}",
                        provider.schema.as_ref()?.address,
                        provider.schema.as_ref()?.version.as_ref()?
                    ))
                };
                let assumed: Vec<String> = providers.into_iter().filter_map(name).collect();
                let assumption = (!assumed.is_empty()).then(|| assumed.join(", "));
                Some(self.assuming(assumption.as_deref()).at_most(Severity::Warning))
            }
        }
    }

    /// As [`Self::resting_on`], for a refusal that a later minor release may lift, as by adding a name or a value.
    /// Under such a release, only a near miss of what the bundle has is reported.
    pub(in crate::rules) fn resting_on_release<'p>(
        self,
        confidence: Confidence,
        providers: impl IntoIterator<Item = &'p Provider> + Clone,
    ) -> Option<Self> {
        let is_ahead =
            confidence == Confidence::Assumed && providers.clone().into_iter().any(|it| it.is_ahead_of_bundle);
        self.resting_on(confidence, providers).filter(|finding| !is_ahead || finding.has_known_cause)
    }

    /// The place in the checked module that the finding is about, wherever it is shown.
    pub fn place_in_module(&self) -> Span {
        self.moved_from.unwrap_or(self.span)
    }

    /// What makes two findings the same one.
    pub(super) fn identity(&self) -> Identity {
        (self.code.clone(), self.span, self.topic.clone(), self.source)
    }
}

/// A value as a message shows it: short, and never a sensitive one.
pub(in crate::rules) fn shown(value: &Value) -> String {
    value.render(60)
}

/// "`a`, `b` and `c`", with `conjunction` before the last.
pub fn listed<T: fmt::Display>(names: impl IntoIterator<Item = T>, conjunction: &str) -> String {
    let mut names: Vec<String> = names.into_iter().map(|name| format!("`{name}`")).collect();
    match (names.pop(), names.is_empty()) {
        (Some(last), false) => format!("{} {conjunction} {last}", names.join(", ")),
        (last, _) => last.unwrap_or_default(),
    }
}
