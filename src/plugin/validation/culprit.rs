//! Finds the arguments or blocks that a complaint is about.

use super::question::nesting;
use crate::eval::{Argument, BlockValue};
use crate::plugin::{Complaint, ComplaintStep};
use crate::schema::Nesting;
use crate::value::Value;

pub enum Culprit<'a> {
    /// There are several where equal values in the elements of a set are equally wrong.
    Arguments(Vec<&'a Argument>),
    /// The fault is somewhere in one of these blocks.
    Blocks(Vec<&'a BlockValue>),
}

pub fn locate<'a>(instance: &'a BlockValue, complaint: &Complaint) -> Culprit<'a> {
    let key = complaint.dotted_key();
    let mut steps = key.as_ref().unwrap_or(&complaint.path).iter().peekable();
    let mut blocks = vec![instance];
    let mut is_vague = complaint.is_path_cut && key.is_none();
    while let Some(ComplaintStep::Attribute(name)) = steps.next() {
        let arguments: Vec<_> = blocks.iter().filter_map(|block| block.argument(name)).collect();
        if !arguments.is_empty() {
            return choose(arguments, complaint).unwrap_or(Culprit::Blocks(blocks));
        }
        let index = steps.next_if(|step| !matches!(step, ComplaintStep::Attribute(_)));
        let mut inner = Vec::new();
        for block in &blocks {
            let of_kind = block.blocks.iter().filter(|nested| nested.kind == *name);
            // The provider orders a set in its own way, so its index says nothing.
            let is_set = block.schema.as_ref().is_some_and(|schema| nesting(schema, name) == Nesting::Set);
            is_vague |= is_set && key.is_none();
            match index {
                Some(ComplaintStep::Index(index)) if !is_set => inner.extend(of_kind.skip(*index).take(1)),
                _ => inner.extend(of_kind),
            }
        }
        if inner.is_empty() {
            return Culprit::Blocks(blocks);
        }
        blocks = inner;
    }
    let found = if is_vague { search_within(&blocks, complaint) } else { None };
    found.unwrap_or(Culprit::Blocks(blocks))
}

/// Where the path stops short of the argument, looks for one that the text names, or else whose value it quotes.
fn search_within<'a>(blocks: &[&'a BlockValue], complaint: &Complaint) -> Option<Culprit<'a>> {
    let mut within = Vec::new();
    blocks.iter().for_each(|block| block.walk(&mut |block| within.extend(&block.arguments)));
    let name = complaint.bare_name();
    if within.iter().any(|argument| Some(argument.name().as_str()) == name) {
        within.retain(|argument| Some(argument.name().as_str()) == name);
    } else {
        within.retain(|argument| echo(&argument.value, &text_about_value(complaint)).is_some());
    }
    choose(within, complaint)
}

/// The complaint's text without allowed values and suggestions, which a valid sibling may hold.
fn text_about_value(complaint: &Complaint) -> String {
    regex::regex!(r"(?:one of:?|Valid Values:) \[.*\]|did you mean.*")
        .replace_all(&complaint.plain_text(), "")
        .into_owned()
}

/// Picks, among arguments of one name, those whose value the complaint quotes.
fn choose<'a>(mut arguments: Vec<&'a Argument>, complaint: &Complaint) -> Option<Culprit<'a>> {
    let text = text_about_value(complaint);
    let longest = arguments.iter().filter_map(|argument| echo(&argument.value, &text)).max();
    arguments.retain(|argument| echo(&argument.value, &text) == longest);
    let first = arguments.first()?;
    let is_alike = |other: &&Argument| other.name() == first.name() && other.value.has_same_content(&first.value);
    (arguments.len() == 1 || arguments.iter().all(is_alike)).then_some(Culprit::Arguments(arguments))
}

/// The length of the longest part of the value that the text has as a whole word.
pub fn echo(value: &Value, text: &str) -> Option<usize> {
    let Some(part) = scalar_text(value) else {
        return value.children().filter_map(|child| echo(child, text)).max();
    };
    let is_word = |character: char| character.is_alphanumeric() || character == '_';
    let stands_alone =
        |start: usize| !text[..start].ends_with(is_word) && !text[start + part.len()..].starts_with(is_word);
    (!part.is_empty() && text.match_indices(&part).any(|(start, _)| stands_alone(start))).then_some(part.len())
}

/// A string or a number as a provider would print it.
pub fn scalar_text(value: &Value) -> Option<String> {
    value.as_str().map(ToString::to_string).or(value.as_number().map(ToString::to_string))
}
