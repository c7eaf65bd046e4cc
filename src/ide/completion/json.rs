//! Completion in JSON. The items are those of the native syntax, written as JSON needs them.

use std::sync::Arc;

use super::word::{Quotes, Word};
use super::{CompletionKind, Completions, complete_in, marker_at};
use crate::eval::BodyShape;
use crate::ide::place::Place;
use crate::module::{FileKind, Snapshot};
use crate::syntax::{Block, Item, JsonWord, Span};

pub(super) fn complete(snapshot: &Snapshot, cursor: Span) -> Option<Completions> {
    let top_level = Place::of_file(snapshot, cursor.file)?;
    let (file, marker) = (top_level.file, marker_at(cursor));
    let (properties, typed) = file.tree.json_at_cursor(cursor.start)?;
    let top = file.lifted(&properties).items.iter().find(|item| item.span().contains(marker))?.clone();
    let top = with_nested_blocks(&top_level, &top_level.shape, &top);
    let key = if let JsonWord::Key(key) = typed { Some(key) } else { None };
    let mut found =
        complete_in(Place::of_file(snapshot, cursor.file)?, &top, marker, key, super::expressions::complete)?;
    match typed {
        JsonWord::Key(key) => as_properties(&mut found, &Word::new(&top_level, marker, key)?),
        JsonWord::Bare => {
            let is_json = |label: &str| ["true", "false", "null"].contains(&label);
            found.items.retain(|item| item.kind == CompletionKind::Value || is_json(&item.label));
        }
        JsonWord::InString | JsonWord::InTemplate => within_string(&mut found, typed == JsonWord::InTemplate),
    }
    if file.kind == FileKind::Values {
        // Its strings are not templates, so nothing in them needs doubling.
        for item in &mut found.items {
            item.snippet = item.snippet.replace(r"\$\${", r"\${").replace("%%{", "%{");
        }
    }
    Some(found)
}

/// An item of a body with this shape, with the providers' blocks made out of its properties.
fn with_nested_blocks(place: &Place, parent: &BodyShape, item: &Item) -> Item {
    let Item::Block(block) = item else { return item.clone() };
    let shape = parent.nested(place.snapshot, place.linked, block);
    let folder = place.snapshot.module_of(place.file.id()).unwrap_or(place.linked);
    let mut block = Block::clone(&shape.with_nested_blocks(&folder.module, block));
    block.body.items = block.body.items.iter().map(|inner| with_nested_blocks(place, &shape, inner)).collect();
    Item::Block(Arc::new(block))
}

/// Each item writes a property's name and, unless a colon follows, the start of its value.
fn as_properties(found: &mut Completions, word: &Word) {
    let lacks_value = !word.rest.starts_with(':');
    let passes_quote = lacks_value && word.quotes == Quotes::Both;
    found.span = Span { end: word.span.end + u32::from(passes_quote), ..word.span };
    found.items.retain(|item| item.kind != CompletionKind::Template);
    for item in &mut found.items {
        let value = match item.kind {
            _ if !lacks_value => "",
            CompletionKind::Argument => ": ${1}",
            _ => ": {${1}}",
        };
        item.snippet = [word.string(&item.label).as_str(), if passes_quote { "\"" } else { "" }, value].concat();
        item.also = None;
    }
}

/// Code in a string stays on one line, and has its quotes escaped. A value that is the whole string is fine as it is.
fn within_string(found: &mut Completions, is_in_template: bool) {
    for item in found.items.iter_mut().filter(|item| is_in_template || item.kind != CompletionKind::Value) {
        item.snippet = item.snippet.replace(['\n', '\t'], "").replace('"', r#"\\""#);
        item.also.iter_mut().for_each(|edit| edit.text = edit.text.replace('"', r#"\""#));
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::super::tests::{check_labels, check_picks};

    fn json(text: &str) -> String {
        format!("#- a.tf.json\n{text}\n")
    }

    fn in_resource(properties: &str) -> String {
        json(&format!(r#"{{"resource": {{"tls_cert_request": {{"a": {{{properties}}}}}}}}}"#))
    }

    #[test]
    fn offers_kinds_types_arguments_and_values() {
        check_labels(
            [
                json(r#"{"$0"}"#),
                json(r#"{"locals": {}, $0"#),
                json(r#"{"resource": {"random_p$0"}}"#),
                json(r#"{"resource": [{"random_p$0": {"a": {}}}]}"#),
                in_resource(r#""private_key_pem": "a", "$0""#),
                in_resource(r#""$0" "private_key_pem": "a""#),
                in_resource(r#""subject": [{"$0"}]"#),
                in_resource(r#""dynamic": {"subject": {"content": {"$0"}}}"#),
                in_resource(r#""lifecycle": {"create_before_destroy": $0}"#),
                json(r#"{"resource": {"tls_private_key": {"a": {"algorithm": "$0"}}}}"#),
                json(r#"{"module": {"a": {"source": "./net", "$0"}}}"#),
                json(r#"{"variable": {"a": {"type": "list($0)"}}}"#),
                json(r#"{"//": "$0"}"#),
                "#- terraform.tfvars.json\n{\"size\": 1, \"$0\"}".to_owned(),
                "#- terraform.tfvars.json\n{\"tier\": \"$0\"}".to_owned(),
                "#- terraform.tfvars.json\n{\"apps\": {\"web\": {\"$0\"}}}".to_owned(),
            ],
            expect![[r#"
                {"$0"} → action check data ephemeral import language locals module …
                {"locals": {}, $0 → action check data ephemeral import language locals module …
                {"resource": {"random_p$0"}} → random_password random_pet
                {"resource": [{"random_p$0": {"a": {}}}]} → random_password random_pet
                {"resource": {"tls_cert_request": {"a": {"private_key_pem": "a", "$0"}}}} → dns_names ip_addresses uris subject count depends_on for_each provider …
                {"resource": {"tls_cert_request": {"a": {"$0" "private_key_pem": "a"}}}} → dns_names ip_addresses uris subject count depends_on for_each provider …
                {"resource": {"tls_cert_request": {"a": {"subject": [{"$0"}]}}}} → common_name country email_address locality organization organizational_unit postal_code province …
                {"resource": {"tls_cert_request": {"a": {"dynamic": {"subject": {"content": {"$0"}}}}}}} → common_name country email_address locality organization organizational_unit postal_code province …
                {"resource": {"tls_cert_request": {"a": {"lifecycle": {"create_before_destroy": $0}}}}} → true false null
                {"resource": {"tls_private_key": {"a": {"algorithm": "$0"}}}} → RSA ECDSA ED25519
                {"module": {"a": {"source": "./net", "$0"}}} → name rules count depends_on for_each ignore_nested_deprecations providers lifecycle
                {"variable": {"a": {"type": "list($0)"}}} → string number bool list map set object tuple …
                {"//": "$0"} →
                {"size": 1, "$0"} → apps tier secret
                {"tier": "$0"} → free pro-1.5 ${x}
                {"apps": {"web": {"$0"}}} → port tags
            "#]],
        );
    }

    #[test]
    fn offers_references_inside_strings() {
        check_labels(
            [
                in_resource(r#""private_key_pem": "é\n${var.$0}""#),
                in_resource(r#""private_key_pem": "${upper(local.$0""#),
                in_resource(r#""subject": {"common_name": "${module.net.subnet.$0}"}"#),
                in_resource(r#""depends_on": ["$0"]"#),
                in_resource(r#""provider": "aws.$0""#),
                "#- terraform.tfvars.json\n{\"size\": \"${var.$0}\"}".to_owned(),
            ],
            expect![[r#"
                {"resource": {"tls_cert_request": {"a": {"private_key_pem": "é\n${var.$0}"}}}} → tier secret size apps
                {"resource": {"tls_cert_request": {"a": {"private_key_pem": "${upper(local.$0"}}}} → zones on
                {"resource": {"tls_cert_request": {"a": {"subject": {"common_name": "${module.net.subnet.$0}"}}}}} → cidr
                {"resource": {"tls_cert_request": {"a": {"depends_on": ["$0"]}}}} → random_pet.many data.aws_region.here module.net
                {"resource": {"tls_cert_request": {"a": {"provider": "aws.$0"}}}} → east west
                {"size": "${var.$0}"} →
            "#]],
        );
    }

    #[test]
    fn a_pick_leaves_json() {
        check_picks(
            &[
                (&json(r#"{"res$0"}"#), "resource"),
                (&json("{\n  \"resource\": {\"random_p$0\n}"), "random_pet"),
                (&in_resource("$0"), "subject"),
                (&in_resource(r#""dns$0""#), "dns_names"),
                (&in_resource(r#""dns$0": []"#), "dns_names"),
                (&json(r#"{"resource": {"tls_private_key": {"a": {"algorithm": $0}}}}"#), "RSA"),
                (&json(r#"{"variable": {"a": {"type": "obj$0"}}}"#), "object"),
                (&json(r#"{"locals": {"a": "${local.zones[$0]}"}}"#), "eu-1"),
                ("#- terraform.tfvars.json\n{\"tier\": \"$0\"}", "${x}"),
            ],
            expect![[r#"
                {"resource": {}}
                {
                  "resource": {"random_pet": {}
                }
                {"resource": {"tls_cert_request": {"a": {"subject": {}}}}}
                {"resource": {"tls_cert_request": {"a": {"dns_names": }}}}
                {"resource": {"tls_cert_request": {"a": {"dns_names": []}}}}
                {"resource": {"tls_private_key": {"a": {"algorithm": "RSA"}}}}
                {"variable": {"a": {"type": "object({name = string})"}}}
                {"locals": {"a": "${local.zones[\"eu-1\"]}"}}
                {"tier": "${x}"}
            "#]],
        );
    }
}
