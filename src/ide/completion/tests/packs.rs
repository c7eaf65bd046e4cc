//! The files of a pack of rules.

use super::*;

fn in_rule(lines: &str) -> String {
    format!("#- policy/own.hcl\nlocals {{ limit = 1 }}\nrule \"own\" {{\n  {lines}\n}}\n")
}

#[test]
fn completes_the_rules_of_a_pack() {
    let on_lb = |lines: &str| in_rule(&format!("on = [\"aws_lb\"]\n  {lines}"));
    check_labels(
        [
            "#- policy/own.hcl\n$0".to_owned(),
            "#- elsewhere/own.hcl\n$0".to_owned(),
            in_rule("$0"),
            in_rule("on = [\"aws_sqs$0\"]"),
            in_rule("on = [\"data.aws_sqs$0\"]"),
            in_rule("severity = \"$0\""),
            on_lb("block = \"$0\""),
            on_lb("fails = $0"),
            on_lb("same = []\n  fails = $0"),
            on_lb("fails = self.$0"),
            on_lb("fails = self.access_logs[0].$0"),
            on_lb("block = \"subnet_mapping\"\n  fails = block.$0"),
            on_lb("fails = target(self.subnets[0], \"aws_subnet$0\")"),
            on_lb("locals { net = target(self.subnets[0], \"aws_subnet\") }\n  fails = local.net.$0"),
            on_lb("locals { own = local.own }\n  fails = local.own.$0"),
            on_lb("locals { own = 1 }\n  message = \"a ${local.$0}\""),
            on_lb("bad = \"$0\""),
        ],
        expect![[r#"
            $0 → format providers locals rule
            $0 →
            $0 → message on also_bad at bad block evidence fails …
            on = ["aws_sqs$0"] → aws_sqs_queue aws_sqs_queue_policy aws_sqs_queue_redrive_allow_policy aws_sqs_queue_redrive_policy
            on = ["data.aws_sqs$0"] → data.aws_sqs_queue data.aws_sqs_queues
            severity = "$0" → error warning info hint
            block = "$0" → access_logs connection_logs health_check_logs ipam_pools minimum_load_balancer_capacity subnet_mapping timeouts
            fails = $0 → self local address attribute blank bytes cidroverlaps kind …
            fails = $0 → self other local address attribute blank bytes cidroverlaps …
            fails = self.$0 → access_logs client_keep_alive connection_logs customer_owned_ipv4_pool desync_mitigation_mode dns_record_client_routing_policy drop_invalid_header_fields enable_cross_zone_load_balancing …
            fails = self.access_logs[0].$0 → bucket enabled prefix
            fails = block.$0 → allocation_id ipv6_address private_ipv4_address subnet_id outpost_id
            fails = target(self.subnets[0], "aws_subnet$0") → aws_subnet
            fails = local.net.$0 → assign_ipv6_address_on_creation availability_zone availability_zone_id cidr_block customer_owned_ipv4_pool enable_dns64 enable_lni_at_device_index enable_resource_name_dns_a_record_on_launch …
            fails = local.own.$0 →
            message = "a ${local.$0}" → own limit
            bad = "$0" →
        "#]],
    );
    check_picks(
        &[(&on_lb("fails = self.access_logs.$0"), "bucket"), (&on_lb("fails = wr$0"), "written")],
        expect![[r#"
        locals { limit = 1 }
        rule "own" {
          on = ["aws_lb"]
          fails = self.access_logs[0].bucket
        }
        locals { limit = 1 }
        rule "own" {
          on = ["aws_lb"]
          fails = written()
        }
    "#]],
    );
}
