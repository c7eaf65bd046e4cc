//! Writes the text form.

use std::collections::BTreeMap;
use std::sync::Arc;

use percent_encoding::utf8_percent_encode;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::{EMPTY_NAME, ESCAPED, ESCAPED_IN_PATH, INDENT, SAME_AS, facts, path_below};
use crate::schema::{AttributeSchema, BlockSchema, NestedBlock, ProviderDescription, Relation};
use crate::syntax::Name;
use crate::value::{Field, Parameter, Signature, Type};

impl ProviderDescription {
    /// A body that a type shares is printed once. In a description that comes from an archive, all equal ones are shared.
    pub fn to_text(&self) -> String {
        let version = self.version.as_ref().map(|version| format!(" version={version}")).unwrap_or_default();
        let mut printer = Printer::default();
        printer.line(format!("provider {}{version}{}", self.address, flags(&[("probed", self.probed)])));
        printer.section("configuration".to_owned(), |printer| printer.body(&self.configuration, ""));
        for ((kind, name), block) in &self.types {
            printer.section(format!("{} {}", keyword(kind), escaped(name)), |printer| printer.body(block, ""));
        }
        for (name, signature) in &self.functions {
            printer.section(format!("function {}", escaped(name)), |printer| printer.signature(signature));
        }
        printer.text
    }
}

#[derive(Default)]
struct Printer {
    text: String,
    depth: usize,
    /// The path at which each body of this section was printed, by its address.
    printed: FxHashMap<*const (), String>,
}

impl Printer {
    fn line(&mut self, line: impl AsRef<str>) {
        self.text.extend(std::iter::repeat_n(INDENT, self.depth).chain([line.as_ref(), "\n"]));
    }

    fn indented(&mut self, print: impl FnOnce(&mut Self)) {
        self.depth += 1;
        print(self);
        self.depth -= 1;
    }

    fn section(&mut self, heading: String, print: impl FnOnce(&mut Self)) {
        self.printed.clear();
        self.line("");
        self.line(heading);
        self.indented(print);
    }

    /// Prints a line and its body, or else the path of the line that has this body already.
    fn shared<Body>(&mut self, line: String, body: &Arc<Body>, path: &str, print: impl FnOnce(&mut Self)) {
        let address = Arc::as_ptr(body).cast();
        if let Some(earlier) = self.printed.get(&address) {
            return self.line(format!("{line} {SAME_AS}{earlier}"));
        }
        self.line(line);
        let length = self.text.len();
        self.indented(print);
        if self.text.len() > length {
            self.printed.insert(address, path.to_owned());
        }
    }

    fn body(&mut self, block: &BlockSchema, path: &str) {
        if block.deprecation.is_some() {
            self.line("deprecated");
        }
        if block.open {
            self.line("open");
        }
        for (name, attribute) in &block.attributes {
            self.attribute(&escaped(name), attribute, path);
        }
        for (name, nested) in &block.blocks {
            let name = escaped(name);
            self.nested(format!("block {name} {}", shape(nested)), nested, &path_below(path, &name));
        }
        for Relation { kind, subject, others } in &block.relations {
            let paths = [subject].into_iter().chain(others);
            let paths: Vec<_> = paths.map(|path| utf8_percent_encode(path, ESCAPED_IN_PATH).to_string()).collect();
            self.line(format!("relation {} {}", keyword(kind), paths.join(" ")));
        }
        if let Some(identity) = &block.identity {
            self.printed.clear();
            self.line("identity");
            self.indented(|printer| printer.body(identity, ""));
        }
    }

    fn attribute(&mut self, name: &str, attribute: &AttributeSchema, parent: &str) {
        let path = path_below(parent, name);
        let flags = flags(&[
            ("required", attribute.required),
            ("optional", attribute.optional),
            ("computed", attribute.computed),
            ("sensitive", attribute.sensitive),
            ("write_only", attribute.write_only),
            ("deprecated", attribute.deprecation.is_some()),
        ]);
        match &attribute.nested {
            Some(nested) => self.nested(format!("nested {name} {}{flags}", shape(nested)), nested, &path),
            None => self.typed(&format!("attribute {name}"), &attribute.ty, &flags, &path),
        }
        let lines = attribute.facts.as_deref().map(facts::lines).unwrap_or_default();
        self.indented(|printer| lines.iter().for_each(|line| printer.line(format!("fact {line}"))));
    }

    fn nested(&mut self, line: String, nested: &NestedBlock, path: &str) {
        self.shared(line, &nested.block, path, |printer| printer.body(&nested.block, path));
    }

    /// Prints a line that has a type, and below it the parts of the object or tuple at the type's core.
    fn typed(&mut self, start: &str, ty: &Type, flags: &str, path: &str) {
        let (word, core) = type_word(ty);
        let line = format!("{start} {word}{flags}");
        match core {
            Type::Object(fields) => self.shared(line, fields, path, |printer| printer.fields(fields, path)),
            Type::Tuple(elements) => {
                self.line(line);
                for (position, element) in elements.iter().enumerate() {
                    let path = path_below(path, &position.to_string());
                    self.indented(|printer| printer.typed("element", element, "", &path));
                }
            }
            _ => self.line(line),
        }
    }

    fn fields(&mut self, fields: &BTreeMap<Name, Field>, parent: &str) {
        for (name, field) in fields {
            let name = escaped(name);
            let flags = flags(&[("optional", field.optional)]);
            self.typed(&format!("field {name}"), &field.ty, &flags, &path_below(parent, &name));
        }
    }

    fn signature(&mut self, signature: &Signature) {
        signature.parameters.iter().for_each(|parameter| self.parameter("parameter", parameter));
        signature.variadic.iter().for_each(|parameter| self.parameter("variadic", parameter));
        self.printed.clear();
        self.typed("result", &signature.result, "", "");
    }

    fn parameter(&mut self, keyword: &str, parameter: &Parameter) {
        // Parameters need not have distinct names, so no path leads from one to another.
        self.printed.clear();
        let start = format!("{keyword} {}", escaped(&parameter.name));
        self.typed(&start, &parameter.ty, &flags(&[("nullable", parameter.allows_null)]), "");
    }
}

/// A type as one word, such as `list(object)`, and what is inside all its parentheses.
fn type_word(ty: &Type) -> (String, &Type) {
    let (word, element) = match ty {
        Type::Any => ("any", None),
        Type::Bool => ("bool", None),
        Type::Number => ("number", None),
        Type::String => ("string", None),
        Type::Tuple(_) => ("tuple", None),
        Type::Object(_) => ("object", None),
        Type::List(element) => ("list", Some(element)),
        Type::Set(element) => ("set", Some(element)),
        Type::Map(element) => ("map", Some(element)),
    };
    match element.map(|element| type_word(element)) {
        Some((inner, core)) => (format!("{word}({inner})"), core),
        None => (word.to_owned(), ty),
    }
}

fn shape(nested: &NestedBlock) -> String {
    let mut words = vec![keyword(&nested.nesting)];
    words.extend((nested.min_items > 0).then(|| format!("min={}", nested.min_items)));
    words.extend(nested.max_items.map(|max| format!("max={max}")));
    words.extend(nested.labels.iter().map(|label| format!("label={}", escaped(label))));
    words.join(" ")
}

/// The flags that are set, each after a space.
fn flags(flags: &[(&str, bool)]) -> String {
    flags.iter().filter(|(_, is_set)| *is_set).flat_map(|(flag, _)| [" ", flag]).collect()
}

/// The name by which serde knows a variant.
fn keyword(variant: &impl Serialize) -> String {
    serde_json::to_value(variant).unwrap_or_default().as_str().unwrap_or_default().to_owned()
}

fn escaped(name: &str) -> String {
    if name.is_empty() { EMPTY_NAME.to_owned() } else { utf8_percent_encode(name, ESCAPED).to_string() }
}
