//! The probe against validators that speak as SDKv2 does, and mislead as real ones do.

use expect_test::{Expect, expect};

use super::*;
use crate::plugin::ComplaintStep;
use crate::schema::AttributeSchema;
use crate::value::Type;

type Validator = fn(&str) -> Vec<String>;

fn schema<'a>(ty: &Type, names: impl IntoIterator<Item = &'a str>) -> BlockSchema {
    let attribute = AttributeSchema { ty: ty.clone(), optional: true, ..AttributeSchema::default() };
    BlockSchema {
        attributes: names.into_iter().map(|name| (name.into(), attribute.clone())).collect(),
        ..Default::default()
    }
}

fn complaint(name: &str, summary: &str, detail: &str) -> Complaint {
    let path = vec![ComplaintStep::Attribute(name.into())];
    Complaint { summary: summary.into(), detail: detail.into(), path, ..Complaint::default() }
}

fn unless(is_valid: bool, error: &str) -> Vec<String> {
    Vec::from_iter((!is_valid).then(|| error.to_owned()))
}

fn described(facts: &Facts) -> String {
    let allowed = facts.allowed.iter().map(|allowed| {
        let traits =
            [(allowed.open, " open"), (allowed.ignore_case, " any case"), (!allowed.unlisted.is_empty(), " or empty")];
        traits.iter().filter(|(holds, _)| *holds).fold(allowed.describe(), |text, (_, name)| text + name)
    });
    let unit = if facts.counts_characters { " characters" } else { "" };
    let parts = allowed
        .chain(facts.range.iter().map(|range| range.describe()))
        .chain(facts.length.iter().map(|length| format!("length {}{unit}", length.describe())))
        .chain(facts.pattern.iter().chain(&facts.forbidden).map(|pattern| pattern.meaning.clone()))
        .chain(facts.keys.iter().map(|keys| format!("keys ({})", described(keys))));
    parts.collect::<Vec<_>>().join("; ")
}

fn summary(discoveries: &Discoveries) -> String {
    let facts = discoveries.facts.iter().map(|(path, facts)| format!("{path}: {}\n", described(facts)));
    let relations =
        discoveries.relations.iter().map(|it| format!("{} {:?} {}\n", it.subject, it.kind, it.others.join(" ")));
    facts.chain(relations).collect()
}

fn check(ty: Type, validators: &[(&str, Validator)], expected: Expect) {
    let discoveries = probe(&schema(&ty, validators.iter().map(|(name, _)| *name)), &mut |body| {
        let mut complaints = Vec::new();
        for (name, validator) in validators {
            let Some(value) = body.fields().unwrap().get(*name) else { continue };
            let text = value.as_str().map_or_else(|| value.as_number().unwrap().to_string(), ToString::to_string);
            complaints.extend(validator(&text).iter().map(|error| complaint(name, error, "")));
        }
        Ok(complaints)
    });
    expected.assert_eq(&summary(&discoveries.unwrap()));
}

#[test]
fn a_list_counts_as_far_as_resending_confirms_it() {
    const LIST: &str = r#"expected a to be one of ["Red" "Blue"]"#;
    check(
        Type::String,
        &[
            ("plain", |text| unless(["Red", "Blue"].contains(&text), LIST)),
            ("any_case", |text| unless(["red", "blue", ""].contains(&&*text.to_lowercase()), LIST)),
            ("or_pattern", |text| match text == "Red" || text.starts_with("id-") {
                true => vec![],
                false => vec![LIST.into(), "must start with id-".into()],
            }),
            ("segment", |text| unless(text == "Red/1", LIST)),
            ("spaces", |text| unless(["All Upfront", "None"].contains(&text), "Valid Values: [All Upfront None ]")),
        ],
        expect![[r#"
            any_case: one of `Red`, `Blue` any case or empty
            or_pattern: `Red` open
            plain: one of `Red`, `Blue`
            segment: length at least 1
            spaces: one of `None`, `All Upfront`
        "#]],
    );
}

#[test]
fn a_printed_number_is_a_bound_only_if_nothing_passes_beyond_it() {
    fn number(text: &str) -> f64 {
        text.parse().unwrap()
    }
    check(
        Type::Number,
        &[
            ("range", |text| unless((1.0..=5.0).contains(&number(text)), "expected a to be in the range (1 - 5)")),
            ("step", |text| unless(number(text) % 60.0 == 0.0, "expected a to be divisible by 60")),
            ("unprinted", |text| unless(text == "-1" || (7.0..=30.0).contains(&number(text)), "must be 7-30 days")),
            ("positive", |text| unless(number(text) > 0.0, "must be positive")),
            ("listed", |text| unless(["2", "4"].contains(&text), "expected a to be one of [2 4]")),
        ],
        expect![[r#"
            listed: one of `2`, `4`
            positive: at least 0
            range: between 1 and 5
            unprinted: between -1 and 30
        "#]],
    );
}

#[test]
fn lengths_and_patterns_leave_room_for_other_forms() {
    fn is_plain(text: &str) -> bool {
        text.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit())
    }
    const LENGTH: &str = "expected length of a to be in the range (3 - 24)";
    check(
        Type::String,
        &[
            ("bytes", |text| unless((3..=24).contains(&text.len()), LENGTH)),
            ("characters", |text| unless((3..=24).contains(&text.chars().count()), LENGTH)),
            ("labels", |text| unless(text.split('.').all(|label| label.len() <= 63), "at most 63 characters")),
            ("alphabet", |text| unless(is_plain(text), "can only consist of lowercase letters and numbers")),
            ("name_or_arn", |text| match is_plain(text) || text.starts_with("arn:") {
                true => vec![],
                false => vec!["only lowercase letters".into(), "is an invalid ARN".into()],
            }),
            ("arn", |text| unless(text.is_empty() || text.starts_with("arn:"), "is an invalid ARN")),
            ("arn_or_star", |text| unless(text == "*" || text.starts_with("arn:"), "is an invalid ARN")),
            ("quoted", |text| unless(is_plain(text), r#"doesn't match regexp "^[a-z\\d]*$""#)),
            ("misquoted", |text| unless(is_plain(&text.to_lowercase()), r#"doesn't match regexp "^[a-z]*$""#)),
        ],
        expect![[r#"
            alphabet: free of spaces, `!`, `/`, `_`, `.`, `-` and upper-case letters
            arn: an ARN
            arn_or_star: length at least 1
            bytes: length between 3 and 24
            characters: length between 3 and 24 characters
            misquoted: free of spaces and `!`
            quoted: a match for `^[a-z\d]*$`
        "#]],
    );
}

#[test]
fn a_length_counts_beside_a_pattern_but_not_beside_another_form() {
    fn length(text: &str) -> Vec<String> {
        unless((3..=24).contains(&text.len()), "expected length of a to be in the range (3 - 24)")
    }
    fn is_path(text: &str) -> Vec<String> {
        unless(text.starts_with('/'), "invalid value for a (path must begin with /)")
    }
    check(
        Type::String,
        &[
            ("both", |text| [length(text), is_path(text)].concat()),
            ("either", |text| match length(text).is_empty() || is_path(text).is_empty() {
                true => vec![],
                false => [length(text), is_path(text)].concat(),
            }),
            ("path_or_arn", |text| {
                match text.starts_with("arn:") || (length(text).is_empty() && text.starts_with('/')) {
                    true => vec![],
                    false => [length(text), is_path(text), vec!["is an invalid ARN".into()]].concat(),
                }
            }),
            ("unanchored", |text| unless(text.contains("s3://"), "must begin with s3://")),
            ("any_case", |text| unless(text.to_lowercase().starts_with("aws-"), "must begin with 'AWS-'")),
        ],
        expect![[r#"
            any_case: length at least 1
            both: length between 3 and 24; a value that starts with `/`
            either: length at least 1
            path_or_arn: length at least 1; a value that starts with `/` or an ARN
            unanchored: length at least 1
        "#]],
    );
}

#[test]
fn finds_what_a_name_must_not_be() {
    fn identifier(text: &str) -> Vec<String> {
        let is_plain = text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
        [
            unless(is_plain, "only alphanumeric characters and hyphens"),
            unless(text.starts_with(char::is_alphabetic), "must begin with a letter"),
            unless(!text.contains("--"), "cannot contain two consecutive hyphens"),
            unless(!text.ends_with('-'), "cannot end with a hyphen"),
        ]
        .concat()
    }
    const RESERVED: &str = "expected a to not be any of [admin root guest]";
    check(
        Type::String,
        &[
            ("edges", identifier),
            ("edges_or_account", |text| if text == "123456789012" { vec![] } else { identifier(text) }),
            ("group_name", |text| unless(!text.starts_with("sg-"), r#"cannot begin with "sg-""#)),
            ("user_name", |text| unless(!["admin", "root"].contains(&text), RESERVED)),
            ("no_match", |text| unless(!text.contains('<'), r#"expected a to not match regular expression "<""#)),
            ("none_of", |text| unless(!text.contains(['/', '^']), r#"expected a to not contain any of "/^""#)),
        ],
        expect![[r#"
            edges: length at least 1; free of spaces, `!`, `/`, `_` and `.`; a value that does not start with a digit; a value that does not start with `-`; a value that does not end with `-`; free of `--`
            edges_or_account: length at least 1; free of spaces, `!`, `/`, `_` and `.`; a value that does not start with `-`; a value that does not end with `-`; free of `--`
            group_name: a value that does not start with `sg-`
            no_match: free of any match for `<`
            none_of: free of the characters `/^`
            user_name: a value that is not reserved
        "#]],
    );
}

#[test]
fn tells_the_keys_of_a_map_from_its_values() {
    type EntryValidator = fn(&str, &str) -> Vec<String>;
    let validators: [(&str, EntryValidator); 5] = [
        ("tags", |key, value| {
            let key_errors = unless(key.len() <= 12, "a key can have 12 characters");
            [key_errors, unless(value.len() <= 20, "a value can have 20 characters")].concat()
        }),
        ("listed_keys", |key, _| unless(key == "cpu", r#"expected a to be one of ["cpu"]"#)),
        ("listed_values", |_, value| unless(value == "on", r#"expected a to be one of ["on"]"#)),
        ("needs_a_key", |key, _| unless(key == "region", "lacks the key region")),
        ("by_key", |key, value| unless(key != "abc" || !value.is_empty(), "is empty")),
    ];
    let discoveries = probe(&schema(&Type::map(Type::String), validators.map(|(name, _)| name)), &mut |body| {
        let mut complaints = Vec::new();
        for (name, validator) in validators {
            for (key, value) in body.fields().unwrap().get(name).and_then(Value::fields).into_iter().flatten() {
                let errors = validator(key, value.as_str().unwrap());
                complaints.extend(errors.iter().map(|error| complaint(name, error, "")));
            }
        }
        Ok(complaints)
    });
    expect![[r#"
        listed_keys: keys (`cpu`)
        listed_values: `on`
        tags: length at most 20; keys (length at most 12)
    "#]]
    .assert_eq(&summary(&discoveries.unwrap()));
}

#[test]
fn a_fraction_that_ends_the_validation_hides_no_other_error() {
    let mut schema = schema(&Type::String, ["color"]);
    schema.attributes.append(&mut self::schema(&Type::Number, ["count"]).attributes);
    let discoveries = probe(&schema, &mut |body| {
        let fields = body.fields().unwrap();
        let count = fields.get("count").map_or(1.0, |count| count.as_number().unwrap().to_f64());
        if count.fract() != 0.0 {
            let (summary, detail) = ("Value Conversion Error".into(), "it is not an integer".into());
            return Ok(vec![Complaint { summary, detail, ..Complaint::default() }]);
        }
        let is_red = fields.get("color").is_none_or(|color| color.as_str().unwrap() == "red");
        let errors = [
            (!is_red).then(|| complaint("color", "Invalid", r#"must be one of: ["red"]"#)),
            (!(1.0..=10.0).contains(&count)).then(|| complaint("count", "Invalid", "must be between 1 and 10")),
        ];
        Ok(errors.into_iter().flatten().collect())
    });
    assert_eq!(summary(&discoveries.unwrap()), "color: `red`\ncount: between 1 and 10\n");
}

#[test]
fn finds_each_relation_and_the_values_that_they_hide() {
    let discoveries = probe(&schema(&Type::String, ["a", "b", "c", "key", "user", "x", "y"]), &mut |body| {
        let fields = body.fields().unwrap();
        let has = |name: &str| fields.contains_key(name);
        let mut complaints = Vec::new();
        if let Some(rival) = ["b", "c"].into_iter().find(|rival| has("a") && has(rival)) {
            complaints.push(complaint(
                "a",
                "Conflicting configuration arguments",
                &format!(r#""a": conflicts with {rival}"#),
            ));
        } else if fields.get("a").is_some_and(|value| value.as_str().unwrap() != "on") {
            complaints.push(complaint("a", r#"expected a to be one of ["on"]"#, ""));
        }
        if has("key") && !has("user") {
            complaints.push(complaint(
                "key",
                "Missing required argument",
                r#""key": all of `key,user` must be specified"#,
            ));
        }
        if has("x") == has("y") {
            complaints.push(complaint(
                "x",
                "Invalid combination of arguments",
                r#""x": one of `x,y` must be specified"#,
            ));
        }
        // This error depends on a value, so it is not a relation.
        if has("b") && fields.get("c").is_some_and(|value| value.as_str().unwrap() == "abc") {
            complaints.push(complaint("b", "Conflicting configuration arguments", r#""b": conflicts with c"#));
        }
        Ok(complaints)
    });
    expect![[r#"
        a: `on`
        a ConflictsWith b c
        key RequiredWith user
        x ExactlyOneOf y
    "#]]
    .assert_eq(&summary(&discoveries.unwrap()));
}

#[test]
fn goes_around_what_crashes_and_fails_on_a_timeout() {
    let schema = schema(&Type::String, ["fatal", "name"]);
    let discoveries = probe(&schema, &mut |body| match body.fields().unwrap() {
        fields if fields.contains_key("fatal") => Err(Error::Crashed(None)),
        fields if fields.get("name") == Some(&Value::string("")) => Ok(vec![complaint("name", "is empty", "")]),
        _ => Ok(Vec::new()),
    });
    assert_eq!(summary(&discoveries.unwrap()), "name: length at least 1\n");
    let timeout = Error::Timeout(Default::default());
    assert_eq!(probe(&schema, &mut |_| Err(timeout.clone())).unwrap_err(), timeout);
}
