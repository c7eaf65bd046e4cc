//! The text form, there and back.

use expect_test::expect;

use crate::schema::ProviderDescription;
use crate::schema::json::tests::acme;

/// As a bundle made of it prints.
fn printed(description: &ProviderDescription) -> String {
    ProviderDescription::from_archive(description.to_archive(1)).unwrap().to_text()
}

#[test]
fn prints_every_kind_of_entry() {
    let acme = acme().without_descriptions();
    let text = printed(&acme);
    expect![[r#"
        provider example.com/corp/acme

        configuration
          attribute token string optional sensitive

        resource acme_anvil
          attribute marks set(object) optional
            field text string
          attribute mass number optional deprecated
          nested parts list optional
            attribute name string required
            attribute size number optional
          block heel map label=key
          block horn list max=1
          identity
            attribute serial string required

        data acme_anvil

        ephemeral acme_key

        action acme_drop

        list acme_anvil

        function weigh
          parameter unit string
          variadic anvils any nullable
          result number
    "#]]
    .assert_eq(&text);
    assert_eq!(ProviderDescription::read_text(&text).unwrap(), acme);
}

#[test]
fn keeps_facts_shared_bodies_and_odd_names() {
    let text = r#"provider acme/acme version=1.2.0 probed

configuration
  open

resource acme_rule
  deprecated
  attribute a%20b%2Ec map(string) optional write_only
    fact keys {"length":{"max":128}}
  attribute first list(object) computed
    field pair tuple optional
      element bool
      element object
        field size number
  attribute second map(set(object)) computed =first.pair.1
  attribute weight number required
    fact range {"also":[-1],"min":0.5}
  block all list min=1 max=2
    block match single
      attribute mode string optional
        fact allowed {"ignore_case":true,"unlisted":[""],"values":["on","off"]}
  block any set =all
  block not single =all.match
  relation exactly_one_of all any not.mode

function join
  parameter "" string
  result string
"#;
    assert_eq!(printed(&ProviderDescription::read_text(text).unwrap()), text);
}

#[test]
fn a_type_that_doubles_at_each_level_stays_small() {
    let mut text = "provider acme/acme\n\nconfiguration\n  block b0 list\n    attribute a string optional\n".to_owned();
    for level in 1..60 {
        let below = level - 1;
        text += &format!("  block b{level} list\n    block left list =b{below}\n    block right list =b{below}\n");
    }
    let description = ProviderDescription::read_text(&text).unwrap().without_descriptions();
    assert_eq!(printed(&description).lines().count(), text.lines().count());
}

#[test]
fn names_the_line_at_fault() {
    let bodies = [
        "   attribute a string",
        "    attribute a string",
        "  attribute a",
        "  attribute a list(string",
        "  attribute a string requird",
        "  attribute a string\n    field b string",
        "  attribute a string\n  attribute a bool",
        "  attribute a string\n    fact length {",
        "  attribute a string\n    fact length {\"most\":1}",
        "  block a heap",
        "  block a list max=-1",
        "  block a list =a",
        "  argument a string",
    ];
    let texts = bodies.map(|body| format!("provider acme/acme\nresource acme_anvil\n{body}"));
    let texts = texts.iter().map(String::as_str).chain(["", "provider acme/acme version=one"]);
    let errors: String = texts.map(|text| format!("{}\n", ProviderDescription::read_text(text).unwrap_err())).collect();
    expect![[r#"
        line 3: a line is indented by two spaces more than the one it belongs to
        line 3: a line is indented by two spaces more than the one it belongs to
        line 3: `attribute` lacks its type
        line 3: `list(string` is not a type
        line 3: `requird` means nothing here
        line 4: `field` means nothing here
        line 4: a line above has the same name
        line 4: the fact `length` is not JSON
        line 4: unknown field `most`, expected one of `min`, `max`, `also`
        line 3: unknown variant `heap`, expected one of `single`, `group`, `list`, `set`, `map`
        line 3: `-1` is not a count
        line 3: no line above has the path `a`
        line 3: `argument` means nothing here
        it does not start with a `provider` line
        line 1: `one` is not a version such as `1.2.0`
    "#]]
    .assert_eq(&errors);
}
