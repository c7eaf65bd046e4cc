//! Rewrites a regular expression in Go's dialect, which Terraform and its providers use, for the `regex` crate.
//!
//! In that crate `\w` is not ASCII, and classes nest and have operators.

use std::iter::Peekable;
use std::str::Chars;

const MAX_REPETITIONS: u32 = 1000;
/// The scripts that `\p` may name. The `regex` crate takes many names that Go refuses.
const SCRIPTS: [&str; 10] =
    ["Arabic", "Cyrillic", "Greek", "Han", "Hangul", "Hebrew", "Hiragana", "Katakana", "Latin", "Thai"];

#[derive(Debug, PartialEq)]
pub enum Untranslatable {
    /// Go refuses it, for this reason.
    Invalid(&'static str),
    /// The two dialects may read it differently.
    Unsure,
}

type Outcome<T> = Result<T, Untranslatable>;

pub fn translate(go: &str) -> Outcome<String> {
    Translator { rest: go.chars().peekable(), output: String::new() }.run()
}

fn invalid<T>(reason: &'static str) -> Outcome<T> {
    Err(Untranslatable::Invalid(reason))
}

fn sure_that(condition: bool) -> Outcome<()> {
    if condition { Ok(()) } else { Err(Untranslatable::Unsure) }
}

/// What a part of a class stands for. Only a single character can be an end of a range.
#[derive(PartialEq)]
enum Member {
    Single,
    Several,
}

struct Translator<'a> {
    rest: Peekable<Chars<'a>>,
    output: String,
}

impl Translator<'_> {
    fn run(mut self) -> Outcome<String> {
        let mut depth = 0_usize;
        let mut follows_repetition = false;
        while let Some(character) = self.rest.next() {
            let is_repetition = matches!(character, '*' | '+' | '?') || (character == '{' && self.has_count_ahead()?);
            sure_that(!(is_repetition && follows_repetition))?;
            follows_repetition = is_repetition;
            match character {
                '\\' => _ = self.escape()?,
                '[' => self.class()?,
                '(' => {
                    depth += 1;
                    self.group()?;
                }
                ')' if depth == 0 => return invalid("a `)` closes nothing"),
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
        if depth > 0 { invalid("a `(` is never closed") } else { Ok(self.output) }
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
            return invalid("Terraform has no lookahead or lookbehind");
        }
        let after_flags = ahead.trim_start_matches(['i', 'm', 's', 'U', '-']);
        sure_that(after_flags.starts_with([':', ')']) || ahead.starts_with('<') || ahead.starts_with("P<"))
    }

    fn escape(&mut self) -> Outcome<Member> {
        let Some(character) = self.rest.next() else { return invalid("it ends in a backslash") };
        let (translated, member) = match character {
            'd' => ("[0-9]", Member::Several),
            'D' => ("[^0-9]", Member::Several),
            'w' => ("[0-9A-Za-z_]", Member::Several),
            'W' => ("[^0-9A-Za-z_]", Member::Several),
            's' => (r"[\t\n\f\r ]", Member::Several),
            'S' => (r"[^\t\n\f\r ]", Member::Several),
            'b' => (r"(?-u:\b)", Member::Several),
            'a' | 'f' | 'n' | 'r' | 't' | 'v' | 'A' | 'z' => (&*format!("\\{character}"), Member::Single),
            'x' => {
                let digits = self.escape_argument(2);
                sure_that(digits.chars().all(|digit| digit.is_ascii_hexdigit()))?;
                self.output += &format!("\\x{{{digits}}}");
                return Ok(Member::Single);
            }
            'p' | 'P' => {
                let name = self.escape_argument(1);
                sure_that(is_category(&name) || SCRIPTS.contains(&name.as_str()))?;
                self.output += &format!("\\{character}{{{name}}}");
                return Ok(Member::Several);
            }
            '1'..='9' if !self.rest.peek().is_some_and(char::is_ascii_digit) => {
                return invalid("Terraform has no backreferences");
            }
            _ => {
                sure_that(character.is_ascii() && !character.is_alphanumeric())?;
                self.literal(character);
                return Ok(Member::Single);
            }
        };
        self.output.push_str(translated);
        Ok(member)
    }

    /// The text in the braces that come next, or else `length` characters. It is empty if the pattern ends too soon.
    fn escape_argument(&mut self, length: usize) -> String {
        let ahead = self.ahead();
        let (argument, taken) = match ahead.strip_prefix('{').and_then(|inner| inner.split_once('}')) {
            Some((inner, _)) => (inner.to_owned(), inner.chars().count() + 2),
            None => (ahead.chars().take(length).collect(), length),
        };
        if self.rest.by_ref().take(taken).count() == taken { argument } else { String::new() }
    }

    fn class(&mut self) -> Outcome<()> {
        self.output.push('[');
        self.output.extend(self.rest.next_if_eq(&'^'));
        // A `]` that comes first is a member.
        loop {
            let member = self.member(true)?;
            if member == Member::Single && self.rest.peek() == Some(&'-') && !self.ahead().starts_with("-]") {
                self.output.extend(self.rest.next());
                sure_that(self.member(false)? == Member::Single)?;
            }
            if self.rest.next_if_eq(&']').is_some() {
                self.output.push(']');
                return Ok(());
            }
        }
    }

    /// `may_be_named` allows a class such as `[:alpha:]`, which cannot end a range.
    fn member(&mut self, may_be_named: bool) -> Outcome<Member> {
        let Some(character) = self.rest.next() else { return invalid("a `[` is never closed") };
        match (character, self.rest.peek()) {
            ('\\', next) => {
                sure_that(next != Some(&'b'))?;
                self.escape()
            }
            ('[', Some(':')) if may_be_named => {
                sure_that(self.ahead().contains(":]"))?;
                self.output.push('[');
                self.copy_through(']');
                Ok(Member::Several)
            }
            _ => {
                self.literal(character);
                Ok(Member::Single)
            }
        }
    }
}

/// Whether it has the form of a general category, such as `L` or `Nd`.
fn is_category(name: &str) -> bool {
    matches!(
        name.as_bytes(),
        [b'C' | b'L' | b'M' | b'N' | b'P' | b'S' | b'Z']
            | [b'C' | b'L' | b'M' | b'N' | b'P' | b'S' | b'Z', b'a'..=b'z']
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn matches(go: &str, text: &str) -> bool {
        regex::Regex::new(&translate(go).unwrap()).unwrap().is_match(text)
    }

    #[test]
    fn keeps_the_meaning_where_the_syntaxes_differ() {
        assert!(matches(r"^[\w-.]+$", "a-b.c") && !matches(r"^[\w-.]+$", "é"));
        assert!(matches(r"^[a-z0-9-_]+$", "a-_") && !matches(r"^[a-z0-9-_]+$", "A"));
        assert!(matches(r"^[a&&b[~~]+$", "a&[~b"));
        assert!(matches(r"^[+--]\<[]x]$", ",<]"));
        assert!(matches(r"^[[:alpha:]\p{N}-]+$", "a٣-"));
        assert!(matches(r"^[^\s]\x41[\x20-\x7E]$", "\u{a0}Az"));
    }

    #[test]
    fn tells_what_go_refuses_from_what_is_in_doubt() {
        assert_eq!(translate("[a"), invalid("a `[` is never closed"));
        assert_eq!(translate(r"(a)\1"), invalid("Terraform has no backreferences"));
        for doubtful in [r"[+-\d]", r"\p{Alphabetic}", r"\Qa\E", "a**"] {
            assert_eq!(translate(doubtful), Err(Untranslatable::Unsure), "{doubtful}");
        }
    }
}
