//! The words of names, and how far two names share them.

#[derive(Default)]
pub struct Words<'a>(Vec<&'a str>);

impl<'a> Words<'a> {
    /// Each word counts once, and a plural is the same word as its singular.
    pub fn of(names: &[&'a str]) -> Self {
        let mut words = Self::default();
        for word in names.iter().flat_map(|name| name.split(['_', '-'])) {
            let word = word.trim_end_matches('s');
            if !word.is_empty() && !words.has(word) {
                words.0.push(word);
            }
        }
        words
    }

    /// The share of these words that `other` has too, from 0 to 1.
    pub fn share_in(&self, other: &Words) -> f32 {
        ratio(self.shared_with(other), self.0.len())
    }

    /// The share of the words on both sides that the other side has too, from 0 to 1.
    pub fn likeness(&self, other: &Words) -> f32 {
        ratio(2 * self.shared_with(other), self.0.len() + other.0.len())
    }

    fn shared_with(&self, other: &Words) -> usize {
        self.0.iter().filter(|word| other.has(word)).count()
    }

    fn has(&self, word: &str) -> bool {
        self.0.iter().any(|own| own.eq_ignore_ascii_case(word))
    }
}

/// The share of `part` in `whole`, which is 0 for an empty whole.
pub fn ratio(part: usize, whole: usize) -> f32 {
    part as f32 / whole.max(1) as f32
}
