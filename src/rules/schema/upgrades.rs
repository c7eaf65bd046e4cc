//! Says what another major version of a provider did to a name, and what to write in its place.

use crate::module::{Module, Symbol};
use crate::rules::{DescribedBody, Diagnostic, Fix, Severity, Source, edits};
use crate::schema::successors::{self, Rewrite, Successor};
use crate::schema::{Provider, ProviderBody};
use crate::syntax::{Attribute, Block, ExprKind, Ident, Item, Span, TextEdit};

/// A type, argument, block or attribute of a provider, as the code names it.
pub(in crate::rules) struct ProvidedName<'a> {
    provider: &'a Provider,
    body: ProviderBody,
    /// Dotted, and empty for the type itself.
    path: String,
    written_as: Written<'a>,
}

enum Written<'a> {
    Label,
    Read(Span),
    Item { module: &'a Module, resource: &'a Block, around: &'a DescribedBody<'a>, name: Span },
}

impl<'a> ProvidedName<'a> {
    pub fn of_type(provider: &'a Provider, resource: &Block) -> Option<Self> {
        Some(Self { provider, body: body_of(resource)?, path: String::new(), written_as: Written::Label })
    }

    pub fn of_read(provider: &'a Provider, resource: &Block, attribute: &Ident) -> Option<Self> {
        let path = attribute.name.to_string();
        Some(Self { path, written_as: Written::Read(attribute.span), ..Self::of_type(provider, resource)? })
    }

    /// For an argument or a block in a provider's body. `span` is that of its name.
    pub fn of_item(source: &'a Source, around: &'a DescribedBody, name: &str, span: Span) -> Option<Self> {
        let blocks = source.module.items_around(around.block.as_ref()?.span).filter_map(Item::as_block);
        let mut blocks = blocks.skip_while(|block| block.kind.name == "check");
        let (resource, mut path, mut is_in_dynamic) = (blocks.next()?, String::new(), false);
        for block in blocks {
            let is_content = std::mem::replace(&mut is_in_dynamic, block.kind.name == "dynamic");
            if !is_content {
                path.extend([if is_in_dynamic { block.label(0)? } else { &block.kind.name }.as_str(), "."]);
            }
        }
        let written_as = Written::Item { module: source.module, resource, around, name: span };
        Some(Self { path: path + name, written_as, ..Self::of_type(around.shape.provider.as_deref()?, resource)? })
    }

    /// Completes the finding that the schema lacks the name. Where no other version explains that, `guess` does.
    /// Returns `None` if the name may well be right for the release that `init` installs.
    pub fn explain_absence(
        name: Option<Self>,
        finding: Diagnostic,
        guess: impl FnOnce(Diagnostic) -> Diagnostic,
    ) -> Option<Diagnostic> {
        let Some(name) = name else { return Some(guess(finding)) };
        let (provider, majors) = (name.provider, name.provider.other_majors_with(&name.body, &name.path));
        if let Some(later) = majors.later {
            let may_be_installed = provider.is_ahead_of_bundle || provider.admits_later_majors;
            return (!may_be_installed).then(|| guess(finding).help(format!("`{}` {later} has it", provider.address)));
        }
        let successor = name.successor();
        let removal = match majors.earlier {
            Some(earlier) => format!("`{}` {} has removed it", provider.address, earlier + 1),
            None if successor.is_some() => format!("only other releases of `{}` have it", provider.address),
            None => return Some(guess(finding)),
        };
        let finding = finding.help(removal).with_known_cause();
        let Some(successor) = successor else { return Some(guess(finding)) };
        let advice = successor.advice(name.has_successor(&successor));
        Some(if advice.is_empty() { finding } else { finding.help(advice) }.fix(name.fix_with(&successor)))
    }

    /// Under a release that may be older than the deprecation, the successor may not exist yet.
    pub fn weigh_deprecation(name: Option<Self>, finding: Diagnostic) -> Diagnostic {
        if !name.is_some_and(|name| name.provider.may_predate_deprecation(&name.body, &name.path)) {
            return finding;
        }
        let doubted =
            finding.at_most(Severity::Hint).help("the release in use is an earlier one, where this may not hold");
        Diagnostic { fixes: Vec::new(), ..doubted }
    }

    /// The edit to the successor, if it is mechanical.
    pub fn fix(&self) -> Option<Fix> {
        self.fix_with(&self.successor()?)
    }

    fn successor(&self) -> Option<Successor> {
        successors::of(&self.provider.address, &self.body).get(&self.path).cloned()
    }

    fn has_successor(&self, successor: &Successor) -> bool {
        successor.path_after(&self.path).is_some_and(|path| self.provider.has(&self.body, &path))
    }

    fn fix_with(&self, successor: &Successor) -> Option<Fix> {
        let by = successor.by.as_deref().filter(|_| self.has_successor(successor));
        let renamed = |name: Span, more: Option<TextEdit>| {
            Some(Fix::new(format!("Change to `{}`", by?), [TextEdit::replace(name, by?)].into_iter().chain(more)))
        };
        let (module, resource, around, name) = match self.written_as {
            Written::Read(name) if successor.fix == Some(Rewrite::Rename) => return renamed(name, None),
            Written::Read(_) | Written::Label => return None,
            Written::Item { module, resource, around, name } => (module, resource, around, name),
        };
        let old = module.text(name);
        let item = around.body().items.named(old).find(|item| item.name().span == name)?;
        // `ignore_changes` would go on naming the old one.
        let is_in_lifecycle = resource.body.blocks_of("lifecycle").any(|it| module.text(it.span).contains(old));
        if is_in_lifecycle || by.is_some_and(|by| around.mentions(by)) {
            return None;
        }
        match (successor.fix?, item) {
            (Rewrite::Rename, _) => renamed(name, None),
            (Rewrite::Negate, Item::Attribute(argument)) => renamed(name, Some(negated(argument)?)),
            (Rewrite::List, Item::Attribute(argument)) => renamed(name, Some(in_list(module, argument)?)),
            (Rewrite::Remove, _) => {
                Some(Fix::new(format!("Remove `{old}`"), [edits::remove_item(module, item.span())]))
            }
            (Rewrite::Assign, Item::Block(block)) if around.body().items.named(old).count() == 1 => {
                Some(Fix::new(format!("Write `{old}` as an argument"), as_argument(block)?))
            }
            _ => None,
        }
    }
}

fn body_of(block: &Block) -> Option<ProviderBody> {
    match Symbol::type_kind(&block.kind.name) {
        Some(kind) => Some(ProviderBody::Type(kind, block.label(0)?.clone())),
        None => (block.kind.name == "provider").then_some(ProviderBody::Configuration),
    }
}

/// Any other expression may be null, which `!` refuses.
fn negated(argument: &Attribute) -> Option<TextEdit> {
    let ExprKind::Bool(value) = argument.value.kind else { return None };
    Some(TextEdit::replace(argument.value.span, (!value).to_string()))
}

/// A null would have left the argument unset, and a list of null does not.
fn in_list(module: &Module, argument: &Attribute) -> Option<TextEdit> {
    let value = &argument.value;
    let reads_resource = || {
        let references = module.references_in(value.span);
        value.as_reference().is_some()
            && references.iter().all(|it| matches!(it.symbol(), Some(Symbol::Resource { .. })))
    };
    let text = module.text(value.span);
    (text.starts_with('"') || reads_resource()).then(|| TextEdit::replace(value.span, format!("[{text}]")))
}

/// An `=` after the kind of the block, and of each block in it.
fn as_argument(block: &Block) -> Option<Vec<TextEdit>> {
    let mut edits = vec![TextEdit::insert(block.span.file, block.kind.span.end, " =")];
    for inner in block.body.blocks() {
        if !inner.labels.is_empty() || block.body.blocks_of(&inner.kind.name).count() > 1 {
            return None;
        }
        edits.extend(as_argument(inner)?);
    }
    Some(edits)
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::rules::testing::check_all;

    fn on(provider: &str, constraint: &str, blocks: &str) -> String {
        format!(
            "{blocks}\nterraform {{\n  required_providers {{\n    {provider} = {{ version = \"{constraint}\" }}\n  }}\n}}\n"
        )
    }

    const ADDRESS: &str = r#"resource "aws_eip" "a" { vpc = true }
resource "aws_opsworks_stack" "b" {
  name                         = "b"
  region                       = "eu-west-1"
  service_role_arn             = "arn:aws:iam::123456789012:role/b"
  default_instance_profile_arn = "arn:aws:iam::123456789012:instance-profile/b"
}"#;

    #[test]
    fn the_old_major_deprecates_what_the_new_one_has_removed() {
        check_all(
            &on("aws", "~> 5.0", ADDRESS),
            expect![[r#"
            main.tf:1 warning at «vpc»: `vpc` is deprecated (assuming hashicorp/aws 5.100.0)
              help: use `domain`; write `domain = "vpc"`
            main.tf:2 warning at «aws_opsworks_stack»: `aws_opsworks_stack` is deprecated (assuming hashicorp/aws 5.100.0)
              help: AWS retired OpsWorks Stacks
        "#]],
        );
        check_all(
            &on("aws", "~> 6.0", ADDRESS),
            expect![[r#"
            main.tf:1 warning at «vpc»: `aws_eip` has no argument `vpc` (assuming hashicorp/aws 6.46.0)
              help: `hashicorp/aws` 6 has removed it
              help: use `domain`; write `domain = "vpc"`
            main.tf:2 warning at «aws_opsworks_stack»: provider `hashicorp/aws` has no resource type `aws_opsworks_stack` (assuming hashicorp/aws 6.46.0)
              help: `hashicorp/aws` 6 has removed it
              help: AWS retired OpsWorks Stacks
        "#]],
        );
    }

    #[test]
    fn a_removal_is_reported_under_a_later_release_too() {
        check_all(
            &on("aws", "~> 6.99", ADDRESS),
            expect![[r#"
            main.tf:1 warning at «vpc»: `aws_eip` has no argument `vpc` (assuming hashicorp/aws 6.46.0)
              help: `hashicorp/aws` 6 has removed it
              help: use `domain`; write `domain = "vpc"`
            main.tf:2 warning at «aws_opsworks_stack»: provider `hashicorp/aws` has no resource type `aws_opsworks_stack` (assuming hashicorp/aws 6.46.0)
              help: `hashicorp/aws` 6 has removed it
              help: AWS retired OpsWorks Stacks
        "#]],
        );
    }

    #[test]
    fn a_name_of_a_later_major_is_reported_only_where_that_cannot_be_installed() {
        let queue = "resource \"aws_sqs_queue\" \"a\" { region = \"eu-west-1\" }";
        check_all(
            &on("aws", "~> 5.0", queue),
            expect![[r#"
            main.tf:1 warning at «region»: `aws_sqs_queue` has no argument `region` (assuming hashicorp/aws 5.100.0)
              help: `hashicorp/aws` 6 has it
        "#]],
        );
        check_all(&on("aws", ">= 5.0", queue), expect![""]);
    }

    #[test]
    fn a_fix_is_offered_only_where_it_keeps_the_meaning() {
        let cards = r#"variable "on" { type = bool }
resource "azurerm_network_interface" "plain" { enable_ip_forwarding = var.on }
resource "azurerm_network_interface" "both" {
  enable_ip_forwarding  = true
  ip_forwarding_enabled = true
}
resource "azurerm_network_interface" "ignored" {
  enable_ip_forwarding = true
  lifecycle { ignore_changes = [enable_ip_forwarding] }
}
output "read" { value = azurerm_network_interface.plain.enable_ip_forwarding }"#;
        let fixture = crate::module::fixture::Fixture::new(&on("azurerm", "~> 4.0", cards));
        let found = crate::rules::testing::findings(&fixture);
        let edits = found
            .iter()
            .filter(|it| it.code.starts_with("unknown-"))
            .flat_map(|it| &it.fixes)
            .flat_map(|fix| &fix.edits);
        let places = Vec::from_iter(edits.map(|edit| format!("{} {}", fixture.place(edit.span), edit.text)));
        assert_eq!(places, ["main.tf:2 ip_forwarding_enabled", "main.tf:11 ip_forwarding_enabled"]);
    }

    #[test]
    fn under_an_earlier_release_only_an_old_deprecation_is_a_warning() {
        let blocks = "resource \"aws_s3_bucket\" \"a\" { acl = \"private\" }\ndata \"aws_region\" \"b\" {}\n\
                      output \"b\" { value = data.aws_region.b.name }";
        let found = |constraint| {
            let fixture = crate::module::fixture::Fixture::new(&on("aws", constraint, blocks));
            let deprecations =
                crate::rules::testing::findings(&fixture).into_iter().filter(|it| it.is_of("deprecated"));
            Vec::from_iter(deprecations.map(|it| format!("{} {}", it.severity, it.fixes.len())))
        };
        assert_eq!(found("6.1.0"), ["warning 0", "hint 0"]);
        assert_eq!(found("~> 6.1"), ["warning 0", "warning 1"]);
    }

    #[test]
    fn a_block_becomes_an_argument() {
        let provider = "provider \"helm\" {\n  kubernetes {\n    host = \"https://example.com\"\n  }\n}";
        check_all(
            &on("helm", "~> 3.0", provider),
            expect![[r#"
            main.tf:2 warning at «kubernetes»: `kubernetes` is an argument of `helm`, not a block (assuming hashicorp/helm 3.1.2)
              help: write it as `kubernetes = ...`
              fix: Write `kubernetes` as an argument
        "#]],
        );
        crate::rules::testing::assert_fixes_work(
            &on("helm", "~> 3.0", provider),
            &crate::rules::schema::unknown_block::RULE,
        );
    }
}
