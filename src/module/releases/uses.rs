//! Finds what a file uses that some release lacks.

use crate::module::{FileKind, Reference, Site, SourceFile, Symbol, Target, for_each_site, non_constant_parts};
use crate::schema::Usage;
use crate::schema::releases::{self, Additions, Feature, Since};
use crate::syntax::{Block, Body, Call, Expr, ExprKind, Ident, Item, Name, Span};

#[derive(Debug)]
pub struct FeatureUse {
    pub span: Span,
    /// How a message names it.
    pub subject: Name,
    pub since: &'static Since,
    /// It is a call in a branch or a pass that may never be taken.
    pub is_skippable: bool,
}

impl FeatureUse {
    pub fn new(span: Span, subject: impl Into<Name>, since: &'static Since) -> Self {
        Self { span, subject: subject.into(), since, is_skippable: false }
    }
}

impl FileKind {
    /// What releases have added to the blocks and arguments of such a file.
    pub fn additions(self) -> Option<&'static Additions> {
        match self {
            FileKind::Configuration | FileKind::Override => Some(releases::of_configuration()),
            FileKind::Test => Some(releases::of_test()),
            _ => None,
        }
    }
}

/// In source order.
pub fn collect(file: &SourceFile) -> Vec<FeatureUse> {
    let Some(additions) = file.kind.additions() else { return Vec::new() };
    let mut collector = Collector { file, found: Vec::new() };
    collector.items(None, file.body(), additions);
    for_each_site(file.body(), file.kind.schema(), &mut |site| collector.site(&site));
    file.references().iter().for_each(|reference| collector.reference(reference));
    collector.found.sort_by_key(|found| found.span);
    collector.found
}

struct Collector<'a> {
    file: &'a SourceFile,
    found: Vec<FeatureUse>,
}

impl Collector<'_> {
    fn add(&mut self, span: Span, subject: impl Into<Name>, feature: Feature) {
        self.found.push(FeatureUse::new(span, subject, feature.since()));
    }

    /// `owner` is the block that `body` belongs to.
    fn items(&mut self, owner: Option<&Block>, body: &Body, additions: &'static Additions) {
        for item in &body.items {
            let Ident { name, span } = item.name();
            let Some(entry) = additions.named(name) else { continue };
            if let Some(since) = &entry.since {
                let place = owner.map(|owner| format!(" in `{}`", owner.kind.name)).unwrap_or_default();
                self.found.push(FeatureUse::new(*span, format!("`{name}`{place}"), since));
            }
            let Item::Block(block) = item else { continue };
            if let Some(label) = block.labels.first()
                && let Some(since) = entry.labelled(&label.name).and_then(|labelled| labelled.since.as_ref())
            {
                self.found.push(FeatureUse::new(label.name_span, format!("`{}`", label.name), since));
            }
            additions.of_block(block).for_each(|inner| self.items(Some(block), &block.body, inner));
        }
    }

    fn site(&mut self, site: &Site) {
        match site.usage {
            Usage::Value => self.calls(&site.attribute.value),
            Usage::Type => self.optional_attributes(&site.attribute.value),
            _ => {}
        }
        if self.file.kind.is_configuration() {
            self.language_argument(site);
        }
    }

    fn calls(&mut self, value: &Expr) {
        value.walk_calls(&mut |Call { name, .. }, is_skippable| {
            if let Some(since) = releases::of_function(&name.name) {
                let used = FeatureUse::new(name.span, format!("`{}`", name.name), since);
                self.found.push(FeatureUse { is_skippable, ..used });
            }
        });
        // An older parser refuses a namespace even in a call that is guarded or never made.
        value.walk(&mut |expr, _| {
            if let ExprKind::Call(call) = &expr.kind
                && call.name.name.contains("::")
            {
                self.add(call.name.span, format!("`{}`", call.name.name), Feature::NamespacedFunction);
            }
            true
        });
    }

    fn optional_attributes(&mut self, ty: &Expr) {
        ty.walk(&mut |expr, _| {
            if let ExprKind::Call(call) = &expr.kind
                && call.name.name == "optional"
            {
                self.add(call.name.span, "`optional`", Feature::OptionalAttribute);
            }
            true
        });
    }

    /// Finds the arguments that take more than they used to.
    fn language_argument(&mut self, site: &Site) {
        let kind = |depth: usize| site.blocks.get(depth).map_or("", |block| block.kind.name.as_str());
        let (name, value) = (site.attribute.name.name.as_str(), &site.attribute.value);
        let computed = match (kind(0), kind(1), name) {
            ("module", "", "source" | "version") => Feature::ComputedSource,
            ("import", "", "id") => Feature::ComputedImportId,
            ("resource", "lifecycle", "prevent_destroy") => Feature::ComputedPreventDestroy,
            ("terraform", "backend" | "cloud", _) if !self.file.is_json() => Feature::ComputedBackend,
            ("variable", "validation", _) => return self.validation(site),
            ("terraform", "required_providers", _) => return self.configuration_aliases(value),
            ("resource", "lifecycle", "events") => return self.destroy_events(value),
            _ => return,
        };
        if let Some(part) = non_constant_parts(value).first() {
            self.add(part.span, format!("a `{name}` that is not a constant"), computed);
        }
    }

    fn validation(&mut self, site: &Site) {
        let (own, value) = (site.blocks[0].label(0), &site.attribute.value);
        let is_other = |reference: &&Reference| match &reference.target {
            Target::Symbol(Symbol::Variable(name)) => Some(name) != own,
            Target::Symbol(_) | Target::Context(_) => true,
            _ => false,
        };
        if let Some(other) = self.file.references_in(value.span).iter().find(is_other) {
            self.add(other.span, "a validation that reads more than its variable", Feature::ValidationOfOthers);
        } else if site.attribute.name.name == "error_message" && !non_constant_parts(value).is_empty() {
            self.add(value.span, "an `error_message` that is not a constant", Feature::ComputedErrorMessage);
        }
    }

    fn configuration_aliases(&mut self, requirement: &Expr) {
        let ExprKind::Object(items) = &requirement.kind else { return };
        if let Some(item) = items.iter().find(|it| it.key.as_str().is_some_and(|key| key == "configuration_aliases")) {
            self.add(item.key.span, "`configuration_aliases`", Feature::ConfigurationAliases);
        }
    }

    fn destroy_events(&mut self, events: &Expr) {
        let ExprKind::Tuple(events) = &events.kind else { return };
        for (event, _) in events.iter().filter_map(Expr::as_reference) {
            if let Some(feature) = Feature::of_keyword(&event.name) {
                self.add(event.span, format!("`{}`", event.name), feature);
            }
        }
    }

    fn reference(&mut self, reference: &Reference) {
        let Target::Context(root) = &reference.target else { return };
        let field = reference.member.as_ref().map(|member| member.name.as_str());
        if let Some(feature) = Feature::of_context(root, field) {
            let subject = if feature == Feature::Applying { "terraform.applying" } else { root };
            self.add(reference.span, format!("`{subject}`"), feature);
        }
    }
}
