//! Writes snippets, and turns them into plain text.

use crate::ide::place::part_schema;
use crate::module::{Module, Symbol};
use crate::rules::edits::{aligned, indented};
use crate::schema::{AttributeSchema, BlockSchema, NestedBlock, TypeKind, Usage};
use crate::syntax::{Name, is_identifier, quote};
use crate::value::Type;

/// A menu of more allowed values than this would be in the way.
const MAX_CHOICES: usize = 24;

pub fn escape(text: &str) -> String {
    text.replace('\\', "\\\\").replace('$', "\\$").replace('}', "\\}")
}

/// Numbers the tab stops of one snippet.
#[derive(Default)]
pub struct Stops<'m> {
    count: usize,
    /// The module whose resources may fill the arguments that take one.
    module: Option<&'m Module>,
}

impl<'m> Stops<'m> {
    pub fn in_module(module: &'m Module) -> Self {
        Self { count: 0, module: Some(module) }
    }

    /// A tab stop that starts out as `text`.
    pub fn stop(&mut self, text: &str) -> String {
        self.count += 1;
        let number = self.count;
        if text.is_empty() { format!("${{{number}}}") } else { format!("${{{number}:{}}}", escape(text)) }
    }

    /// A menu of the allowed values. Returns `None` unless they are a short list of simple words.
    pub fn choice(&mut self, schema: &AttributeSchema) -> Option<String> {
        let allowed = schema.facts.as_ref().and_then(|facts| facts.allowed.as_ref()).filter(|allowed| !allowed.open);
        let words: Vec<&str> = match (&schema.ty, allowed) {
            (Type::Bool, _) => vec!["true", "false"],
            (ty, Some(allowed)) if ty.element().is_none() => allowed.values.iter().map(|it| it.as_str()).collect(),
            _ => return None,
        };
        let menu = self.menu(&words)?;
        Some(if schema.ty == Type::String { format!("\"{menu}\"") } else { menu })
    }

    /// A tab stop with a menu. Returns `None` unless the words are few and simple.
    pub fn menu(&mut self, words: &[&str]) -> Option<String> {
        let is_simple = |word: &&str| !word.is_empty() && !word.contains(|letter| "\\\"$%{}|,\n".contains(letter));
        if !(1..=MAX_CHOICES).contains(&words.len()) || !words.iter().all(is_simple) {
            return None;
        }
        self.count += 1;
        Some(format!("${{{}|{}|}}", self.count, words.join(",")))
    }

    /// Something of the right type for the user to fill in.
    fn value(&mut self, schema: &AttributeSchema) -> String {
        if let Some(start) = starts_as(schema) {
            return match start.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
                Some(text) => format!("\"{}\"", self.stop(text)),
                None => self.stop(start),
            };
        }
        let takes = schema.facts.as_ref().map_or(&[][..], |facts| &facts.takes);
        self.choice(schema).unwrap_or_else(|| match &schema.ty {
            _ if schema.usage != Usage::Value => self.stop(""),
            // Quotes would be in the way of the reference that belongs here.
            Type::String if !takes.is_empty() => self.stop(&self.only_reference(takes).unwrap_or("null".to_owned())),
            Type::String => format!("\"{}\"", self.stop("")),
            Type::Number => {
                let least = schema.facts.as_ref().and_then(|facts| facts.range.as_ref()?.min);
                self.stop(&least.unwrap_or(0.0).to_string())
            }
            Type::List(_) | Type::Set(_) | Type::Tuple(_) => format!("[{}]", self.stop("")),
            Type::Map(_) => format!("{{{}}}", self.stop("")),
            Type::Object(_) => {
                let fields = part_schema::fields(schema);
                let lines = self.arguments(fields.iter().map(|(name, field)| (name.as_str(), field)));
                self.braces(&lines)
            }
            Type::Any | Type::Bool => self.stop("null"),
        })
    }

    /// The reference to what an argument takes, if the module has just one such thing.
    fn only_reference(&self, takes: &[Name]) -> Option<String> {
        let mut references = self.module?.declarations.iter().filter_map(|declared| {
            let Symbol::Resource { kind: TypeKind::Resource, type_name, .. } = &declared.symbol else { return None };
            let attribute = takes.iter().find_map(|taken| taken.strip_prefix(type_name.as_str())?.strip_prefix('.'))?;
            Some((declared, attribute))
        });
        let (declared, attribute) = references.next()?;
        let is_only = references.next().is_none() && declared.repeated_by().is_none();
        is_only.then(|| format!("{}.{attribute}", declared.symbol))
    }

    /// What follows the name of an argument or a key that is picked from the list.
    pub fn assignment(schema: &AttributeSchema) -> String {
        let mut stops = Self::default();
        // A simple value is as often a reference as a literal, so it is left to the user.
        let value = match schema.usage {
            Usage::References | Usage::AttributePaths => format!("[{}]", stops.stop("")),
            Usage::Value if matches!(schema.ty, Type::Object(_)) => stops.value(schema),
            _ => stops.choice(schema).unwrap_or_default(),
        };
        format!(" = {value}")
    }

    fn arguments<'s>(&mut self, all: impl Iterator<Item = (&'s str, &'s AttributeSchema)>) -> String {
        let key = |name: &str| if is_identifier(name) { name.to_owned() } else { escape(&quote(name)) };
        let required = all.filter(|(_, schema)| schema.required || starts_as(schema).is_some());
        aligned(&required.map(|(name, schema)| (key(name), self.value(schema))).collect::<Vec<_>>())
    }

    /// The required arguments and blocks of a body.
    pub fn required(&mut self, body: &BlockSchema) -> String {
        let arguments = self.arguments(body.attributes.iter().map(|(name, schema)| (name.as_str(), schema)));
        let mut parts: Vec<String> = Some(arguments).filter(|lines| !lines.is_empty()).into_iter().collect();
        for (kind, nested) in &body.blocks {
            parts.extend((0..nested.min_items).map(|_| self.block(kind, nested)));
        }
        parts.join("\n\n")
    }

    pub fn block(&mut self, kind: &str, nested: &NestedBlock) -> String {
        // Completing the type writes the rest, with a tab stop in each required argument.
        if nested.labels.len() > 1 && Symbol::type_kind(kind).is_some() {
            return format!("{kind} ");
        }
        // An empty label lets completion list all that may stand there.
        let label = |meaning: &str| if meaning == "name" && kind != "provider" { "name" } else { "" };
        let labels: String =
            nested.labels.iter().map(|meaning| format!(" \"{}\"", self.stop(label(meaning)))).collect();
        let lines = self.required(&nested.block);
        format!("{}{labels} {}", escape(kind), self.braces(&lines))
    }

    /// Puts braces around the lines, or around a tab stop if there are none.
    pub fn braces(&mut self, lines: &str) -> String {
        let lines = if lines.is_empty() { self.stop("") } else { lines.to_owned() };
        format!("{{\n{}\n}}", indented(&lines, "\t"))
    }
}

fn starts_as(schema: &AttributeSchema) -> Option<&str> {
    schema.facts.as_ref()?.starts_as.as_deref()
}

/// Replaces each tab stop with its text or its first choice, and indents and ends the lines as `line` is.
pub fn to_plain_text(snippet: &str, line: &str) -> String {
    let indentation = &line[..line.len() - line.trim_start_matches([' ', '\t']).len()];
    let line_break = if line.ends_with("\r\n") { "\r\n" } else { "\n" };
    let (mut text, mut open_stops) = (String::new(), 0);
    let mut characters = snippet.chars().peekable();
    while let Some(character) = characters.next() {
        match character {
            '\\' => text.extend(characters.next()),
            '$' => {
                let is_braced = characters.next_if_eq(&'{').is_some();
                while characters.next_if(char::is_ascii_digit).is_some() {}
                open_stops += usize::from(is_braced);
                if is_braced && characters.next_if(|next| matches!(next, ':' | '|')) == Some('|') {
                    let choices = characters.by_ref().take_while(|&next| next != '|').collect::<String>();
                    text.extend(choices.split(',').next());
                }
            }
            '}' if open_stops > 0 => open_stops -= 1,
            '\n' => text.extend([line_break, if characters.peek() == Some(&'\n') { "" } else { indentation }]),
            '\t' if !indentation.contains('\t') => text.push_str("  "),
            _ => text.push(character),
        }
    }
    text
}
