//! The addresses in a test file: the targets of overrides and plans, and the failures that a run expects.

use super::{RULE, TestCheck};
use crate::module::{Declaration, FileKind, Located, ObjectAddress, Symbol};
use crate::rules::language::common;
use crate::rules::written::intact_block;
use crate::rules::{Diagnostic, Severity};
use crate::schema::TypeKind;
use crate::syntax::{Attribute, Block, Expr, ExprKind};

impl TestCheck<'_, '_> {
    pub(super) fn addresses(&self, found: &mut Vec<Diagnostic>) {
        for (top, block) in self.outer_blocks() {
            let kind = block.kind.name.as_str();
            for argument in block.body.attributes() {
                match (kind, argument.name.name.as_str()) {
                    ("run", "expect_failures") => each_of(argument, found, |it| self.expected_failure(top, it)),
                    ("plan_options", "target") => each_of(argument, found, |it| self.plan_address(top, it, false)),
                    ("plan_options", "replace") => each_of(argument, found, |it| self.plan_address(top, it, true)),
                    (_, "target") if kind.starts_with("override_") => {
                        found.extend(self.override_target(top, kind, &argument.value));
                    }
                    _ => {}
                }
            }
        }
    }

    fn expected_failure(&self, run: &Block, address: &Expr) -> Option<Diagnostic> {
        let reference = address.as_reference().and_then(|_| self.file.references_in(address.span).first());
        let symbol = reference.and_then(|reference| reference.symbol()).filter(|symbol| {
            matches!(symbol, Symbol::Variable(_) | Symbol::Output(_) | Symbol::Check(_) | Symbol::Resource { .. })
        });
        let Some((reference, symbol)) = reference.zip(symbol) else {
            let message = "only a variable, an output, a check, a resource or a data source can be expected to fail";
            return Some(Diagnostic::new(&RULE, address.span, message));
        };
        let tested = &self.tested_by(run)?.module;
        let Some(declaration) = tested.declaration(symbol) else {
            return self.undeclared(tested, symbol, reference.name_span);
        };
        let message = format!(
            "`{symbol}` has no {}, so the failure that this run expects cannot come",
            lacking_conditions(declaration)?
        );
        let finding = Diagnostic::new(&RULE, address.span, message).at_most(Severity::Warning);
        Some(finding.related(declaration.name_span, "declared here"))
    }

    fn plan_address(&self, run: &Block, written: &Expr, is_replaced: bool) -> Option<Diagnostic> {
        match ObjectAddress::parse(written) {
            Ok(address) if !is_replaced || address.is_managed_resource() => self.absent(run, &address),
            // A plan's target may go on to an attribute.
            Err(_) if !is_replaced && written.as_reference().is_some() => None,
            _ => Some(Diagnostic::new(&RULE, written.span, "this must be the address of a resource")),
        }
    }

    fn override_target(&self, top: &Block, kind: &str, written: &Expr) -> Option<Diagnostic> {
        if matches!(written.kind, ExprKind::Unparsed(_)) {
            return None;
        }
        let Ok(address) = ObjectAddress::parse(written) else {
            let message = "`target` takes the address of a resource, a data source or a module call, without quotes";
            return Some(Diagnostic::new(&RULE, written.span, message));
        };
        let fitting = match address.object().symbol {
            Symbol::Call(_) => "override_module",
            Symbol::Resource { kind: TypeKind::Data, .. } => "override_data",
            _ => "override_resource",
        };
        if kind != fitting {
            let message = format!("`{kind}` cannot stand in for a {}", address.object().symbol.noun());
            return Some(Diagnostic::new(&RULE, written.span, message).help(format!("use `{fitting}`")));
        }
        // A mock file may serve several modules.
        self.absent(top, &address).filter(|_| self.file.kind == FileKind::Test)
    }

    /// Only a warning, since Terraform goes on without it.
    fn absent(&self, top: &Block, address: &ObjectAddress) -> Option<Diagnostic> {
        self.tested_by(top)?;
        let Located::Absent(owner, symbol, span) = self.test.locate(top, address) else { return None };
        Some(self.undeclared(&owner.module, &symbol, span)?.at_most(Severity::Warning))
    }
}

/// An element in quotes is a legacy form that still works, and is not looked into.
fn each_of(list: &Attribute, found: &mut Vec<Diagnostic>, check: impl Fn(&Expr) -> Option<Diagnostic>) {
    found.extend(common::check_list(
        &RULE,
        list,
        |element| if element.as_str().is_some() { None } else { check(element) },
    ));
}

/// The blocks through which a declaration could fail, if it certainly has none.
fn lacking_conditions(declaration: &Declaration) -> Option<&'static str> {
    let block = intact_block(declaration)?;
    let has = |kind: &str| block.body.blocks_of(kind).next().is_some();
    let has_in_lifecycle =
        || block.body.blocks_of("lifecycle").any(|it| it.body.damaged || it.body.blocks().next().is_some());
    match declaration.symbol {
        Symbol::Variable(_) if !has("validation") => Some("`validation`"),
        Symbol::Output(_) if !has("precondition") => Some("`precondition`"),
        Symbol::Resource { .. } if !has_in_lifecycle() => Some("`precondition` or `postcondition`"),
        _ => None,
    }
}
