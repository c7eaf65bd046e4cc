use std::sync::Arc;

use expect_test::{Expect, expect};

use super::*;
use crate::schema::{AttributeSchema, BlockSchema, NestedBlock, TypeKind, bundles};

/// A schema with these dotted paths as its attributes.
fn schema(paths: &str) -> Arc<BlockSchema> {
    let mut top = BlockSchema::default();
    for path in paths.split_whitespace() {
        let (mut block, mut steps) = (&mut top, Vec::from_iter(path.split('.')));
        let name = steps.pop().unwrap();
        for step in steps {
            let nested: &mut NestedBlock = block.blocks.entry(step.into()).or_default();
            block = Arc::make_mut(&mut nested.block);
        }
        block.attributes.insert(name.into(), AttributeSchema::default());
    }
    Arc::new(top)
}

fn lines(block: &BlockSchema, prefix: &str) -> String {
    let line = |name: &str, text: &Option<String>| format!("{prefix}{name}: {:?}\n", text.as_deref().unwrap_or("-"));
    let attributes = block.attributes.iter().map(|(name, attribute)| line(name, &attribute.description));
    let blocks = block
        .blocks
        .iter()
        .map(|(name, it)| line(name, &it.block.description) + &lines(&it.block, &format!("{prefix}{name}.")));
    attributes.chain(blocks).collect()
}

fn check(markdown: &str, paths: &str, expected: Expect) {
    let described = ManualPage::parse(markdown, None).describe(&schema(paths));
    expected.assert_eq(&format!("{:?}\n{}", described.description, lines(&described, "")));
    let saved_on_windows = format!("\u{feff}{}", markdown.replace('\n', "\r\n"));
    assert_eq!(ManualPage::parse(&saved_on_windows, None).describe(&schema(paths)), described);
}

#[test]
fn a_sentence_introduces_a_block() {
    check(
        r#"---
title: "acme_kiln"
---
# acme_kiln

-> Kilns are slow.

Fires **pots**.

## Example Usage

* `name` - Not an argument.

## Arguments Reference

* `name` - (Required) The kiln's name.
It must be short.

~> **Note:** Names are never reused.

* `door` - (Optional) One `door` block.

---

* `fuel` - (Optional, Beta) What it burns:
  * `GAS` - Quick.

---

A `door` or `hatch` block supports:

* `name` - (Required) The opening's name.

## Attributes Reference

* `id` - Its number.

A `door` block exports:

* `is_open` - Whether it is.

## Timeouts

* `create` - (Defaults to 2 hours) For the first firing.

## Import

* `colour` - Not an argument either.
"#,
        "name fuel id colour door.name door.is_open hatch.name shelf.name timeouts.create",
        expect![[r#"
            Some("Fires pots.")
            colour: "-"
            fuel: "(Optional, Beta) What it burns:\n- `GAS` - Quick."
            id: "Its number."
            name: "The kiln's name. It must be short.\n\nNote: Names are never reused."
            door: "One `door` block."
            door.is_open: "Whether it is."
            door.name: "The opening's name."
            hatch: "-"
            hatch.name: "The opening's name."
            shelf: "-"
            shelf.name: "The opening's name."
            timeouts: "-"
            timeouts.create: "(Defaults to 2 hours) For the first firing."
        "#]],
    );
}

#[test]
fn anchors_tell_blocks_of_one_name_apart() {
    check(
        r#"
## Argument Reference

* `hot` -
  (Optional)
  See [below](#nested_hot).
* `cold` - See [below](#nested_cold).

<a name="nested_hot"></a>The `hot` block supports:

* `limit` - See [below](#nested_hot_limit).

<a name="nested_cold"></a>The `cold` block supports:

* `limit` - See [below](#nested_cold_limit).

<a name="nested_cold_limit"></a>The `limit` block supports:

* `degrees` - The lowest.

<a name="nested_hot_limit"></a>The `limit` block supports:

* `degrees` - The highest.

- - -

* `member/members` - Who may use it.
* `status.0.degrees` - The present one.
"#,
        "hot.limit.degrees cold.limit.degrees status.degrees other.degrees member members",
        expect![[r#"
            None
            member: "Who may use it."
            members: "Who may use it."
            cold: "See below."
            cold.limit: "See below."
            cold.limit.degrees: "The lowest."
            hot: "See below."
            hot.limit: "See below."
            hot.limit.degrees: "The highest."
            other: "-"
            other.degrees: "-"
            status: "-"
            status.degrees: "The present one."
        "#]],
    );
}

#[test]
fn headings_and_indented_bullets_make_sections() {
    check(
        r#"
## Argument Reference

- `glaze` (Optional) How to coat it.
    - `colour` - (Required) Of the coat.
- `cooling_plan` - See below.

### Cooling Plan Arguments

These are required:

- `hours` - To cool down.

These are optional:

- `colour` - At which to stop.
"#,
        "glaze.colour cooling_plan.hours cooling_plan.colour",
        expect![[r#"
            None
            cooling_plan: "See below."
            cooling_plan.colour: "At which to stop."
            cooling_plan.hours: "To cool down."
            glaze: "How to coat it."
            glaze.colour: "Of the coat."
        "#]],
    );
}

const GENERATED: &str = r#"
# acme_pot (Resource)

A pot.

<!-- generated -->
## Schema

### Required

- `size` (Number) In litres.

### Optional

- `lid` (Block List, Max: 1) What covers it. (see [below](#nestedblock--lid))
- `secret` (String, Sensitive)

### Read-Only

- `id` (String) Its number.

<a id="nestedblock--lid"></a>
### Nested Schema for `lid`

Required:

- `size` (Number) In centimetres.
"#;

#[test]
fn a_page_stands_in_for_a_schema() {
    let block = ManualPage::parse(GENERATED, None).as_schema();
    let lid = &block.blocks["lid"].block;
    let flags = |it: &AttributeSchema| (it.ty.to_string(), it.required, it.is_read_only(), it.sensitive);
    assert_eq!(flags(&block.attributes["size"]), ("number".into(), true, false, false));
    assert_eq!(flags(&block.attributes["secret"]), ("string".into(), false, false, true));
    assert_eq!(flags(&block.attributes["id"]), ("string".into(), false, true, false));
    assert_eq!(lid.attributes["size"].description.as_deref(), Some("In centimetres."));
    assert!(block.open && lid.open && lid.attributes["size"].required);
}

#[test]
fn only_words_remain() {
    let markdown = "<b onclick=x>Hot</b> ![a kiln](http://example.com/a.png) [run](command:delete) `<i>` &amp; *so* on";
    assert_eq!(plain_text(markdown), "Hot run `<i>` & so on");
}

#[test]
fn a_recursive_type_and_a_recursive_page_end() {
    let page = "## Argument Reference\n* `rule` - A block.\n\nA `rule` block supports:\n\n* `rule` - A block.\n\
                * `priority` - Lower goes first.\n";
    let page = ManualPage::parse(page, None);
    let acl = bundles::for_local_name("aws").unwrap().get(TypeKind::Resource, "aws_wafv2_web_acl").unwrap();
    let rule = &page.describe(&acl).blocks["rule"].block;
    assert_eq!(rule.attributes["priority"].description.as_deref(), Some("Lower goes first."));
    assert!(page.as_schema().blocks["rule"].block.blocks.contains_key("rule"));
}

#[test]
fn many_links_to_a_long_section_make_a_bounded_schema() {
    let bullets = |text: &str| String::from_iter((0..2000).map(|number| format!("* `a{number}` - {text}\n")));
    let page = ManualPage::parse(&format!("## Schema\n{}### long\n{}", bullets("[b](#long)"), bullets("c")), None);
    let top = page.as_schema();
    assert_eq!((top.blocks.len(), top.attributes.len()), (100, 1900));
}

#[test]
fn no_part_of_a_page_panics() {
    let plain = schema("size lid.size");
    for start in 0..GENERATED.len() {
        for part in [&GENERATED[start..], &GENERATED[..start]] {
            let page = ManualPage::parse(&format!("## Schema\n{part}"), None);
            assert_eq!(page.describe(&plain).attributes.len(), 1);
            assert!(page.as_schema().open);
        }
    }
}

#[test]
fn finds_the_page_of_a_type() {
    let page = |name: &str, title: &str| ListedPage {
        kind: TypeKind::Resource,
        name: name.into(),
        title: title.into(),
        summary: String::new(),
    };
    let list = PageList(vec![page("pot", ""), page("acme_kiln_iam", ""), page("wheels", "Acme: acme_wheel")]);
    let found = ["acme_pot", "acme_kiln_iam_member", "acme_wheel", "acme_lid"]
        .map(|name| list.page_of(TypeKind::Resource, name).map(|page| page.name.as_str()));
    assert_eq!(found, [Some("pot"), Some("acme_kiln_iam"), Some("wheels"), None]);
    assert_eq!(list.page_of(TypeKind::Data, "acme_pot"), None);
    assert_eq!(list.types(TypeKind::Resource, "acme").next().unwrap().0, "acme_pot");
}
