//! Arguments, blocks and labels.

use super::*;

#[test]
fn offers_what_a_body_can_still_take() {
    check_labels(
        [
            "$0",
            "resource \"random_integer\" \"a\" {\n  $0\n  max = 1\n  count = 1\n  lifecycle {}\n}",
            "resource \"random_integer\" \"a\" {\n$0\n  max = 1\n}",
            "resource \"random_integer\" \"a\" {\n  max = 1\n  $0",
            "resource \"random_integer\" \"a\" {\n  ma$0x = 1\n}",
            "resource \"random_integer\" \"a\" { $0 }",
            "resource \"random_string\" \"a\" {\n  length = (\n  lifecycle {\n    $0\n  }\n}",
            "resource \"aws_instance\" \"a\" {\n  dynamic \"ebs_block_device\" {\n    $0\n  }\n}",
            "resource \"aws_instance\" \"a\" {\n  dynamic \"ebs_block_device\" {\n    content {\n      $0\n    }\n  }\n}",
            "resource \"aws_security_group\" \"a\" {\n  ingress {\n    $0\n  }\n}",
            "module \"other\" {\n  source = \"./net\"\n  $0\n}",
            "terraform {\n  backend \"local\" {\n    $0\n  }\n}",
            "resource \"random_pet\" \"a\" {\n  # $0\n}",
            "#- terraform.tfvars\nsize = 1\n$0",
            "#- a.tftest.hcl\nrun \"a\" {\n  variables {\n    $0\n  }\n}",
            "#- terragrunt.hcl\n$0",
        ],
        expect![[r#"
            $0 → action check data ephemeral import language locals module …
            $0 → min keepers seed depends_on provider connection provisioner
            $0 → min keepers seed count depends_on for_each provider connection …
            $0 → min keepers seed count depends_on for_each provider connection …
            ma$0x = 1 → max min keepers seed count depends_on for_each provider
            resource "random_integer" "a" { $0 } → max min keepers seed count depends_on for_each provider …
            $0 → create_before_destroy destroy enabled ignore_changes prevent_destroy replace_triggered_by action_trigger postcondition …
            $0 → for_each content iterator labels
            $0 → device_name delete_on_termination encrypted iops kms_key_id snapshot_id tags tags_all …
            $0 → cidr_blocks description from_port ipv6_cidr_blocks prefix_list_ids protocol security_groups self …
            $0 → name rules count depends_on for_each ignore_nested_deprecations providers lifecycle
            $0 → path workspace_dir
            # $0 →
            $0 → apps tier secret
            $0 → apps size tier secret
            $0 → download_dir iam_assume_role_duration iam_assume_role_session_name iam_role iam_web_identity_token inputs prevent_destroy retry_max_attempts …
        "#]],
    );
}

#[test]
fn an_unindented_cursor_stays_in_its_block() {
    let fixture = fixture(&in_resource("lifecycle {\n    destroy = true\n$0\n    precondition {\n    }\n  }"));
    let found = completions(&fixture.snapshot, fixture.cursor()).unwrap();
    let offers = |label: &str| found.items.iter().any(|item| item.label == label);
    assert_eq!((offers("prevent_destroy"), offers("destroy")), (true, false));
}

#[test]
fn offers_labels() {
    check_labels(
        [
            "resource \"random_p$0",
            "resource \"tls_p$0\" \"a\" {}",
            "data \"caller_id$0\"",
            "ephemeral random_$0",
            "resource \"random_pet\" \"$0\"",
            "provider \"$0\" {}",
            "terraform {\n  backend \"$0\"\n}",
            "resource \"random_pet\" \"a\" {\n  provisioner \"$0\n}",
            "resource \"aws_security_group\" \"a\" {\n  dynamic \"$0\" {\n  }\n}",
            "#- a.tfmock.hcl\nmock_data \"aws_caller$0\" {}",
        ],
        expect![[r#"
            resource "random_p$0 → random_password random_pet
            resource "tls_p$0" "a" {} → tls_private_key
            data "caller_id$0" → aws_caller_identity
            ephemeral random_$0 → random_bytes random_password
            resource "random_pet" "$0" →
            provider "$0" {} → aws random aiven archive auth0 azapi azuread azuredevops …
            backend "$0" → azurerm consul cos gcs http inmem kubernetes local …
            provisioner "$0 → file local-exec remote-exec
            dynamic "$0" { → timeouts egress ingress
            mock_data "aws_caller$0" {} → aws_caller_identity
        "#]],
    );
}

#[test]
fn puts_deprecated_arguments_last() {
    let fixture = fixture("resource \"random_string\" \"a\" {\n  $0\n}");
    let found = completions(&fixture.snapshot, fixture.cursor()).unwrap();
    assert_eq!(found.items.last().map(|last| (last.label.as_str(), last.is_deprecated())), Some(("number", true)));
}

#[test]
fn cuts_long_lists() {
    let fixture = fixture("resource \"$0");
    let found = completions(&fixture.snapshot, fixture.cursor()).unwrap();
    assert_eq!((found.items.len(), found.is_incomplete), (MAX_ITEMS, true));
}

#[test]
fn offers_only_what_the_releases_in_use_have() {
    let under = |version_file: &str, case: String| format!("{case}\n#- {version_file}");
    let (terraform, opentofu) = (".terraform-version\n1.1.9", ".opentofu-version\n1.11.5");
    let encrypting =
        |lines: &str| format!("terraform {{\nencryption {{\nmethod \"aes_gcm\" \"a\" {{}}\n{lines}\n}}\n}}");
    check_labels(
        [
            under(terraform, in_resource("lifecycle {\n$0\n}")),
            under(opentofu, in_resource("lifecycle {\n$0\n}")),
            under(terraform, in_resource("prefix = urldec$0")),
            under(opentofu, in_resource("prefix = urldec$0")),
            under(".opentofu-version\n1.9.0", encrypting("key_provider \"$0\"")),
            encrypting("state { method = method.$0 }"),
        ],
        expect![[r#"
            $0 → create_before_destroy ignore_changes prevent_destroy
            $0 → create_before_destroy enabled ignore_changes prevent_destroy replace_triggered_by postcondition precondition
            prefix = urldec$0 → null
            prefix = urldec$0 → urldecode null
            key_provider "$0" → aws_kms gcp_kms openbao pbkdf2
            state { method = method.$0 } → method.aes_gcm.a
        "#]],
    );
}
