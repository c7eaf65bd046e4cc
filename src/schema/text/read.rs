//! Reads the text form.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use percent_encoding::percent_decode_str;
use rustc_hash::FxHashMap;
use serde::de::DeserializeOwned;

use super::lines::{self, Line, Words};
use super::{EMPTY_NAME, SAME_AS, facts, path_below};
use crate::schema::{
    Address, AttributeSchema, BlockSchema, Facts, NestedBlock, ProviderDescription, Relation, Version,
};
use crate::syntax::Name;
use crate::value::{Field, Parameter, Signature, Type};

/// No real type has more collections within one another.
const MOST_COLLECTIONS: usize = 32;

impl ProviderDescription {
    /// Reads what [`Self::to_text`] writes.
    pub fn read_text(text: &str) -> Result<Self> {
        let lines = lines::cut(text)?;
        let start = lines.split_first().filter(|(first, _)| first.keyword == "provider");
        let (first, sections) = start.context("it does not start with a `provider` line")?;
        let mut description = provider(first)?;
        for section in sections {
            let mut words = Words::of(section);
            let mut reader = Reader::default();
            match section.keyword {
                "configuration" => description.configuration = reader.body(&section.children, "")?,
                "function" => add(&mut description.functions, name(&mut words)?, signature(section)?, section)?,
                kind => {
                    let key = (variant(kind, section)?, name(&mut words)?);
                    add(&mut description.types, key, reader.body(&section.children, "")?, section)?;
                }
            }
            words.finish()?;
        }
        Ok(description)
    }
}

fn provider(line: &Line) -> Result<ProviderDescription> {
    let mut words = Words::of(line);
    let address = Address::parse(words.next("source address")?).map_err(|error| line.error(error))?;
    let version = words.after("version=").map(Version::parse).transpose().map_err(|error| line.error(error))?;
    let probed = words.has("probed");
    words.finish()?;
    refuse_any(&line.children)?;
    Ok(ProviderDescription { probed, ..ProviderDescription::new(address, version) })
}

/// Reads one type, and keeps the bodies that a later line may refer to, by their paths.
#[derive(Default)]
struct Reader {
    blocks: FxHashMap<String, Arc<BlockSchema>>,
    objects: FxHashMap<String, Type>,
}

impl Reader {
    fn body(&mut self, lines: &[Line], parent: &str) -> Result<BlockSchema> {
        let mut block = BlockSchema::default();
        for line in lines {
            let mut words = Words::of(line);
            match line.keyword {
                "attribute" | "nested" => {
                    let (name, path) = member(&mut words, parent)?;
                    add(&mut block.attributes, name, self.attribute(&mut words, &path)?, line)?;
                }
                "block" => {
                    let (name, path) = member(&mut words, parent)?;
                    add(&mut block.blocks, name, self.nested(&mut words, &line.children, &path)?, line)?;
                }
                "identity" => block.identity = Some(Arc::new(Reader::default().body(&line.children, "")?)),
                "relation" if line.children.is_empty() => block.relations.push(relation(&mut words)?),
                "deprecated" if line.children.is_empty() => block.deprecation = Some(String::new()),
                "open" if line.children.is_empty() => block.open = true,
                _ => bail!(misplaced(line)),
            }
            words.finish()?;
        }
        Ok(block)
    }

    fn attribute(&mut self, words: &mut Words, path: &str) -> Result<AttributeSchema> {
        let line = words.line;
        let first_fact = line.children.iter().position(|child| child.keyword == "fact");
        let (parts, facts) = line.children.split_at(first_fact.unwrap_or(line.children.len()));
        let nested = (line.keyword == "nested").then(|| self.nested(words, parts, path)).transpose()?;
        let ty = match &nested {
            Some(nested) => nested.constraint(),
            None => self.ty(words, parts, path)?,
        };
        Ok(AttributeSchema {
            ty,
            nested,
            required: words.has("required"),
            optional: words.has("optional"),
            computed: words.has("computed"),
            sensitive: words.has("sensitive"),
            write_only: words.has("write_only"),
            deprecation: words.has("deprecated").then(String::new),
            facts: read_facts(facts)?.map(Arc::new),
            ..AttributeSchema::default()
        })
    }

    fn nested(&mut self, words: &mut Words, body: &[Line], path: &str) -> Result<NestedBlock> {
        let nesting = variant(words.next("nesting")?, words.line)?;
        let block = match same_as(words, body, &self.blocks)? {
            Some(earlier) => earlier,
            None => Arc::new(self.body(body, path)?),
        };
        self.blocks.insert(path.to_owned(), block.clone());
        Ok(NestedBlock {
            block,
            nesting,
            min_items: count(words, "min=")?.unwrap_or(0),
            max_items: count(words, "max=")?,
            labels: std::iter::from_fn(|| words.after("label=")).map(unescaped).collect(),
            ..NestedBlock::default()
        })
    }

    /// Reads a word such as `list(object)`. `parts` are those of the object or tuple at its core.
    fn ty(&mut self, words: &mut Words, parts: &[Line], path: &str) -> Result<Type> {
        let (line, word) = (words.line, words.next("type")?);
        let not_a_type = || line.error(format!("`{word}` is not a type"));
        let opened = word.trim_end_matches(')');
        let depth = word.len() - opened.len();
        ensure!(depth == opened.matches('(').count() && depth <= MOST_COLLECTIONS, not_a_type());
        let mut outwards = opened.rsplit('(');
        let mut ty = match outwards.next().unwrap_or_default() {
            "object" => self.object(words, parts, path)?,
            "tuple" => self.tuple(parts, path)?,
            primitive => {
                refuse_any(parts)?;
                match primitive {
                    "any" => Type::Any,
                    "bool" => Type::Bool,
                    "number" => Type::Number,
                    "string" => Type::String,
                    _ => bail!(not_a_type()),
                }
            }
        };
        for collection in outwards {
            ty = match collection {
                "list" => Type::list(ty),
                "set" => Type::set(ty),
                "map" => Type::map(ty),
                _ => bail!(not_a_type()),
            };
        }
        Ok(ty)
    }

    fn object(&mut self, words: &mut Words, lines: &[Line], parent: &str) -> Result<Type> {
        if let Some(earlier) = same_as(words, lines, &self.objects)? {
            return Ok(earlier);
        }
        let mut fields = BTreeMap::new();
        for line in lines {
            ensure!(line.keyword == "field", misplaced(line));
            let mut words = Words::of(line);
            let (name, path) = member(&mut words, parent)?;
            let ty = self.ty(&mut words, &line.children, &path)?;
            add(&mut fields, name, Field { ty, optional: words.has("optional"), default: None }, line)?;
            words.finish()?;
        }
        let object = Type::Object(Arc::new(fields));
        self.objects.insert(parent.to_owned(), object.clone());
        Ok(object)
    }

    fn tuple(&mut self, lines: &[Line], parent: &str) -> Result<Type> {
        let mut elements = Vec::new();
        for (position, line) in lines.iter().enumerate() {
            ensure!(line.keyword == "element", misplaced(line));
            let mut words = Words::of(line);
            elements.push(self.ty(&mut words, &line.children, &path_below(parent, &position.to_string()))?);
            words.finish()?;
        }
        Ok(Type::Tuple(elements.into()))
    }
}

fn signature(function: &Line) -> Result<Signature> {
    let mut signature = Signature::default();
    for line in &function.children {
        let mut words = Words::of(line);
        match line.keyword {
            "parameter" => signature.parameters.push(parameter(&mut words)?),
            "variadic" => signature.variadic = Some(parameter(&mut words)?),
            "result" => signature.result = Reader::default().ty(&mut words, &line.children, "")?,
            _ => bail!(misplaced(line)),
        }
        words.finish()?;
    }
    Ok(signature)
}

fn parameter(words: &mut Words) -> Result<Parameter> {
    let (name, line) = (name(words)?, words.line);
    let ty = Reader::default().ty(words, &line.children, "")?;
    Ok(Parameter { name, ty, allows_null: words.has("nullable") })
}

fn relation(words: &mut Words) -> Result<Relation> {
    let kind = variant(words.next("kind")?, words.line)?;
    let subject = name(words)?;
    Ok(Relation { kind, subject, others: words.remaining().into_iter().map(unescaped).collect() })
}

fn read_facts(lines: &[Line]) -> Result<Option<Facts>> {
    let Some(first) = lines.first() else { return Ok(None) };
    let mut fields = serde_json::Map::new();
    for line in lines {
        ensure!(line.keyword == "fact", misplaced(line));
        refuse_any(&line.children)?;
        let (name, json) = line.rest.split_once(' ').unwrap_or((line.rest, ""));
        let value = serde_json::from_str(json).map_err(|_| line.error(format!("the fact `{name}` is not JSON")))?;
        fields.insert(name.to_owned(), value);
    }
    facts::read(fields).map(Some).map_err(|error| first.error(error))
}

/// The earlier body that the line refers to in place of its own, if it does.
fn same_as<Body: Clone>(words: &mut Words, own: &[Line], earlier: &FxHashMap<String, Body>) -> Result<Option<Body>> {
    let Some(path) = words.after(SAME_AS) else { return Ok(None) };
    refuse_any(own)?;
    let body = earlier.get(path).ok_or_else(|| words.line.error(format!("no line above has the path `{path}`")))?;
    Ok(Some(body.clone()))
}

/// Takes the name of a member, and returns it with the member's path.
fn member(words: &mut Words, parent: &str) -> Result<(Name, String)> {
    let word = words.next("name")?;
    Ok((unescaped(word), path_below(parent, word)))
}

fn name(words: &mut Words) -> Result<Name> {
    words.next("name").map(unescaped)
}

fn unescaped(word: &str) -> Name {
    if word == EMPTY_NAME { Name::default() } else { percent_decode_str(word).decode_utf8_lossy().as_ref().into() }
}

fn count(words: &mut Words, prefix: &str) -> Result<Option<u32>> {
    let Some(digits) = words.after(prefix) else { return Ok(None) };
    digits.parse().map(Some).map_err(|_| words.line.error(format!("`{digits}` is not a count")))
}

/// The variant that serde knows by this name.
fn variant<Enum: DeserializeOwned>(word: &str, line: &Line) -> Result<Enum> {
    serde_json::from_value(word.into()).map_err(|error| line.error(error))
}

fn add<Key: Ord, Entry>(entries: &mut BTreeMap<Key, Entry>, key: Key, entry: Entry, line: &Line) -> Result<()> {
    ensure!(entries.insert(key, entry).is_none(), line.error("a line above has the same name"));
    Ok(())
}

fn refuse_any(lines: &[Line]) -> Result<()> {
    lines.first().map_or(Ok(()), |line| Err(misplaced(line)))
}

fn misplaced(line: &Line) -> anyhow::Error {
    line.error(format!("`{}` means nothing here", line.keyword))
}
