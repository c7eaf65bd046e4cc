//! Checks OpenTofu's `encryption` block beyond its shape.
//!
//! `TF_ENCRYPTION` can add to the block, so nothing is reported for being absent unless it looks misspelt.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::module::{Module, Reference, Symbol, Target};
use crate::rules::{Diagnostic, Rule, Severity, Source, listed};
use crate::schema::language;
use crate::syntax::{Attribute, Block, Expr, ExprKind, Span};

rule!("invalid-encryption", Error, written: check);

const MIN_PASSPHRASE_BYTES: usize = 16;
const MIN_ITERATIONS: u64 = 200_000;

/// The kinds of block that have an address, such as `method.aes_gcm.main`.
const ADDRESSED: [&str; 2] = ["key_provider", "method"];

fn check(source: &Source, found: &mut Vec<Diagnostic>) {
    for encryption in encryption_blocks(source.module) {
        let (mut by_address, mut of_blocks) = (FxHashMap::<String, &Block>::default(), Vec::new());
        for (address, block) in addressed_in(encryption) {
            of_blocks.extend(check_type(source, block));
            of_blocks.extend(check_derived_key(block));
            if let Some(first) = by_address.get(&address) {
                let finding = Diagnostic::new(&RULE, block.header(), format!("`{address}` is declared twice"));
                found.push(finding.related(first.header(), "the first is here"));
            }
            by_address.entry(address).or_insert(block);
        }
        of_blocks.extend(check_chains(&by_address));
        found.extend(softened_where_unused(encryption, of_blocks));
        targets_in(encryption).for_each(|target| check_methods_of(target, false, found));
    }
}

/// The blocks that say which method encrypts what.
fn targets_in(encryption: &Block) -> impl Iterator<Item = &Block> {
    encryption.body.blocks().map(|block| &**block).filter(|block| !ADDRESSED.contains(&block.kind.name.as_str()))
}

/// OpenTofu sets up only the methods and key providers that a target leads to.
fn softened_where_unused(encryption: &Block, found: Vec<Diagnostic>) -> impl Iterator<Item = Diagnostic> {
    let mut unused = FxHashMap::from_iter(addressed_in(encryption));
    let mut pending = Vec::from_iter(targets_in(encryption));
    while let Some(user) = pending.pop() {
        for_each_address(user, &mut |address, _| pending.extend(unused.remove(&address)));
    }
    found.into_iter().map(move |finding| match unused.values().any(|block| block.span.contains(finding.span)) {
        true => finding.at_most(Severity::Warning),
        false => finding,
    })
}

fn encryption_blocks(module: &Module) -> impl Iterator<Item = &Block> {
    let all = module.unnamed_blocks_of("terraform").flat_map(|settings| settings.body.blocks_of("encryption"));
    all.map(|block| &**block).filter(|block| module.file(block.span.file).is_some_and(|file| !file.is_json()))
}

/// The key providers and methods of an `encryption` block, each after its address.
pub fn addressed_in(encryption: &Block) -> impl Iterator<Item = (String, &Block)> {
    let blocks = encryption.body.blocks().filter(|block| ADDRESSED.contains(&block.kind.name.as_str()));
    blocks.filter_map(|block| Some((format!("{}.{}.{}", block.kind.name, block.label(0)?, block.label(1)?), &**block)))
}

/// The address that an expression starts with, and its span.
fn address_in(expr: &Expr) -> Option<(String, Span)> {
    let (root, [kind, name, ..]) = expr.as_reference()? else { return None };
    let address = format!("{}.{}.{}", root.name, kind.as_attribute()?.name, name.as_attribute()?.name);
    ADDRESSED.contains(&root.name.as_str()).then_some((address, root.span.to(name.span)))
}

fn check_type(source: &Source, block: &Block) -> Option<Diagnostic> {
    let encryption = &language::configuration().blocks.get("terraform")?.block.blocks.get("encryption")?.block;
    let (types, label) = (&encryption.blocks.get(&block.kind.name)?.bodies_by_label, block.labels.first()?);
    if types.contains_key(&label.name) {
        return None;
    }
    let message = format!("there is no `{}` of the type `{}`", block.kind.name, label.name);
    let finding = Diagnostic::new(&RULE, label.name_span, message);
    Some(match source.nearest(&label.name, types.keys().map(|name| name.as_str())) {
        Some(closest) => finding.suggest(label.name_span, Some(closest)),
        // A later release may have it.
        None => finding.at_most(Severity::Warning).help(format!("the types are {}", listed(types.keys(), "and"))),
    })
}

fn check_derived_key(block: &Block) -> Vec<Diagnostic> {
    let problem = |argument: &Attribute| match (argument.name.name.as_str(), &argument.value.kind) {
        ("passphrase", ExprKind::String(text)) if !text.is_empty() && block.body.attribute("chain").is_some() => {
            Some("`passphrase` and `chain` cannot both be set".to_owned())
        }
        ("passphrase", ExprKind::String(text)) if (1..MIN_PASSPHRASE_BYTES).contains(&text.len()) => {
            Some(format!("`passphrase` needs at least {MIN_PASSPHRASE_BYTES} bytes"))
        }
        ("iterations", ExprKind::Number(digits)) if digits.parse().is_ok_and(|count: u64| count < MIN_ITERATIONS) => {
            Some(format!("`iterations` must be at least {MIN_ITERATIONS}"))
        }
        ("hash_function", ExprKind::String(name)) if !["sha256", "sha512"].contains(&name.as_str()) => {
            Some("`hash_function` must be `sha256` or `sha512`".to_owned())
        }
        _ => None,
    };
    let arguments = block.body.attributes().filter(|_| block.label(0).is_some_and(|kind| kind == "pbkdf2"));
    arguments.filter_map(|argument| Some(Diagnostic::new(&RULE, argument.name.span, problem(argument)?))).collect()
}

/// Reports a `chain` that leads back to its own key provider. One report is enough to break a circle.
fn check_chains(by_address: &FxHashMap<String, &Block>) -> Option<Diagnostic> {
    let chain_of = |address: &str| address_in(&by_address.get(address)?.body.attribute("chain")?.value);
    let circles = by_address.keys().filter_map(|start| {
        let mut later = std::iter::successors(chain_of(start), |(next, _)| chain_of(next)).take(by_address.len());
        later.any(|(next, _)| next == *start).then_some((chain_of(start)?.1, start))
    });
    circles
        .min()
        .map(|(span, start)| Diagnostic::new(&RULE, span, format!("the `chain` of `{start}` leads back to it")))
}

/// `target` is a `state` or a `plan`, or a block that holds or lies in such a choice of method.
fn check_methods_of(target: &Block, is_in_enforced: bool, found: &mut Vec<Diagnostic>) {
    let is_enforced =
        is_in_enforced || target.body.attribute("enforced").is_some_and(|flag| flag.value.kind == ExprKind::Bool(true));
    if let Some(method) = target.body.attribute("method").map(|method| &method.value) {
        let problem = match (address_in(method), &method.kind) {
            (Some((address, _)), _) if is_enforced && address.starts_with("method.unencrypted.") => {
                Some("an unencrypted method cannot be used where `enforced` is true")
            }
            (Some((address, _)), _) if address.starts_with("method.") => None,
            // Some releases take an address in quotes.
            (_, ExprKind::String(text)) if text.starts_with("method.") => None,
            (Some(_), _) | (_, ExprKind::String(_)) => Some("`method` takes an address such as `method.aes_gcm.main`"),
            _ => None,
        };
        found.extend(problem.map(|problem| Diagnostic::new(&RULE, method.span, problem)));
    }
    target.body.blocks().for_each(|inner| check_methods_of(inner, is_enforced, found));
}

/// Reports the references that lead nowhere, as findings of `rule`.
pub fn check_references(source: &Source, rule: &'static Rule, found: &mut Vec<Diagnostic>) {
    let module = source.module;
    for encryption in encryption_blocks(module).filter(|block| !block.body.damaged) {
        let declared: Vec<String> = encryption_blocks(module).flat_map(addressed_in).map(|(it, _)| it).collect();
        let (known, mut of_block) = (FxHashSet::from_iter(&declared), Vec::new());
        for_each_address(encryption, &mut |address, span| {
            let alike =
                || declared.iter().map(String::as_str).filter(|it| it.split('.').next() == address.split('.').next());
            if known.contains(&address) || alike().next().is_none() {
                return;
            }
            let finding = Diagnostic::new(rule, span, format!("`{address}` is not declared"));
            of_block.push(match source.nearest(&address, alike()) {
                Some(closest) => finding.suggest(span, Some(closest)),
                None => finding.at_most(Severity::Warning).help("this fails unless `TF_ENCRYPTION` declares it"),
            });
        });
        let references = module.references_in(encryption.span).iter().filter(|reference| !reference.salvaged);
        of_block.extend(references.filter_map(|it| Some(Diagnostic::new(rule, it.span, refusal_of(module, it)?))));
        found.extend(softened_where_unused(encryption, of_block));
    }
}

fn for_each_address(block: &Block, visit: &mut impl FnMut(String, Span)) {
    for argument in block.body.attributes() {
        argument.value.walk(&mut |expr, _| {
            address_in(expr).into_iter().for_each(|(address, span)| visit(address, span));
            !matches!(expr.kind, ExprKind::Unparsed(_))
        });
    }
    block.body.blocks().for_each(|inner| for_each_address(inner, visit));
}

fn refusal_of(module: &Module, reference: &Reference) -> Option<String> {
    let Target::Symbol(symbol) = &reference.target else { return None };
    match symbol {
        Symbol::Variable(name) | Symbol::Local(name) => (module.declaration(symbol).is_none()
            && !module.may_hide(name))
        .then(|| format!("{} `{name}` is not declared", symbol.noun())),
        Symbol::Resource { type_name, .. } if ADDRESSED.contains(&type_name.as_str()) => None,
        _ => Some(format!("`encryption` is needed at `init`, before `{symbol}` exists")),
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::rules::testing::check_all;

    fn encrypting(lines: &str) -> String {
        format!(
            "terraform {{\n  encryption {{{lines}  }}\n}}\nvariable \"phrase\" {{}}\nresource \"random_pet\" \"a\" {{}}\n"
        )
    }

    #[test]
    fn checks_types_arguments_and_references() {
        let lines = r#"
key_provider "pbkdf2" "short" {
  passphrase = "short"
  iterations = 1000
  salt_lenght = 32
}
key_provider "pbkdf2" "a" { chain = key_provider.pbkdf2.b }
key_provider "pbkdf2" "b" { chain = key_provider.pbkdf2.a }
key_provider "pbkdf2" "b" { passphrase = "${var.phrase}${var.nope}${random_pet.a.id}" }
key_provider "aws_ksm" "cloud" {}
method "aes_gcm" "main" { keys = key_provider.openbao.elsewhere }
method "aes_gcm" "weak" { keys = key_provider.pbkdf2.short }
method "unencrypted" "old" {}
remote_state_data_sources {
  default { method = method.aes_gcm.weak }
}
state {
  enforced = true
  method   = method.aes_gcm.mian
  fallback { method = method.unencrypted.old }
}
plan { method = "aes_gcm" }
"#;
        check_all(
            &encrypting(lines),
            expect![[r#"
                main.tf:4 error at «passphrase»: `passphrase` needs at least 16 bytes
                main.tf:5 error at «iterations»: `iterations` must be at least 200000
                main.tf:6 error at «salt_lenght»: `key_provider` has no argument `salt_lenght`
                  help: did you mean `salt_length`?
                  fix: Change to `salt_length`
                main.tf:8 warning at «key_provider.pbkdf2.b»: the `chain` of `key_provider.pbkdf2.a` leads back to it
                main.tf:10 error at «key_provider "pbkdf2" "b"»: `key_provider.pbkdf2.b` is declared twice
                  main.tf:9: the first is here
                main.tf:10 warning at «var.nope»: variable `nope` is not declared
                main.tf:10 warning at «random_pet.a»: `encryption` is needed at `init`, before `random_pet.a` exists
                main.tf:11 warning at «aws_ksm»: there is no `key_provider` of the type `aws_ksm`
                  help: did you mean `aws_kms`?
                  fix: Change to `aws_kms`
                main.tf:12 warning at «key_provider.openbao.elsewhere»: `key_provider.openbao.elsewhere` is not declared
                  help: this fails unless `TF_ENCRYPTION` declares it
                main.tf:20 error at «method.aes_gcm.mian»: `method.aes_gcm.mian` is not declared
                  help: did you mean `method.aes_gcm.main`?
                  fix: Change to `method.aes_gcm.main`
                main.tf:21 error at «method.unencrypted.old»: an unencrypted method cannot be used where `enforced` is true
                main.tf:23 error at «"aes_gcm"»: `method` takes an address such as `method.aes_gcm.main`
            "#]],
        );
    }

    #[test]
    fn the_environment_may_supply_the_rest() {
        let lines = r#"
key_provider "pbkdf2" "main" {}
state { method = method.aes_gcm.main }
plan { enforced = true }
"#;
        check_all(&encrypting(lines), expect![""]);
    }
}
