//! One place in an attribute that samples are put in, with every verdict on it so far.

use regex::regex;

use super::batch::Mailbox;
use crate::plugin::Complaint;
use crate::schema::Facts;
use crate::value::{Number, Value};

/// No name, keyword or format looks like this.
pub const FOREIGN: &str = "~Zq xJ!;";

/// Where a sample goes in the attribute's value.
pub enum Slot {
    Whole,
    /// It is the one element of a list or set.
    Element,
    /// It is the one key of a map, with this value.
    Key(Value),
    /// It is the one value of a map, at this key.
    Entry(&'static str),
}

pub struct Specimen<'a> {
    mailbox: &'a Mailbox,
    slot: Slot,
    /// Each sample, with the tidied texts of its errors.
    history: Vec<(Value, Vec<String>)>,
    /// An SDKv2 validator sees one value, but one of the framework, known by its detail text, can see them all.
    may_see_others: bool,
}

pub trait Sample {
    fn value(&self) -> Value;
}

impl Sample for &str {
    fn value(&self) -> Value {
        Value::string(*self)
    }
}

impl Sample for f64 {
    fn value(&self) -> Value {
        Value::number(Number::parse(&self.to_string()).unwrap_or_else(|| 0.into()))
    }
}

impl<'a> Specimen<'a> {
    pub fn new(mailbox: &'a Mailbox, slot: Slot) -> Self {
        Self { mailbox, slot, history: Vec::new(), may_see_others: false }
    }

    /// The texts of the errors, without their echo of a long or odd sample.
    pub async fn errors(&mut self, sample: impl Sample) -> Vec<String> {
        let sample = sample.value();
        if let Some((_, errors)) = self.history.iter().find(|(earlier, _)| *earlier == sample) {
            return errors.clone();
        }
        // A fraction for an integer can end the whole validation, and other samples would then seem to pass.
        let is_fraction = sample.as_number().is_some_and(|number| number.to_f64().fract() != 0.0);
        let verdict = self.mailbox.ask(self.wrap(&sample), is_fraction).await;
        self.may_see_others |= verdict.iter().any(|complaint| !complaint.detail.is_empty());
        let errors = texts(&sample, &verdict);
        self.history.push((sample, errors.clone()));
        errors
    }

    pub async fn accepts(&mut self, sample: impl Sample) -> bool {
        self.errors(sample).await.is_empty()
    }

    pub async fn accepts_any<S: Sample>(&mut self, samples: impl IntoIterator<Item = S>) -> bool {
        for sample in samples {
            if self.accepts(sample).await {
                return true;
            }
        }
        false
    }

    fn accepted(&self) -> impl Iterator<Item = &Value> {
        self.history.iter().filter(|(_, errors)| errors.is_empty()).map(|(sample, _)| sample)
    }

    pub fn accepted_strings(&self) -> impl Iterator<Item = &str> {
        self.accepted().filter_map(|sample| Some(sample.as_str()?.as_str()))
    }

    pub fn has_accepted(&self) -> bool {
        self.accepted().next().is_some()
    }

    /// The errors that were the only one of a sample. Where a value may take one of several forms, each form adds an
    /// error, so these are rules for every value.
    pub fn lone_errors(&self) -> impl Iterator<Item = &str> {
        self.history.iter().filter(|(_, errors)| errors.len() == 1).map(|(_, errors)| errors[0].as_str())
    }

    pub fn has_stood_alone(&self, error: &str) -> bool {
        self.lone_errors().any(|lone| without_echo(lone) == without_echo(error))
    }

    pub fn admits_all_accepted(&self, facts: &Facts) -> bool {
        self.accepted().all(|sample| facts.check(sample).is_none())
    }

    /// Whether the facts admit all that has passed, and the verdicts also hold without the other attributes' samples.
    pub async fn bears_out(&self, facts: &Facts) -> bool {
        self.admits_all_accepted(facts) && (!self.may_see_others || self.repeats_verdicts(true).await)
    }

    /// Sends a sample that passed and one that failed again, and returns whether they fare the same.
    pub async fn repeats_verdicts(&self, alone: bool) -> bool {
        for was_accepted in [true, false] {
            let witness = self.history.iter().find(|(_, errors)| errors.is_empty() == was_accepted);
            if let Some((sample, _)) = witness
                && self.mailbox.ask(self.wrap(sample), alone).await.is_empty() != was_accepted
            {
                return false;
            }
        }
        true
    }

    pub fn moved_to(self, slot: Slot) -> Self {
        Self { slot, ..self }
    }

    fn wrap(&self, sample: &Value) -> Value {
        match &self.slot {
            Slot::Whole => sample.clone(),
            Slot::Element => Value::tuple(vec![sample.clone()]),
            Slot::Key(value) => Value::object([(sample.as_str().cloned().unwrap_or_default(), value.clone())].into()),
            Slot::Entry(key) => Value::object([((*key).into(), sample.clone())].into()),
        }
    }
}

fn texts(sample: &Value, verdict: &[Complaint]) -> Vec<String> {
    let echo = sample.as_str().filter(|text| text.len() >= FOREIGN.len());
    let texts = verdict.iter().map(|complaint| tidy(complaint, echo.map(|echo| echo.as_str())));
    // The empty string is tested in any case, so an error that only offers it says nothing.
    let offers_empty = regex!(r#"to be an empty string|be one of:? \[""\]"#);
    let (offers, mut others): (Vec<_>, Vec<_>) = texts.partition(|text| offers_empty.is_match(text));
    others.dedup();
    if others.is_empty() { offers } else { others }
}

/// Drops what varies with the sample and its place, so that what is left speaks of the rule.
fn tidy(complaint: &Complaint, echo: Option<&str>) -> String {
    let places = regex!(
        r#"(?s:(?:Attribute|Path:) [a-z0-9_.\[\]]*\[Value\(.*\)\][a-z0-9_.\[\]]*)|[a-z][a-z0-9_]*(?:\.[0-9]+|\[[0-9]+\])[a-z0-9_.\[\]]*\b\]?"#
    );
    let text = echo.map_or_else(|| complaint.text(), |echo| complaint.text().replace(echo, ""));
    // A list or a regular expression may hold something that looks like a path, and comes after the real one.
    let rule = text.find(['^', '\n']).into_iter().chain(text.find(" [")).chain(text.find("regular expression")).min();
    match places.find(&text).filter(|place| rule.is_none_or(|rule| place.start() < rule)) {
        Some(place) => format!("{}_{}", &text[..place.start()], &text[place.end()..]),
        None => text,
    }
}

/// The standard errors end with the value, which stays in the text if it is short.
fn without_echo(error: &str) -> &str {
    error.rsplit_once(", got").map_or(error, |(rule, _)| rule)
}

/// Words that an error puts in quotes, which may be values that are allowed besides.
pub fn quoted_words(errors: &[String]) -> Vec<String> {
    let quoted = regex!(r#""([^"]{0,40})"|'([^']{0,40})'|`([^`]{0,40})`"#);
    let quotes = errors.iter().flat_map(|error| quoted.captures_iter(error));
    quotes.filter_map(|quote| Some(quote.iter().skip(1).flatten().next()?.as_str().to_owned())).take(6).collect()
}
