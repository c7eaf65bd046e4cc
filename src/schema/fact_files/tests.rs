//! Checks the fact files against the bundles, through the providers that modules see.

use expect_test::expect;

use super::*;
use crate::schema::TypeKind;
use crate::schema::provider::tests::resolve;
use crate::schema::{Address, Constraints, Facts, Provider, ProviderDescription, SchemaSource, catalogues, documents};
use crate::syntax::Name;
use crate::value::{Confidence, Value};

const FLAG: &str = "harness_platform_feature_flag";
const TARGET: &str = "harness_platform_feature_flag_target";
const GROUP: &str = "harness_platform_feature_flag_target_group";
/// One release for each shape of the flag, the target and the group.
const HARNESS_RELEASES: [&str; 10] =
    ["0.26.0", "0.27.1", "0.28.0", "0.28.1", "0.29.0", "0.30.4", "0.30.5", "0.34.4", "0.35.7", "0.45.1"];

struct Member {
    path: String,
    /// This is `{}` for a block, `*` when required and `=` when it is the provider's to set.
    mark: &'static str,
    facts: Arc<Facts>,
}

fn members(block: &BlockSchema, prefix: &str) -> Vec<Member> {
    let member = |name: &Name, mark, facts: &Option<Arc<Facts>>| Member {
        path: format!("{prefix}{name}"),
        mark,
        facts: facts.clone().unwrap_or_default(),
    };
    let mut found = Vec::new();
    for (name, attribute) in &block.attributes {
        let is_result = attribute.is_read_only() || (prefix.is_empty() && name == "id");
        found.push(member(
            name,
            if attribute.required {
                "*"
            } else if is_result {
                "="
            } else {
                ""
            },
            &attribute.facts,
        ));
    }
    for (name, nested) in &block.blocks {
        found.push(member(name, "{}", &nested.facts));
        found.extend(members(&nested.block, &format!("{prefix}{name}.")));
    }
    found
}

fn resource(source: &str, version: &str, name: &str) -> Arc<BlockSchema> {
    resolve(source, version, None).block(TypeKind::Resource, name).unwrap().block
}

fn facts(block: &BlockSchema, path: &str) -> Arc<Facts> {
    members(block, "").into_iter().find(|member| member.path == path).unwrap().facts
}

/// What each release adds and removes, two levels deep; `!` marks what forces replacement.
fn history(source: &str, name: &str, releases: &[&str]) -> String {
    let shape = |release: &str| -> Vec<String> {
        let members = members(&resource(source, release, name), "").into_iter();
        let forces = |member: &Member| if member.facts.forces_replacement == Some(true) { "!" } else { "" };
        let shallow = members.filter(|member| member.path.matches('.').count() < 2);
        shallow.map(|member| format!("{}{}{}", member.path, member.mark, forces(&member))).collect()
    };
    let changes = releases.windows(2).filter_map(|pair| {
        let (old, new) = (shape(pair[0]), shape(pair[1]));
        let removed = old.iter().filter(|member| !new.contains(member)).map(|member| format!(" -{member}"));
        let added = new.iter().filter(|member| !old.contains(member)).map(|member| format!(" +{member}"));
        let change: String = removed.chain(added).collect();
        (!change.is_empty()).then(|| format!("{}{change}\n", pair[1]))
    });
    changes.collect()
}

/// The attributes, catalogues and shapes that are named and do not exist, and the patterns that do not parse.
fn dangling_names<'s>(stated: &'s StatedFacts, schema: &'s ProviderSchema) -> impl Iterator<Item = &'s str> {
    let is_attribute = |name: &str| {
        let (type_name, attribute) = name.split_once('.').unwrap();
        let block = schema.get(TypeKind::Resource, type_name).or_else(|| schema.get(TypeKind::Data, type_name));
        name == "*.arn" || block.is_some_and(|block| block.attributes.contains_key(attribute))
    };
    let attributes = stated.kind.iter().chain(stated.takes.iter().flatten()).filter(move |name| !is_attribute(name));
    let lists = stated.catalogue.iter().filter(|name| catalogues::get(name).is_none());
    let shapes = stated.document.iter().filter(|name| documents::shape(name).is_none());
    let patterns = stated.published.iter().flat_map(|limits| &limits.pattern).map(|pattern| pattern.regex.as_str());
    let names = attributes.chain(lists).chain(shapes).map(Name::as_str);
    names.chain(patterns.filter(|regex| regex_syntax::parse(regex).is_err()))
}

#[test]
fn a_default_of_another_major_is_not_taken_for_this_one() {
    let delay = |version| facts(&resource("aws", version, "aws_sqs_queue"), "delay_seconds");
    assert_eq!(delay("6.46.0").default.as_deref(), Some("0"));
    assert!(delay("5.100.0").default.is_none() && delay("5.100.0").has_default_elsewhere);
}

#[test]
fn every_path_in_a_pack_exists() {
    let mut faults = Vec::new();
    for file in index::files() {
        let schema = bundles::for_local_name(file.provider).unwrap();
        let source = schema.address.to_string();
        let earlier = if file.provider == "harness" { &HARNESS_RELEASES[..] } else { &[] };
        let providers: Vec<Provider> =
            earlier.iter().chain(&[""]).map(|version| resolve(&source, version, None)).collect();
        for entry in index::parse(&crate::schema::packed::text(file.bytes.clone())).unwrap() {
            let every = schema.names(TypeKind::Resource).filter(|_| entry.every_resource).step_by(10);
            let resources = entry.resources.iter().chain(every).map(|name| (TypeKind::Resource, name));
            let types: Vec<_> = resources.chain(entry.data_sources.iter().map(|name| (TypeKind::Data, name))).collect();
            let mut blocks = Vec::new();
            for provider in &providers {
                let in_beta = |kind, name| resolve(&format!("{source}-beta"), "", None).block(kind, name);
                let schema_of = |kind, name| provider.block(kind, name).or_else(|| in_beta(kind, name)).unwrap();
                blocks.extend(types.iter().map(|(kind, name)| schema_of(*kind, name).block));
                blocks.extend(provider.configuration().filter(|_| entry.provider_block).map(|schema| schema.block));
            }
            let reshaped = entry.remove.iter().chain(entry.moves.keys()).map(|path| vec![path.clone()]);
            for paths in entry.facts_by_paths().map(|(paths, _)| paths).chain(reshaped) {
                let exists = paths.iter().any(|at| blocks.iter().any(|block| path::exists(block, at)));
                faults.extend((!exists).then(|| format!("{types:?} lack {paths:?}")));
            }
            for (_, stated) in entry.facts_by_paths() {
                faults.extend(dangling_names(stated, &schema).map(|name| format!("{types:?}: `{name}` is faulty")));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn every_argument_of_the_packs_resources_is_documented() {
    let harness = HARNESS_RELEASES
        .iter()
        .flat_map(|release| [FLAG, TARGET, GROUP].map(|name| ("harness/harness", *release, name)));
    let fme = ["harness_fme_feature_flag", "harness_fme_feature_flag_definition", "harness_fme_flag_set"];
    let kafka = ["kafka_acl", "kafka_topic", "kafka_quota", "kafka_user_scram_credential"];
    let subjects = harness
        .chain(fme.map(|name| ("harness/harness", "", name)))
        .chain(["", "0.9.0"].into_iter().flat_map(|release| kafka.map(|name| ("mongey/kafka", release, name))))
        .chain([("azurerm", "", "azurerm_container_app"), ("azurerm", "", "azurerm_container_app_job")])
        .chain([("google", "", "google_endpoints_service")]);
    let is_about_scale = |path: &str| {
        path.starts_with("event_trigger_config")
            || ["_scale_rule", "_replicas", "template.cooldown", "template.polling"]
                .iter()
                .any(|part| path.contains(part))
    };
    for (source, release, name) in subjects {
        let block = resource(source, release, name);
        assert!(block.description.is_some(), "{name}");
        for Member { path, mark, facts } in members(&block, "") {
            if source != "azurerm" || is_about_scale(&path) {
                assert!(facts.documentation.is_some(), "{name} {release}: {path}");
                assert_eq!(facts.forces_replacement.is_none(), mark == "=", "{name} {release}: {path}");
            }
            assert!(facts.names_sibling.iter().all(|sibling| path::exists(&block, sibling)), "{name}: {path}");
            assert!(facts.pattern.iter().all(|pattern| regex::Regex::new(&pattern.regex).is_ok()), "{name}: {path}");
        }
    }
}

#[test]
fn harness_resources_have_the_shape_of_their_release() {
    expect![[r#"
        0.27.1 +add_target_group_rules{} +add_target_group_rules.group_name +add_target_group_rules.variation +add_target_group_rules.distribution{} +add_target_rules{} +add_target_rules.targets +add_target_rules.variation
        0.28.0 -add_target_group_rules{} -add_target_group_rules.group_name -add_target_group_rules.variation -add_target_group_rules.distribution{} -add_target_rules{} -add_target_rules.targets -add_target_rules.variation +environment +add_target_group_rule{} +add_target_group_rule.group_name +add_target_group_rule.variation +add_target_group_rule.distribution{} +add_target_rule{} +add_target_rule.targets +add_target_rule.variation
        0.28.1 -owner! -permanent*! +owner +permanent*
        0.29.0 -environment -add_target_group_rule{} -add_target_group_rule.group_name -add_target_group_rule.variation -add_target_group_rule.distribution{} -add_target_rule{} -add_target_rule.targets -add_target_rule.variation +environment{} +environment.identifier* +environment.add_target_group_rule{} +environment.add_target_rule{}
        0.30.4 +tags{} +tags.identifier* +tags.name*
        0.30.5 -archived! -default_off_variation*! -default_on_variation*! -name*! -environment.add_target_group_rule{} -git_details{}! -git_details.commit_msg*! -tags.name* -variation{}! +default_off_variation* +default_on_variation* +description +name* +environment.default_off_variation +environment.default_on_variation +environment.state +variation{}
        0.35.7 +archived
    "#]].assert_eq(&history("harness/harness", FLAG, &HARNESS_RELEASES));
    expect![[r#"
        0.28.1 -attributes +attributes!
    "#]]
    .assert_eq(&history("harness/harness", TARGET, &HARNESS_RELEASES));
    expect![[r#"
        0.28.0 -project*! -rules{} -rules.attribute -rules.negate -rules.op -rules.values +project_id*! +rule{} +rule.attribute +rule.negate +rule.op +rule.values
        0.28.1 -excluded -included -rule{} -rule.attribute -rule.negate -rule.op -rule.values +excluded! +included! +rule{}! +rule.attribute! +rule.negate! +rule.op! +rule.values!
        0.34.4 -excluded! -included! -rule{}! -rule.attribute! -rule.negate! -rule.op! -rule.values! +excluded +included +rule{} +rule.attribute* +rule.id +rule.negate +rule.op* +rule.values*
    "#]].assert_eq(&history("harness/harness", GROUP, &HARNESS_RELEASES));
}

#[test]
fn kafka_and_azurerm_resources_have_the_shape_of_their_release() {
    let histories = [
        history("mongey/kafka", "kafka_acl", &["0.1.0", "0.2.0", "0.13.1"]),
        history("mongey/kafka", "kafka_quota", &["0.9.0", "0.10.0", "0.13.1"]),
        history("mongey/kafka", "kafka_user_scram_credential", &["0.10.0", "0.11.0", "0.13.1"]),
        history("azurerm", "azurerm_container_app", &["3.73.0", "3.74.0", "4.53.0", "4.54.0"]),
    ];
    expect![[r#"
        0.2.0 +resource_pattern_type_filter!
        0.10.0 -entity_name*! +entity_name!
        0.11.0 -password* +password +password_wo +password_wo_version
        3.74.0 +template.azure_queue_scale_rule{} +template.custom_scale_rule{} +template.http_scale_rule{} +template.tcp_scale_rule{}
        4.53.0 -container_app_environment_id* -name* -resource_group_name* -ingress.custom_domain{} +container_app_environment_id*! +max_inactive_revisions +name*! +resource_group_name*! +ingress.client_certificate_mode +ingress.custom_domain= +ingress.cors{} +template.termination_grace_period_seconds
        4.54.0 +template.cooldown_period_in_seconds +template.polling_interval_in_seconds
    "#]].assert_eq(&histories.concat());
    let has_identity = |release| {
        path::exists(&resource("azurerm", release, "azurerm_container_app"), "template.custom_scale_rule.identity_id")
    };
    assert!(has_identity("4.69.0") && !has_identity("4.68.0"));
}

#[test]
fn a_shape_that_a_pack_knows_is_exact() {
    for (constraints, locked, name, expected) in [
        ("0.28.1", None, FLAG, Confidence::Exact),
        ("~> 0.30.0", None, FLAG, Confidence::Exact),
        ("", Some("0.44.0"), GROUP, Confidence::Exact),
        ("0.28.1", None, "harness_platform_project", Confidence::Mismatched),
        ("0.25.0", None, GROUP, Confidence::Mismatched),
        ("", Some("0.46.0"), FLAG, Confidence::Mismatched),
        (">= 0.31", None, FLAG, Confidence::Assumed),
        ("~> 0.31", None, FLAG, Confidence::Assumed),
    ] {
        let schema = resolve("harness/harness", constraints, locked).block(TypeKind::Resource, name).unwrap();
        assert_eq!(schema.confidence, expected, "{constraints} {locked:?} {name}");
    }
}

#[test]
fn checks_values_by_the_version_in_use() {
    let cases: [(_, _, _, _, &[&str]); 9] = [
        ("harness/harness", "", FLAG, "kind", &["int", "number"]),
        ("harness/harness", "", GROUP, "rule.op", &["equals"]),
        ("harness/harness", "", "harness_fme_flag_set", "name", &["web_2", "_web"]),
        ("mongey/kafka", "", "kafka_acl", "resource_type", &["DelegationToken", "Any", "TRANSACTIONAL_ID"]),
        ("mongey/kafka", "0.12.1", "kafka_acl", "resource_type", &["DelegationToken"]),
        ("mongey/kafka", "", "kafka_acl", "resource_pattern_type_filter", &["", "Match", "prefix"]),
        ("mongey/kafka", "", "kafka_topic", "name", &["a", ".a", "...", ".."]),
        ("mongey/kafka", "", "kafka_topic", "replication_factor", &["-1", "0"]),
        ("azurerm", "~> 3.80", "azurerm_container_app", "template.max_replicas", &["300", "301"]),
    ];
    let mut report = String::new();
    for (source, version, name, path, texts) in cases {
        let facts = facts(&resource(source, version, name), path);
        assert!(facts.curated);
        for text in texts {
            let verdict = facts.check(&Value::string(*text)).map_or("valid".to_owned(), |violation| {
                violation.expectation + &violation.suggestion.map(|value| format!(" -> {value}")).unwrap_or_default()
            });
            report += &format!("{path} = {text:?}: {verdict}\n");
        }
    }
    expect![[r#"
        kind = "int": valid
        kind = "number": must be one of `boolean`, `int`, `string`, `json` -> int
        rule.op = "equals": valid
        name = "web_2": valid
        name = "_web": must be made of lower-case letters, digits and `_`, and not start with `_`
        resource_type = "DelegationToken": valid
        resource_type = "Any": valid
        resource_type = "TRANSACTIONAL_ID": must be one of `Topic`, `Group`, `Cluster`, `TransactionalID`, `DelegationToken` -> TransactionalID
        resource_type = "DelegationToken": must be one of `Topic`, `Group`, `Cluster`, `TransactionalID`
        resource_pattern_type_filter = "": valid
        resource_pattern_type_filter = "Match": valid
        resource_pattern_type_filter = "prefix": must be one of `Literal`, `Prefixed` -> Prefixed
        name = "a": valid
        name = ".a": valid
        name = "...": valid
        name = "..": must be made of ASCII letters, digits, `.`, `_` and `-`, and be neither `.` nor `..`
        replication_factor = "-1": must be at least 1
        replication_factor = "0": must be at least 1
        template.max_replicas = "300": valid
        template.max_replicas = "301": must be between 1 and 300
    "#]].assert_eq(&report);
}

#[test]
fn knows_what_providers_predict() {
    let is_predicted = |source, version, name, path| facts(&resource(source, version, name), path).predicted;
    assert!(is_predicted("google", "~> 6.0", "google_service_account", "email"));
    assert!(!is_predicted("google", "6.12.0", "google_service_account", "email"));
    assert!(is_predicted("google", "", "google_storage_bucket", "effective_labels"));
    assert!(is_predicted("google", "", "google_cloud_run_service", "metadata.terraform_labels"));
    assert!(is_predicted("aws", "", "aws_acm_certificate", "domain_validation_options"));
}

#[test]
fn states_a_relation_once_in_every_version() {
    for version in ["3.0.0", ""] {
        let service = resource("google", version, "google_endpoints_service");
        let declared: Vec<_> =
            service.relations.iter().filter(|relation| relation.subject == "openapi_config").collect();
        assert!(matches!(declared[..], [conflict] if conflict.others == ["grpc_config", "protoc_output_base64"]));
    }
}

#[test]
fn an_exact_schema_keeps_its_shape_and_gains_the_facts() {
    let address = Address::parse("mongey/kafka").unwrap();
    let acl = BlockSchema::clone(&bundles::get(&address).unwrap().get(TypeKind::Resource, "kafka_acl").unwrap());
    let mut description = ProviderDescription::new(address.clone(), Some(Version::new(0, 1, 0)));
    description.types.insert((TypeKind::Resource, "kafka_acl".into()), acl.clone());
    let schema = Arc::new(ProviderSchema::from_archive(description.to_archive(1)).unwrap());
    let provider =
        Provider::resolve(address, &Constraints::default(), None, Some((schema.clone(), SchemaSource::Installed)));
    let curated = || provider.block(TypeKind::Resource, "kafka_acl").unwrap().block;

    assert!(facts(&curated(), "resource_pattern_type_filter").curated);
    assert!(Arc::ptr_eq(&curated(), &curated()));

    schema.learn(TypeKind::Resource, "kafka_acl", BlockSchema { open: true, ..acl });
    assert!(curated().open && facts(&curated(), "acl_operation").curated);
}

#[test]
fn a_keyword_passes_beside_a_probed_format() {
    let replication = resource("azurerm", "", "azurerm_storage_object_replication");
    let since = facts(&replication, "rules.copy_blobs_created_after");
    let passes = ["Everything", "OnlyNewObjects", "2030-01-02T03:04:05Z", "everything"]
        .map(|text| since.check(&Value::string(text)).is_none());
    assert_eq!(passes, [true, true, true, false]);
}
