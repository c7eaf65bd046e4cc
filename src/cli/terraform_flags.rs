//! Lets `tf-analyzer fmt` stand in a script that was written for `terraform fmt`.

use std::ffi::OsString;

/// Each of Terraform's flags, with our flag for when it is true and for when it is false. `None` is our default.
const FLAGS: [(&str, Option<&str>, Option<&str>); 7] = [
    ("check", Some("--check"), None),
    ("diff", Some("--diff"), None),
    ("help", Some("--help"), None),
    ("list", None, Some("--no-list")),
    ("no-color", None, None),
    ("recursive", None, Some("--no-recursive")),
    ("write", None, Some("--no-write")),
];

/// The process's arguments, with those of `fmt` in our spelling.
pub fn translated(arguments: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let mut arguments = Vec::from_iter(arguments);
    if arguments.get(1).is_some_and(|command| command == "fmt") {
        let paths = arguments.split_off(arguments.iter().position(|it| it == "--").unwrap_or(arguments.len()));
        arguments = arguments.into_iter().filter_map(translate).chain(paths).collect();
    }
    arguments
}

/// Go takes one dash or two, and a truth value after `=`. What is no such flag stays as it is.
fn translate(argument: OsString) -> Option<OsString> {
    let Some(flag) = argument.to_str().and_then(|text| text.strip_prefix("--").or(text.strip_prefix('-'))) else {
        return Some(argument);
    };
    let (name, value) = flag.split_once('=').unwrap_or((flag, "true"));
    match (FLAGS.iter().find(|(known, ..)| *known == name), value) {
        (Some((_, ours, _)), "true" | "True" | "TRUE" | "t" | "T" | "1")
        | (Some((_, _, ours)), "false" | "False" | "FALSE" | "f" | "F" | "0") => ours.map(OsString::from),
        _ => Some(argument),
    }
}
