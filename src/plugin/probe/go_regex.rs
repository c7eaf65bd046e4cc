//! Regular expressions in Go's syntax, as providers quote them.

use regex_syntax::hir::{Class, Hir, HirKind};

/// The same expression for the `regex` crate, whose `\w` is not ASCII and whose classes nest and have operators.
pub fn translate(go: &str) -> Option<String> {
    let mut rust = String::new();
    let mut characters = go.chars().peekable();
    let mut class: Option<ClassPosition> = None;
    while let Some(character) = characters.next() {
        let mut is_single = true;
        match (character, class) {
            ('\\', _) => match characters.next()? {
                letter @ ('d' | 'w' | 's' | 'D' | 'W' | 'S') => {
                    let members = match letter.to_ascii_lowercase() {
                        'd' => "0-9",
                        'w' => "0-9A-Za-z_",
                        _ => r"\t\n\f\r ",
                    };
                    rust += &format!("[{}{members}]", if letter.is_uppercase() { "^" } else { "" });
                    is_single = false;
                }
                letter @ ('p' | 'P' | 'x') if characters.peek() == Some(&'{') => {
                    let name: String = characters.by_ref().take_while(|&next| next != '}').collect();
                    rust += &format!("\\{letter}{name}}}");
                    is_single = letter == 'x';
                }
                'x' => rust += &format!("\\x{}{}", characters.next()?, characters.next()?),
                letter @ ('t' | 'n' | 'r' | 'f' | 'v' | 'A' | 'z') => rust += &format!("\\{letter}"),
                letter if letter.is_alphanumeric() => return None,
                literal => rust += &regex::escape(&literal.to_string()),
            },
            ('[', None) => {
                rust.push('[');
                rust.extend(characters.next_if_eq(&'^'));
                class = Some(ClassPosition::Start);
                continue;
            }
            ('[', Some(_)) if characters.peek() == Some(&':') => {
                let name: String = characters.by_ref().take_while(|&next| next != ']').collect();
                rust += &format!("[{}:]", name.strip_suffix(':')?);
                is_single = false;
            }
            (']', Some(position)) if position != ClassPosition::Start => {
                rust.push(']');
                class = None;
            }
            ('-', Some(ClassPosition::AfterSingle)) if characters.peek() != Some(&']') => {
                rust.push('-');
                class = Some(ClassPosition::InRange);
                continue;
            }
            (_, Some(_)) => rust += &regex::escape(&character.to_string()),
            (_, None) => rust.push(character),
        }
        class = class.map(|position| match position {
            ClassPosition::InRange => ClassPosition::AfterSeveral,
            _ if is_single => ClassPosition::AfterSingle,
            _ => ClassPosition::AfterSeveral,
        });
    }
    Some(rust)
}

/// Decides whether a `-` makes a range.
#[derive(Clone, Copy, PartialEq)]
enum ClassPosition {
    Start,
    AfterSingle,
    InRange,
    AfterSeveral,
}

/// A short text that matches.
pub fn example(regex: &str) -> Option<String> {
    spell(&regex_syntax::parse(regex).ok()?)
}

fn spell(expression: &Hir) -> Option<String> {
    match expression.kind() {
        HirKind::Empty | HirKind::Look(_) => Some(String::new()),
        HirKind::Literal(literal) => String::from_utf8(literal.0.to_vec()).ok(),
        HirKind::Class(Class::Unicode(class)) => {
            let has = |wanted: &char| class.iter().any(|range| (range.start()..=range.end()).contains(wanted));
            ['a', '1', 'A'].into_iter().find(has).or(class.iter().next().map(|range| range.start())).map(String::from)
        }
        HirKind::Class(Class::Bytes(_)) => None,
        HirKind::Repetition(repetition) => {
            let count = repetition.min.max(1).min(repetition.max.unwrap_or(u32::MAX));
            Some(spell(&repetition.sub)?.repeat(count as usize)).filter(|text| text.len() <= 4096)
        }
        HirKind::Capture(capture) => spell(&capture.sub),
        HirKind::Concat(parts) => parts.iter().map(spell).collect(),
        HirKind::Alternation(choices) => choices.iter().filter_map(spell).find(|text| !text.is_empty()),
    }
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
    fn spells_a_match() {
        assert_eq!(example(r"^(?:sg|vpc)-[0-9a-f]{3,}(\.[A-Z]+)?$").unwrap(), "sg-aaa.A");
    }
}
