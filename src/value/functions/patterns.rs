//! Functions that search with regular expressions, which Terraform reads in Go's dialect.

use std::iter::Peekable;
use std::str::Chars;
use std::sync::{Arc, LazyLock};

use dashmap::DashMap;
use regex::{Captures, Regex, RegexBuilder};

use super::Behaviour::{self, Partial, Plain};
use super::Outcome;
use super::arguments::{Arguments, refuse, room_for, string, sure, sure_that};
use crate::syntax::Name;
use crate::value::{Type, Value};

const MAX_CACHED_PATTERNS: usize = 512;
const MAX_COMPILED_BYTES: usize = 1 << 18;
const MAX_SEARCHED_BYTES: usize = 1 << 15;
const STEPS_TO_COMPILE: u64 = 5_000;
const MAX_REPETITIONS: u32 = 1000;

static COMPILED: LazyLock<DashMap<Name, Arc<Regex>>> = LazyLock::new(DashMap::new);

pub(super) fn behaviour(name: &str) -> Option<Behaviour> {
    Some(match name {
        "regex" => Partial(first_match),
        "regexall" => Partial(all_matches),
        "replace" => Plain(replace),
        _ => return None,
    })
}

fn first_match(arguments: Arguments) -> Outcome {
    let (regex, ty) = capturing(arguments)?;
    if !arguments.are_wholly_known() {
        return Ok(arguments.pending(ty));
    }
    match regex.captures(searched(arguments, 1, &regex)?) {
        Some(captures) => Ok(captured(&captures, &ty)),
        None => refuse(1, "the pattern does not match it"),
    }
}

fn all_matches(arguments: Arguments) -> Outcome {
    let (regex, ty) = capturing(arguments)?;
    if !arguments.are_wholly_known() {
        return Ok(arguments.pending(Type::list(ty)));
    }
    let matches =
        regex.captures_iter(searched(arguments, 1, &regex)?).map(|captures| captured(&captures, &ty)).collect();
    Ok(Value::list(ty, matches))
}

fn replace(arguments: Arguments) -> Outcome {
    let (text, search, replacement) = (arguments.text(0)?, arguments.text(1)?, arguments.text(2)?);
    let Some(pattern) = search.strip_prefix('/').and_then(|rest| rest.strip_suffix('/')) else {
        room_for(text.len() + text.matches(search).count() * replacement.len())?;
        return string(text.replace(search, replacement));
    };
    let regex = compile(arguments, 1, pattern)?;
    let text = searched(arguments, 0, &regex)?;
    sure_that(replacement.replace("$$", "").split('$').skip(1).all(starts_with_plain_group_name))?;
    room_for(text.len() * replacement.matches('$').count() + regex.find_iter(text).count() * replacement.len())?;
    string(regex.replace_all(text, replacement))
}

/// The two dialects differ on what else may follow a `$` in a replacement.
fn starts_with_plain_group_name(text: &str) -> bool {
    let inner = text.strip_prefix('{').unwrap_or(text);
    let rest = inner.trim_start_matches(|character: char| character.is_ascii_alphanumeric() || character == '_');
    let name = &inner[..inner.len() - rest.len()];
    let ends_clearly = if text.starts_with('{') {
        rest.starts_with('}') && !name.is_empty()
    } else {
        !rest.starts_with(char::is_alphanumeric)
    };
    ends_clearly && (name == "0" || !name.starts_with('0'))
}

fn searched<'a>(arguments: Arguments<'a>, position: usize, regex: &Regex) -> Outcome<&'a str> {
    let text = arguments.text(position)?;
    let steps = text.len() * (regex.as_str().len() + 32 * regex.captures_len()) / 256;
    sure_that(text.len() <= MAX_SEARCHED_BYTES && arguments.budget.spend(steps as u64))?;
    Ok(text)
}

/// The pattern in the first argument, and the type of each of its matches.
fn capturing(arguments: Arguments) -> Outcome<(Arc<Regex>, Type)> {
    let regex = compile(arguments, 0, arguments.text(0)?)?;
    let names: Vec<_> = regex.capture_names().flatten().collect();
    let ty = match (regex.captures_len() - 1, names.len()) {
        (0, _) => Type::String,
        (groups, 0) => Type::Tuple(vec![Type::String; groups].into()),
        (groups, named) if groups == named => Type::object(names.into_iter().map(|name| (name.into(), Type::String))),
        _ => return refuse(0, "it mixes named and unnamed groups"),
    };
    Ok((regex, ty))
}

fn captured(captures: &Captures, ty: &Type) -> Value {
    let text = |group: Option<regex::Match>| {
        group.map_or_else(|| Value::null(Type::String), |group| Value::string(group.as_str()))
    };
    match ty {
        Type::Object(fields) => {
            Value::object(fields.keys().map(|name| (name.clone(), text(captures.name(name)))).collect())
        }
        Type::Tuple(_) => Value::tuple(captures.iter().skip(1).map(text).collect()),
        _ => text(captures.get(0)),
    }
}

fn compile(arguments: Arguments, position: usize, pattern: &str) -> Outcome<Arc<Regex>> {
    if let Some(regex) = COMPILED.get(pattern) {
        return Ok(regex.clone());
    }
    let translated = Translation { rest: pattern.chars().peekable(), output: String::new(), position }.run()?;
    sure_that(arguments.budget.spend(STEPS_TO_COMPILE))?;
    let regex = Arc::new(sure(RegexBuilder::new(&translated).size_limit(MAX_COMPILED_BYTES).build().ok())?);
    if COMPILED.len() >= MAX_CACHED_PATTERNS {
        COMPILED.clear();
    }
    COMPILED.insert(pattern.into(), regex.clone());
    Ok(regex)
}

/// Rewrites a pattern for the regex crate, and is unsure of whatever the two dialects may read differently.
struct Translation<'a> {
    rest: Peekable<Chars<'a>>,
    output: String,
    /// Of the argument, for a refusal.
    position: usize,
}

impl Translation<'_> {
    fn run(mut self) -> Outcome<String> {
        let mut depth = 0_usize;
        let mut follows_repetition = false;
        while let Some(character) = self.rest.next() {
            let is_repetition = matches!(character, '*' | '+' | '?') || (character == '{' && self.has_count_ahead()?);
            sure_that(!(is_repetition && follows_repetition))?;
            follows_repetition = is_repetition;
            match character {
                '\\' => self.escape()?,
                '[' => self.class()?,
                '(' => {
                    depth += 1;
                    self.group()?;
                }
                ')' if depth == 0 => return self.refuse("a `)` closes nothing"),
                ')' => {
                    depth -= 1;
                    self.output.push(')');
                }
                '{' if is_repetition => {
                    self.output.push('{');
                    self.copy_through('}');
                }
                '{' | '}' | ']' => self.literal(character),
                _ => self.output.push(character),
            }
            if is_repetition {
                self.output.extend(self.rest.next_if_eq(&'?'));
            }
        }
        if depth > 0 { self.refuse("a `(` is never closed") } else { Ok(self.output) }
    }

    fn refuse<T>(&self, reason: &str) -> Outcome<T> {
        refuse(self.position, format!("it is not a valid regular expression: {reason}"))
    }

    fn literal(&mut self, character: char) {
        self.output.push_str(&regex::escape(character.encode_utf8(&mut [0; 4])));
    }

    fn copy_through(&mut self, last: char) {
        self.output.extend(self.rest.by_ref().take_while(|character| *character != last).chain([last]));
    }

    fn ahead(&self) -> String {
        self.rest.clone().take(16).collect()
    }

    fn has_count_ahead(&self) -> Outcome<bool> {
        let ahead = self.ahead();
        let Some((counts, _)) = ahead.split_once('}') else { return Ok(false) };
        if !counts.starts_with(|first: char| first.is_ascii_digit()) {
            return Ok(false);
        }
        let is_plain = |count: &str| {
            count.parse::<u32>().is_ok_and(|number| number <= MAX_REPETITIONS && number.to_string() == count)
        };
        sure_that(counts.strip_suffix(',').unwrap_or(counts).splitn(2, ',').all(is_plain))?;
        Ok(true)
    }

    fn group(&mut self) -> Outcome<()> {
        self.output.push('(');
        let Some(question_mark) = self.rest.next_if_eq(&'?') else { return Ok(()) };
        self.output.push(question_mark);
        let ahead = self.ahead();
        if ["=", "!", "<=", "<!"].iter().any(|start| ahead.starts_with(start)) {
            return self.refuse("Terraform has no lookahead or lookbehind");
        }
        let after_flags = ahead.trim_start_matches(['i', 'm', 's', 'U', '-']);
        sure_that(after_flags.starts_with([':', ')']) || ahead.starts_with('<') || ahead.starts_with("P<"))
    }

    fn escape(&mut self) -> Outcome<()> {
        let Some(character) = self.rest.next() else { return self.refuse("it ends in a backslash") };
        let ahead = self.ahead();
        let translated = match character {
            'd' => "[0-9]",
            'D' => "[^0-9]",
            'w' => "[0-9A-Za-z_]",
            'W' => "[^0-9A-Za-z_]",
            's' => r"[\t\n\f\r ]",
            'S' => r"[^\t\n\f\r ]",
            'b' => r"(?-u:\b)",
            'a' | 'f' | 'n' | 'r' | 't' | 'v' | 'A' | 'z' => &format!("\\{character}"),
            'x' if !ahead.starts_with('{') => r"\x",
            'p' | 'P' if ahead.starts_with(['L', 'N']) => &format!("\\{character}"),
            'p' | 'P'
                if ["{L}", "{Ll}", "{Lu}", "{Lo}", "{N}", "{Nd}", "{Z}"].iter().any(|name| ahead.starts_with(name)) =>
            {
                self.output.extend(['\\', character]);
                self.copy_through('}');
                return Ok(());
            }
            '1'..='9' if !ahead.starts_with(|next: char| next.is_ascii_digit()) => {
                return self.refuse("Terraform has no backreferences");
            }
            _ => {
                sure_that(character.is_ascii() && !character.is_alphanumeric())?;
                self.literal(character);
                return Ok(());
            }
        };
        self.output.push_str(translated);
        Ok(())
    }

    fn class(&mut self) -> Outcome<()> {
        self.output.push('[');
        self.output.extend(self.rest.next_if_eq(&'^'));
        if self.rest.next_if_eq(&']').is_some() {
            self.literal(']');
        }
        while let Some(character) = self.rest.next() {
            let next = self.rest.peek().copied();
            match character {
                ']' => {
                    self.output.push(']');
                    return Ok(());
                }
                '\\' => {
                    sure_that(next != Some('b'))?;
                    self.escape()?;
                }
                '[' if next == Some(':') => {
                    sure_that(self.ahead().contains(":]"))?;
                    self.output.push('[');
                    self.copy_through(']');
                }
                // The regex crate reads `--` as a difference of classes.
                '-' => {
                    sure_that(next != Some('-'))?;
                    self.output.push('-');
                }
                _ => self.literal(character),
            }
        }
        self.refuse("a `[` is never closed")
    }
}
