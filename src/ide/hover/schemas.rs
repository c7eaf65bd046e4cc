//! Puts what a schema and its facts say into words.

use std::sync::Arc;

use crate::ide::markdown::Markdown;
use crate::ide::place::{Place, part_schema};
use crate::module::{LinkedModule, Symbol};
use crate::schema::{AttributeSchema, Facts, NestedBlock, Usage};
use crate::syntax::Block;
use crate::value::Type;

const MAX_LISTED_VALUES: usize = 40;

pub fn argument(name: &str, schema: &AttributeSchema, contents: &mut Markdown) {
    let is_secret = part_schema::is_secret(schema);
    contents.code(match &schema.ty {
        _ if schema.usage != Usage::Value => name.to_owned(),
        ty if schema.nested.is_some() => format!("{name}: {}", part_schema::brief(ty)),
        ty => heading(name, ty, is_secret),
    });
    let standing = match (schema.required, schema.optional, schema.computed) {
        (true, ..) => "Required",
        (_, true, true) => "Optional, else set by the provider",
        (_, true, false) => "Optional",
        _ => "Read-only",
    };
    let traits = [(true, standing), (schema.sensitive, "sensitive"), (schema.write_only, "write-only")];
    contents.text(traits.iter().filter(|(holds, _)| *holds).map(|(_, word)| *word).collect::<Vec<_>>().join(" · "));
    prose(schema, contents);
    if let Some(facts) = &schema.facts {
        value_facts(facts, &schema.ty, is_secret, contents);
    }
}

/// Writes `name: type`.
pub fn heading(name: &str, ty: &Type, is_secret: bool) -> String {
    if is_secret { format!("{name}: {}", part_schema::without_defaults(ty)) } else { format!("{name}: {ty}") }
}

pub fn block(kind: &str, nested: &NestedBlock, contents: &mut Markdown) {
    contents.code(kind);
    contents.text(match (nested.min_items, part_schema::most_blocks(nested)) {
        (0, None) => "Optional block".to_owned(),
        (0, Some(most)) => format!("Optional block, at most {most}"),
        (least, None) => format!("Required block, at least {least}"),
        (least, Some(most)) if least == most => format!("Required block, exactly {most}"),
        (least, Some(most)) => format!("Required block, {least} to {most}"),
    });
    prose(&part_schema::of_block(nested), contents);
    if let Some(facts) = &nested.facts {
        value_facts(facts, &Type::Any, false, contents);
    }
}

pub fn deprecation(advice: Option<&str>, contents: &mut Markdown) {
    match advice {
        Some("") => contents.text("Deprecated."),
        Some(advice) => contents.text(format!("Deprecated: {advice}")),
        None => {}
    }
}

fn prose(schema: &AttributeSchema, contents: &mut Markdown) {
    deprecation(schema.deprecation.as_deref(), contents);
    contents.text(part_schema::documentation(schema).unwrap_or_default());
}

fn value_facts(facts: &Facts, ty: &Type, is_secret: bool, contents: &mut Markdown) {
    if let Some(allowed) = &facts.allowed {
        let title = if allowed.open { "Known values" } else { "Allowed values" };
        list(
            title,
            allowed.values.iter().filter(|value| !value.is_empty()).map(ToString::to_string).collect(),
            contents,
        );
    }
    if let Some(keys) = facts.keys.as_ref().and_then(|keys| keys.allowed.as_ref()) {
        let title = if keys.open { "Known keys" } else { "Allowed keys" };
        list(title, keys.values.iter().map(ToString::to_string).collect(), contents);
    }
    let mut sentences = Vec::new();
    sentences.extend(facts.keys.as_deref().and_then(demands).map(|demands| format!("Each key: {demands}")));
    let of_values = if matches!(ty, Type::Map(_)) { "Each value: " } else { "" };
    sentences.extend(demands(facts).map(|demands| format!("{of_values}{demands}")));
    sentences.extend(facts.items.as_ref().map(|items| format!("The number of elements must be {}.", items.describe())));
    if let Some(service) = facts.published.as_deref() {
        sentences.extend(service.range.as_ref().map(|range| format!("The service takes {}.", range.describe())));
        sentences.extend(service.length.as_ref().map(|it| format!("The service takes {} characters.", it.describe())));
        sentences.extend(service.pattern.as_ref().map(|it| format!("For the service it must be {}.", it.meaning)));
    }
    sentences.extend(facts.default.as_ref().filter(|_| !is_secret).map(|default| format!("Default: `{default}`.")));
    sentences.extend(replacement(facts).map(str::to_owned));
    contents.text(sentences.join(" "));
}

/// What the provider demands of one string or number.
fn demands(facts: &Facts) -> Option<String> {
    let forms: Vec<_> = facts.pattern.iter().chain(&facts.forbidden).map(|pattern| pattern.meaning.as_str()).collect();
    let sentences = [
        facts.range.as_ref().map(|range| format!("Must be {}.", range.describe())),
        facts.length.as_ref().map(|length| format!("Its length must be {}.", length.describe())),
        (!forms.is_empty()).then(|| format!("Must be {}.", forms.join("; "))),
    ];
    sentences.into_iter().flatten().reduce(|text, sentence| format!("{text} {sentence}"))
}

fn replacement(facts: &Facts) -> Option<&'static str> {
    Some(match facts.forces_replacement {
        _ if facts.may_replace => "Some changes replace the resource.",
        Some(true) => "A change replaces the resource.",
        Some(false) => "A change is made in place.",
        None => return None,
    })
}

pub fn list(title: &str, words: Vec<String>, contents: &mut Markdown) {
    let listed: Vec<String> = words.iter().take(MAX_LISTED_VALUES).map(|word| format!("`{word}`")).collect();
    match words.len() - listed.len() {
        _ if words.is_empty() => {}
        0 => contents.text(format!("{title}: {}.", listed.join(", "))),
        more => contents.text(format!("{title}: {} and {more} more.", listed.join(", "))),
    }
}

/// Adds a link to the provider's page for the type of a resource block.
pub fn link(place: &Place, linked: &LinkedModule, resource: Option<&Arc<Block>>, contents: &mut Markdown) {
    let Some(block) = resource else { return };
    let (Some(kind), Some(type_name)) = (Symbol::type_kind(&block.kind.name), block.label(0)) else { return };
    let of_manual = place.manual_page(linked, block).and_then(|page| page.url.clone());
    if let Some(url) = of_manual.or_else(|| linked.provider_of(block)?.documentation_url(kind, type_name)) {
        contents.link(format!("Documentation of `{type_name}`"), url);
    }
}
