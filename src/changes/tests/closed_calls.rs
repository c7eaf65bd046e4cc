use super::*;

/// Each is the repetition of a call, and a way to read an output of the call that is named `@`.
const READINGS: [(&str, &str); 8] = [
    ("", "module.@.id"),
    ("count = 1", "module.@[0].id"),
    ("count = 1", "module.@[*].id"),
    ("count = 1", "one(module.@).id"),
    ("count = var.open", "module.@[0].id"),
    ("count = var.open", "module.@[*].id"),
    ("for_each = toset([\"x\"])", "module.@[\"x\"].id"),
    ("for_each = toset([\"x\"])", "[for each_one in module.@ : each_one.id]"),
];

fn call(name: &str, repetition: &str) -> String {
    format!("module \"{name}\" {{\n  source = \"acme/vpc/aws\"\n  {repetition}\n}}\n")
}

fn changes_of_reader(calls: [&str; 2], values: [&str; 2]) -> Vec<(Action, bool)> {
    let [before, after] = [0, 1].map(|side| {
        let reader = format!("resource \"terraform_data\" \"reader\" {{ triggers_replace = {} }}\n", values[side]);
        Fixture::new(&format!("variable \"open\" {{}}\n{}{reader}", calls[side]))
    });
    preview_of(&before, &after).changes.iter().map(|change| (change.action, change.is_certain)).collect()
}

#[test]
fn another_call_or_another_output_may_give_another_value() {
    for (repetition, reading) in READINGS {
        let (calls, old) = (call("a", repetition) + &call("b", repetition), reading.replace('@', "a"));
        assert_eq!(changes_of_reader([&calls, &calls], [&old, &old]), [], "{old}");
        for new in [reading.replace('@', "b"), old.replace(".id", ".arn")] {
            assert_eq!(changes_of_reader([&calls, &calls], [&old, &new]), [(Action::Replace, false)], "{new}");
        }
    }
}

#[test]
fn a_call_that_is_moved_keeps_its_outputs() {
    for (repetition, reading) in READINGS {
        let moved = call("b", repetition) + "moved {\n  from = module.a\n  to = module.b\n}\n";
        let [old, new] = ["a", "b"].map(|name| reading.replace('@', name));
        assert_eq!(changes_of_reader([&call("a", repetition), &moved], [&old, &new]), [], "{repetition}: {new}");
    }
}

#[test]
fn an_output_that_is_named_like_an_identifier_may_be_null() {
    let calls = call("a", "");
    assert_eq!(changes_of_reader([&calls, &calls], ["null", "module.a.id"]), [(Action::Replace, false)]);
}
