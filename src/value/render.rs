//! Values and types as text for people, in Terraform's syntax and of bounded length.

use std::fmt::{self, Write};

use super::{Cause, Kind, Type, Value};
use crate::syntax::{is_identifier, write_quoted};

/// Past this many bytes, the remaining attributes and elements of a type are left out.
const TYPE_LENGTH: usize = 400;

impl Value {
    /// One line of at most `max_chars` characters, which ends in `…` if it was cut.
    pub fn render(&self, max_chars: usize) -> String {
        let mut output = Limited { text: String::new(), room: max_chars };
        if write_value(self, &mut output).is_err() && output.text.pop().is_some() {
            output.text.push('…');
        }
        output.text
    }
}

/// Fails once it is full, which ends the walk over a huge value.
struct Limited {
    text: String,
    room: usize,
}

impl Write for Limited {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for character in text.chars() {
            self.room = self.room.checked_sub(1).ok_or(fmt::Error)?;
            self.text.push(character);
        }
        Ok(())
    }
}

fn write_value(value: &Value, output: &mut Limited) -> fmt::Result {
    match &value.kind {
        _ if value.marks.sensitive => output.write_str("(sensitive)"),
        Kind::Null(_) => output.write_str("null"),
        Kind::Bool(value) => write!(output, "{value}"),
        Kind::Number(number) => write!(output, "{number}"),
        Kind::String(text) => write_quoted(text, output),
        Kind::Unknown(_) => output.write_str("(known after apply)"),
        Kind::Opaque(Type::Any) => output.write_str("(some value)"),
        Kind::Opaque(ty) => write!(output, "({})", ty.noun()),
        Kind::List(_, elements) | Kind::Set(_, elements) | Kind::Tuple(elements) => {
            output.write_char('[')?;
            for (position, element) in elements.iter().enumerate() {
                output.write_str(if position == 0 { "" } else { ", " })?;
                write_value(element, output)?;
            }
            output.write_char(']')
        }
        Kind::Map(_, fields) | Kind::Object(fields) => {
            output.write_char('{')?;
            for (position, (name, field)) in fields.iter().enumerate() {
                output.write_str(if position == 0 { " " } else { ", " })?;
                write_key(name, output)?;
                output.write_str(" = ")?;
                write_value(field, output)?;
            }
            output.write_str(if fields.is_empty() { "}" } else { " }" })
        }
    }
}

fn write_key(name: &str, output: &mut impl Write) -> fmt::Result {
    if is_identifier(name) { output.write_str(name) } else { write_quoted(name, output) }
}

impl fmt::Display for Type {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = String::new();
        write_type(self, &mut text)?;
        formatter.pad(&text)
    }
}

fn write_type(ty: &Type, text: &mut String) -> fmt::Result {
    let (open, close) = match ty {
        Type::Any => ("any", ""),
        Type::Bool => ("bool", ""),
        Type::Number => ("number", ""),
        Type::String => ("string", ""),
        Type::List(_) => ("list(", ")"),
        Type::Set(_) => ("set(", ")"),
        Type::Map(_) => ("map(", ")"),
        Type::Tuple(_) => ("tuple([", "])"),
        Type::Object(fields) if fields.is_empty() => ("object({", "})"),
        Type::Object(_) => ("object({ ", " })"),
    };
    text.push_str(open);
    let mut fields = if let Type::Object(fields) = ty { Some(fields.iter()) } else { None };
    for (position, child) in ty.children().enumerate() {
        text.push_str(if position == 0 { "" } else { ", " });
        if text.len() > TYPE_LENGTH && (ty.element().is_none() || !child.is_primitive()) {
            text.push('…');
            break;
        }
        let Some((name, field)) = fields.as_mut().and_then(Iterator::next) else {
            write_type(child, text)?;
            continue;
        };
        write_key(name, text)?;
        text.push_str(if field.optional { " = optional(" } else { " = " });
        write_type(child, text)?;
        if let Some(default) = &field.default {
            write!(text, ", {}", default.render(40))?;
        }
        text.push_str(if field.optional { ")" } else { "" });
    }
    text.write_str(close)
}

impl fmt::Display for Cause {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.attribute {
            Some(attribute) => write!(formatter, "{}.{attribute}", self.subject),
            None => formatter.write_str(&self.subject),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::value::Marks;

    #[test]
    fn hides_sensitive_parts_and_escapes_text() {
        let secret = Value::string("hunter2").with_marks(Marks { sensitive: true, ..Marks::default() });
        let value = Value::object([("a b".into(), Value::string("\u{1b}${x}\n")), ("key".into(), secret)].into());
        assert_eq!(value.render(80), r#"{ "a b" = "\u001b$${x}\n", key = (sensitive) }"#);
    }

    #[test]
    fn abridges_what_doubles_by_sharing() {
        let value = (0..60).fold(Value::bool(true), |value, _| Value::tuple(vec![value.clone(), value]));
        assert_eq!(value.render(5), "[[[[…");
        let ty = (0..60).fold(Type::Bool, |ty, _| Type::Tuple([ty.clone(), ty].into()));
        assert!(ty.to_string().len() < 3 * TYPE_LENGTH);
    }
}
