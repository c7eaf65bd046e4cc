//! Provisioners, and the connections that they need.

use crate::rules::diagnostic::listed;
use crate::rules::schema::{conflicting_arguments, missing_argument, unknown_type};
use crate::rules::written::is_surely_set;
use crate::rules::{Diagnostic, Severity, Source};
use crate::schema::language;
use crate::syntax::{Block, Item, Name};

/// Terraform dropped these in 0.15, and refuses their names even for a plugin.
const DROPPED: [&str; 4] = ["chef", "habitat", "puppet", "salt-masterless"];
/// The provisioners that work on another machine, each with the arguments of which it takes exactly one.
const REMOTE: [(&str, &[&str]); 2] =
    [("file", &["source", "content"]), ("remote-exec", &["inline", "script", "scripts"])];

pub(super) fn check(source: &Source, found: &mut Vec<Diagnostic>) {
    let resources = source.focus.declarations.iter().filter_map(|declaration| declaration.block());
    for owner in
        resources.filter(|block| block.kind.name == "resource").chain(source.module.unnamed_blocks_of("removed"))
    {
        for provisioner in owner.body.blocks_of("provisioner") {
            found.extend(check_type(source, provisioner));
            if !owner.body.damaged && !provisioner.body.damaged {
                found.extend(check_choice(provisioner));
                found.extend(check_connection(owner, provisioner));
            }
        }
    }
}

/// Whether an item of the block `top` is a destroy-time provisioner, or a connection that one uses.
pub fn runs_on_destroy(top: &Block, item: &Item) -> bool {
    match item {
        Item::Block(block) if block.kind.name == "provisioner" => is_destroy_time(block),
        Item::Block(block) if block.kind.name == "connection" => {
            top.body.blocks_of("provisioner").any(|provisioner| is_destroy_time(provisioner))
        }
        _ => false,
    }
}

/// Whether the provisioner has `when = destroy`.
pub(super) fn is_destroy_time(provisioner: &Block) -> bool {
    provisioner.body.attribute("when").is_some_and(|when| {
        let word = when.value.as_reference().map(|(word, _)| word.name).or_else(|| when.value.as_str().cloned());
        word.is_some_and(|word| word == "destroy")
    })
}

fn check_type(source: &Source, provisioner: &Block) -> Option<Diagnostic> {
    let known = &language::configuration().blocks["resource"].block.blocks["provisioner"].bodies_by_label;
    let label = provisioner.labels.first().filter(|label| !known.contains_key(&label.name))?;
    let (name, span) = (label.name.as_str(), label.name_span);
    let unknown = Diagnostic::new(&unknown_type::RULE, span, format!("there is no provisioner `{name}`"));
    Some(match source.nearest(name, known.keys().map(Name::as_str)) {
        None if DROPPED.contains(&name) => unknown.help("Terraform 0.14 was the last to have it"),
        None => unknown.help("it works only where a plugin of that name is installed").at_most(Severity::Warning),
        meant => unknown.suggest(span, meant),
    })
}

fn choices_of(provisioner: &Block) -> Option<&'static [&'static str]> {
    let name = provisioner.label(0)?;
    REMOTE.into_iter().find(|(remote, _)| remote == name).map(|(_, choices)| choices)
}

fn check_choice(provisioner: &Block) -> Option<Diagnostic> {
    let choices = choices_of(provisioner).filter(|_| provisioner.body.blocks_of("_").next().is_none())?;
    let given = Vec::from_iter(choices.iter().filter_map(|name| provisioner.body.attribute(name)));
    if given.is_empty() {
        let message = format!("`{}` needs one of {}", provisioner.label(0)?, listed(choices, "or"));
        return Some(Diagnostic::new(&missing_argument::RULE, provisioner.header(), message).topic("choice"));
    }
    let mut set = given.into_iter().filter(|argument| is_surely_set(&argument.value));
    let (first, second) = (&set.next()?.name, &set.next()?.name);
    let message = format!("`{}` cannot be set together with `{}`", second.name, first.name);
    Some(Diagnostic::new(&conflicting_arguments::RULE, second.span, message))
}

/// A provisioner's own `connection` adds to the resource's, but cannot supply a `host` that the resource's lacks.
fn check_connection(owner: &Block, provisioner: &Block) -> Option<Diagnostic> {
    let Some(outermost) = [owner, provisioner].into_iter().find_map(|block| block.body.blocks_of("connection").next())
    else {
        choices_of(provisioner)?;
        let message = format!("`{}` needs a `connection` block, here or in the resource", provisioner.label(0)?);
        return Some(Diagnostic::new(&missing_argument::RULE, provisioner.header(), message).topic("connection"));
    };
    let lacks_host = outermost.body.attribute("host").is_none() && !outermost.body.damaged;
    lacks_host
        .then(|| Diagnostic::new(&missing_argument::RULE, outermost.header(), "`connection` needs the argument `host`"))
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    #[test]
    fn checks_types_choices_and_connections() {
        crate::rules::testing::check_all(
            r#"
resource "terraform_data" "types" {
  provisioner "local_exec" { command = "true" }
  provisioner "chef" {}
  provisioner "ansible" {}
}
resource "terraform_data" "unconnected" {
  provisioner "file" { destination = "/etc/motd" }
}
resource "terraform_data" "hostless" {
  connection { user = "admin" }
  provisioner "remote-exec" {
    inline = ["true"]
    script = "setup.sh"
  }
  provisioner "remote-exec" { inline = ["true"] }
}
"#,
            expect![[r#"
                main.tf:2 error at «local_exec»: there is no provisioner `local_exec`
                  help: did you mean `local-exec`?
                  fix: Change to `local-exec`
                main.tf:3 error at «chef»: there is no provisioner `chef`
                  help: Terraform 0.14 was the last to have it
                main.tf:4 warning at «ansible»: there is no provisioner `ansible`
                  help: it works only where a plugin of that name is installed
                main.tf:7 error at «provisioner "file"»: `file` needs one of `source` or `content`
                main.tf:7 error at «provisioner "file"»: `file` needs a `connection` block, here or in the resource
                main.tf:10 error at «connection»: `connection` needs the argument `host`
                main.tf:13 error at «script»: `script` cannot be set together with `inline`
            "#]],
        );
    }
}
