//! The names that the language itself puts in scope, and what they mean.

pub const ROOTS: [(&str, &str); 7] = [
    ("each", "The element of `for_each` that this instance is made for."),
    ("count", "The place of this instance among those that `count` makes."),
    ("self", "The instance that this block belongs to."),
    ("caller", "The resource instance that triggers this action."),
    ("path", "The folders of this module, of the root module and of the run."),
    ("terraform", "Facts about the current run."),
    ("context", "The run that a deployment's check judges."),
];

pub fn meaning(root: &str, field: Option<&str>) -> Option<&'static str> {
    let root = if root == "tofu" { "terraform" } else { root };
    let Some(field) = field else { return ROOTS.iter().find(|(name, _)| *name == root).map(|(_, meaning)| *meaning) };
    Some(match (root, field) {
        ("each", "key") => "The map's key, or the set's element, that this instance is made for.",
        ("each", "value") => "The map's value, or the set's element, that this instance is made for.",
        ("count", "index") => "The number of this instance, from 0.",
        ("path", "module") => "The folder of this module.",
        ("path", "root") => "The folder of the root module.",
        ("path", "cwd") => "The folder that the command was started in.",
        ("terraform", "workspace") => "The name of the selected workspace.",
        ("terraform", "applying") => "True during apply and false while planning. It is ephemeral.",
        _ => return None,
    })
}
