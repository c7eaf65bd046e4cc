//! The keys and values of a topic's `config`, with durations and sizes in words.

use crate::ide::assists::phrases::joined;
use crate::ide::assists::{Enclosing, Suggestion};
use crate::rules::kafka::{Dialect, TopicSetting};
use crate::rules::listed;
use crate::syntax::Name;
use crate::value::Value;

const SECOND: i64 = 1000;
const MINUTE: i64 = 60 * SECOND;
const HOUR: i64 = 60 * MINUTE;
const DAY: i64 = 24 * HOUR;
const TIME_UNITS: [(i64, &str); 5] =
    [(DAY, "day"), (HOUR, "hour"), (MINUTE, "minute"), (SECOND, "second"), (1, "millisecond")];
const SIZE_UNITS: [(i64, &str); 4] = [(1 << 40, "TiB"), (1 << 30, "GiB"), (1 << 20, "MiB"), (1 << 10, "KiB")];

const USUAL_DURATIONS: [i64; 8] = [MINUTE, 10 * MINUTE, HOUR, DAY, 3 * DAY, 7 * DAY, 14 * DAY, 30 * DAY];
const USUAL_MESSAGE_SIZES: [i64; 4] = [1 << 20, 2 << 20, 4 << 20, 8 << 20];
const USUAL_LOG_SIZES: [i64; 5] = [10 << 20, 100 << 20, 512 << 20, 1 << 30, 10 << 30];

pub fn keys(dialect: Dialect) -> Vec<Suggestion> {
    let editable = TopicSetting::all(dialect).filter(|setting| setting.is_editable());
    editable.map(|setting| Suggestion::new(setting.key, &documentation(setting))).collect()
}

pub fn values(dialect: Dialect, key: &str) -> Option<Vec<Suggestion>> {
    let setting = TopicSetting::named(dialect, key)?;
    let mut texts: Vec<String> = setting.choices().into_iter().map(String::from).collect();
    match setting.kind() {
        "boolean" => texts.extend(["true", "false"].map(String::from)),
        "list" if texts.len() > 1 => texts.push(texts.join(",")),
        _ if key.ends_with(".ms") => texts.extend(in_range(setting, &USUAL_DURATIONS)),
        _ if key.ends_with("message.bytes") => texts.extend(in_range(setting, &USUAL_MESSAGE_SIZES)),
        _ if key.ends_with(".bytes") && !key.contains("index") => texts.extend(in_range(setting, &USUAL_LOG_SIZES)),
        _ => {}
    }
    texts.extend(setting.special_values().map(|(number, _)| number.to_owned()));
    let suggest = |text: String| Suggestion { documentation: in_words(setting, &text), text: Name::from(text) };
    Some(texts.into_iter().map(suggest).collect())
}

/// What the setting is for, after its value in words if every instance has the same one.
pub fn describe(enclosing: &Enclosing, dialect: Dialect, key: &str) -> Option<String> {
    let setting = TopicSetting::named(dialect, key)?;
    let mut values =
        enclosing.resource.instances.iter().map(|it| public_entry(&it.body.argument("config")?.value, key));
    let shared = values.next().flatten().filter(|first| values.all(|other| other.as_ref() == Some(first)));
    let documentation = documentation(setting);
    Some(match shared.and_then(|text| in_words(setting, &text)).filter(|words| !documentation.contains(words)) {
        Some(words) => format!("{words}\n\n{documentation}"),
        None => documentation,
    })
}

/// An argument of an Aiven topic's `config` block in words. It is named as Kafka's key is, with `_` for each dot.
pub fn aiven_argument(enclosing: &Enclosing, argument: &str) -> Option<String> {
    let setting = TopicSetting::named(Dialect::Aiven, &argument.replace('_', "."))?;
    let given =
        enclosing.view().given(argument).filter(|it| enclosing.resource.instances.len() == 1 || !it.varies())?;
    in_words(setting, &public_text(given.value())?)
}

fn public_entry(config: &Value, key: &str) -> Option<String> {
    public_text(config.fields()?.get(key).filter(|_| !config.marks.sensitive)?)
}

fn public_text(value: &Value) -> Option<String> {
    let text = value.as_str().map(ToString::to_string).or_else(|| Some(value.as_number()?.to_string()));
    text.filter(|_| !value.marks.sensitive)
}

fn documentation(setting: TopicSetting) -> String {
    let mut sentences = vec![setting.meaning().to_owned()];
    match (setting.choices(), setting.bound("min"), setting.bound("max")) {
        (choices, ..) if !choices.is_empty() => sentences.push(format!("It takes {}.", listed(choices, "or"))),
        (_, Some(min), Some(max)) => sentences.push(format!("It takes {min} to {max}.")),
        (_, Some(min @ 1..), None) => sentences.push(format!("It takes {min} or more.")),
        _ => {}
    }
    sentences.extend(setting.special_values().map(|(number, meaning)| format!("{number} is {meaning}.")));
    sentences.join(" ")
}

fn in_range(setting: TopicSetting, amounts: &[i64]) -> impl Iterator<Item = String> {
    let widest = if setting.kind() == "int" { i32::MAX.into() } else { i64::MAX };
    let range = setting.bound("min").unwrap_or(0)..=setting.bound("max").unwrap_or(widest);
    amounts.iter().filter(move |amount| range.contains(amount)).map(i64::to_string)
}

/// A sentence such as "604800000 is 7 days." Returns `None` for a value that needs no explaining.
fn in_words(setting: TopicSetting, text: &str) -> Option<String> {
    let special = setting.special_values().find(|(number, _)| *number == text);
    let words = match (special, text.parse::<i64>().ok()?) {
        (Some((_, meaning)), _) => meaning.to_owned(),
        (_, i64::MAX) => "in effect no limit".to_owned(),
        (_, amount @ SECOND..) if setting.key.ends_with(".ms") => duration(amount),
        (_, amount) if setting.key.ends_with(".bytes") => size(amount)?,
        _ => return None,
    };
    Some(format!("{text} is {words}."))
}

fn duration(milliseconds: i64) -> String {
    let (mut parts, mut rest) = (Vec::new(), milliseconds);
    for (length, unit) in TIME_UNITS {
        match rest / length {
            0 => {}
            1 => parts.push(format!("1 {unit}")),
            count => parts.push(format!("{count} {unit}s")),
        }
        rest %= length;
    }
    joined(parts, ", ", " and ")
}

/// Returns `None` for less than a KiB.
fn size(bytes: i64) -> Option<String> {
    let (length, unit) = SIZE_UNITS.into_iter().find(|(length, _)| bytes >= *length)?;
    Some(match bytes % length {
        0 => format!("{} {unit}", bytes / length),
        _ => format!("about {:.1} {unit}", bytes as f64 / length as f64),
    })
}
