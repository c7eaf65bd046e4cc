//! References, their fields, and what else an expression can name.

use super::*;

#[test]
fn offers_references_and_fields() {
    check_labels(
        [
            "var.$0",
            "local.$0",
            "data.$0",
            "data.aws_region.$0",
            "module.net.$0",
            "module.net.subnet.$0",
            "random_pet.many[0].$0",
            "random_pet.many[*].$0",
            "var.apps[\"a\"].tags[*].$0",
            "values(var.apps)[0].$0",
            "local.zones[\"$0\"]",
            "lookup(local.zones, \"$0",
            "var.secret.$0",
            "var.secret[\"$0\"]",
            "[for name, app in var.apps : $0",
            "{ for zone in local.zones : zone.$0",
            "\"a ${upper(path.$0",
            "<<-EOT\n    %{for app in var.apps}${app.$0}%{endfor}\n  EOT",
            "<<-EOT\n    var.$0\n  EOT",
            "each.$0",
            "1 + $0",
            "provider::aws::$0",
            "var.tier == \"$0\"",
        ]
        .map(in_local),
        expect![[r#"
            own = var.$0 → size tier apps secret
            own = local.$0 → zones on
            own = data.$0 → aws_region
            own = data.aws_region.$0 → here
            own = module.net.$0 → subnet
            own = module.net.subnet.$0 → cidr
            own = random_pet.many[0].$0 → id keepers length prefix separator
            own = random_pet.many[*].$0 → id keepers length prefix separator
            own = var.apps["a"].tags[*].$0 → key
            own = values(var.apps)[0].$0 → port tags
            own = local.zones["$0"] → eu-1 us
            own = lookup(local.zones, "$0 → eu-1 us
            own = var.secret.$0 →
            own = var.secret["$0"] →
            own = [for name, app in var.apps : $0 → app name var.size var.tier var.secret local.zones local.on var.apps …
            own = { for zone in local.zones : zone.$0 → id
            own = "a ${upper(path.$0 → cwd module root
            %{for app in var.apps}${app.$0}%{endfor} → port tags
            var.$0 →
            own = each.$0 →
            own = 1 + $0 → var.size var.secret var.tier var.apps local.zones local.on module.net.subnet data.aws_region.here.id …
            own = provider::aws::$0 → provider::aws::arn_build provider::aws::arn_parse provider::aws::trim_iam_role_path provider::aws::user_agent
            own = var.tier == "$0" → free pro-1.5 ${x}
        "#]],
    );
}

#[test]
fn offers_the_written_keys_where_the_type_is_not_known() {
    let declared =
        "variable \"open\" {}\nlocals { rules = merge({ a = { port = 1 }, b = { self = true } }, var.open) }\n";
    let each =
        |collection: &str| format!("{declared}resource \"a\" \"b\" {{\nfor_each = {collection}\nc = each.value.$0\n}}");
    check_labels(
        [
            each("local.rules"),
            each("{ for name, rule in local.rules : name => rule if var.open }"),
            each("try(var.open, { a = var.secret })"),
            each("try(var.open, { a = sensitive({ hidden = 1 }) })"),
            each("var.open ? { a = var.secret } : var.open"),
        ],
        expect![[r#"
            c = each.value.$0 → port self
            c = each.value.$0 → port self
            c = each.value.$0 →
            c = each.value.$0 →
            c = each.value.$0 →
        "#]],
    );
}

#[test]
fn offers_what_is_in_scope_and_fits() {
    check_labels(
        [
            "length = var.$0",
            "prefix = random_pet.$0",
            "count = 2\n  length = count.$0",
            "count = count.$0",
            "for_each = local.zones\n  length = each.value.$0",
            "prefix = self.$0",
            "provisioner \"local-exec\" {\n    command = self.$0\n  }",
            "dynamic \"a\" {\n    for_each = var.apps\n    iterator = it\n    content {\n      b = it.value.$0\n    }\n  }",
            "provider = $0",
            "provider = aws.$0",
            "depends_on = [module.net, $0]",
            "lifecycle {\n    ignore_changes = [length, $0]\n  }",
            "lifecycle {\n    prevent_destroy = t$0\n  }",
            "provisioner \"local-exec\" {\n    when = $0\n  }",
        ]
        .map(in_resource),
        expect![[r#"
            length = var.$0 → size secret tier apps
            prefix = random_pet.$0 → many
            length = count.$0 → index
            count = count.$0 →
            length = each.value.$0 → id
            prefix = self.$0 →
            command = self.$0 → id prefix separator keepers length
            b = it.value.$0 → port tags
            provider = $0 → random aws aws.east aws.west
            provider = aws.$0 → east west
            depends_on = [module.net, $0] → random_pet.many data.aws_region.here
            ignore_changes = [length, $0] → keepers prefix separator
            prevent_destroy = t$0 → true false var.tier random_pet data path terraform alltrue …
            when = $0 → create destroy
        "#]],
    );
}

#[test]
fn an_override_sees_what_repeats_the_block_that_it_overrides() {
    let overridden = |repetition: &str, input: &str| {
        labels(&format!(
            "resource \"terraform_data\" \"a\" {{ {repetition} }}\n\
             #- override.tf\nresource \"terraform_data\" \"a\" {{\n  input = {input}\n}}\n"
        ))
    };
    assert_eq!(overridden("for_each = { a = { port = 1 } }", "each.$0"), ["key", "value"]);
    assert_eq!(overridden("for_each = { a = { port = 1 } }", "each.value.$0"), ["port"]);
    assert_eq!(overridden("count = 2", "count.$0"), ["index"]);
    assert!(overridden("count = 2", "each.$0").is_empty());
}

#[test]
fn offers_types_as_the_second_argument_of_convert() {
    for call in ["convert(1, $0)", "core::convert([], list($0))"] {
        let offered = labels(&format!("locals {{ a = {call} }}"));
        assert!(offered.contains(&"number".to_owned()) && !offered.contains(&"upper".to_owned()), "{offered:?}");
    }
}

#[test]
fn offers_the_aliases_of_the_null_provider() {
    let text = "provider \"null\" { alias = \"other\" }\nresource \"null_resource\" \"a\" {\n  provider = null.$0\n}";
    check_labels(
        [text],
        expect![[r#"
        provider = null.$0 → other
    "#]],
    );
}
