//! Finds what a misspelt word was meant to be.

use std::cmp::Reverse;

/// The candidate that differs from `word` only in case, `_` and `-`, or else by a few edits.
///
/// The answer is never `word` itself, and does not depend on the order of the candidates.
pub fn nearest<'a, Candidate>(word: &str, candidates: impl IntoIterator<Item = &'a Candidate>) -> Option<&'a str>
where
    Candidate: AsRef<str> + ?Sized + 'a,
{
    let wanted: String = letters(word).collect();
    let wanted_length = wanted.chars().count();
    let rank = |candidate: &'a str| {
        let length = letters(candidate).count();
        let budget = edit_budget(length.max(wanted_length));
        if candidate == word || length.abs_diff(wanted_length) > budget {
            return None;
        }
        let offered: String = letters(candidate).collect();
        let distance =
            if budget == 0 { usize::from(wanted != offered) } else { strsim::osa_distance(&wanted, &offered) };
        let shared_prefix = word.chars().zip(candidate.chars()).take_while(|(left, right)| left == right).count();
        (distance <= budget).then_some((distance, Reverse(shared_prefix), candidate))
    };
    candidates.into_iter().filter_map(|candidate| rank(candidate.as_ref())).min().map(|(_, _, candidate)| candidate)
}

fn letters(word: &str) -> impl Iterator<Item = char> {
    word.chars().filter(|letter| !matches!(letter, '_' | '-')).flat_map(char::to_lowercase)
}

fn edit_budget(length: usize) -> usize {
    match length {
        3..=5 => 1,
        6..=12 => 2,
        13..=128 => 3,
        // Any two short words are an edit or two apart, and comparing long texts takes quadratic time.
        _ => 0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn suggests_only_what_is_close() {
        let candidates = ["on", "off", "name", "names", "instance_type", "DescribeConfigs", "Describe", "azurerm_lb"];
        for (word, expected) in [
            ("instance_typ", Some("instance_type")),
            ("DESCRIBE_CONFIGS", Some("DescribeConfigs")),
            ("nmae", Some("name")),
            ("name", Some("names")),
            ("ON", Some("on")),
            ("of", Some("off")),
            ("id", None),
            ("azurerm_foo", None),
            ("", None),
        ] {
            assert_eq!(nearest(word, candidates), expected, "{word}");
        }
    }

    #[test]
    fn breaks_ties_whatever_the_order() {
        assert_eq!(nearest("cart", ["part", "card", "care"]), Some("card"));
        assert_eq!(nearest("cart", ["care", "card", "part"]), Some("card"));
    }
}
