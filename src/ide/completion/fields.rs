//! What follows a dot: the rest of an address, or a field of whatever stands before it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Completion, CompletionKind, Completions, Rank, Word, addresses, meta, ranking, references, scope};
use crate::ide::origins::{SecretKeys, keys_after};
use crate::ide::place::{Place, Subexpr, part_schema};
use crate::ide::{context_names, written};
use crate::module::{Declaration, OutputsOf, RepeatedBy, Symbol, Target, TestFile};
use crate::schema::{AttributeSchema, Usage};
use crate::syntax::{Expr, Name, Span, Step, TextEdit, is_identifier, quote};
use crate::value::{Type, Value};

/// Completes the word after a dot. `base` and `steps` are what stands before the dot.
pub fn complete(place: &Place, subexpr: &Subexpr, base: &Expr, steps: &[Step], word: &Word) -> Option<Completions> {
    if subexpr.usage == Usage::Provider {
        let (provider, _) = base.as_provider_reference().filter(|_| steps.is_empty())?;
        return Some(Completions::new(word, meta::configurations(place, subexpr, Some(&provider.name))));
    }
    let owner = Owner { place, subexpr, word, base, steps };
    let Some((root, _)) = base.as_reference() else { return owner.fields_of_value(None) };
    match subexpr.usage {
        Usage::AttributePaths => return Some(owner.fields_of_schema(&place.described_part(&root.name, steps)?)),
        Usage::Value if scope::takes_references(place, subexpr) => {}
        Usage::References | Usage::Address => {}
        _ => return None,
    }
    if let Some(found) = foreign_outputs(place, &root.name, steps, word) {
        return Some(found);
    }
    let (target, used) = place.target(subexpr, &root.name, steps);
    let rest = &steps[used..];
    match &target {
        Target::Incomplete(name) if name == "run" && place.is_in_test() => Some(owner.earlier_runs()),
        Target::Incomplete(_) => owner.next_names(&root.name),
        Target::Symbol(Symbol::Call(_)) if subexpr.usage == Usage::Address => addresses::complete(place, steps, word),
        _ if subexpr.usage != Usage::Value && subexpr.attribute.name.name != "replace_triggered_by" => None,
        Target::Context(name) if !scope::is_in_scope(place, subexpr, name) => None,
        Target::Context(name) if rest.is_empty() && name != "self" && name != "context" => {
            owner.fields_of_value(Some(name))
        }
        Target::Symbol(symbol @ Symbol::Output(_)) if rest.is_empty() && place.scope().id == place.linked.id => {
            owner.fields_of(place.evaluator().value(place.linked.module.declaration(symbol)?), None)
        }
        Target::Run(name) if rest.is_empty() => Some(owner.outputs(place.module_of_run(name)?.module.outputs())),
        Target::Symbol(symbol)
            if rest.iter().all(|step| step.as_attribute().is_none())
                && let Some(call) = place.scope().module.declaration(symbol)
                && let Some(interface) = place.snapshot.interface_of(place.scope(), call) =>
        {
            let mut found = owner.outputs(interface.outputs().into_iter());
            if let Some(by) = call.repeated_by().filter(|_| rest.is_empty()) {
                owner.pick_element(&mut found, by == RepeatedBy::Count);
            }
            Some(owner.likeliest_first(&target, found))
        }
        _ => match place.described(&target, rest).filter(|schema| schema.nested.is_some() || has_fields(&schema.ty)) {
            Some(schema) if written::attributes(rest).next().is_none() => {
                Some(owner.likeliest_first(&target, owner.fields_of_schema(&schema)))
            }
            Some(schema) => Some(owner.fields_of_schema(&schema)),
            None => owner.fields_of_value(None),
        },
    }
}

/// What follows the `outputs` of a remote state or a dependency.
pub fn foreign_outputs(place: &Place, root: &Name, steps: &[Step], word: &Word) -> Option<Completions> {
    let (outputs, _) = OutputsOf::read_by(root, steps).filter(|(_, rest)| rest.is_empty())?;
    let module = &place.snapshot.modules_with(&outputs, place.file).first()?.module;
    let items = module.outputs().map(|output| {
        Completion::new(output.symbol.name().clone(), CompletionKind::Field)
            .documented(written::text(output, "description"))
    });
    Some(Completions::new(word, items))
}

fn has_fields(ty: &Type) -> bool {
    matches!(ty.element().unwrap_or(ty), Type::Object(_))
}

/// What stands before the dot.
struct Owner<'o, 'a> {
    place: &'o Place<'a>,
    subexpr: &'o Subexpr<'o>,
    word: &'o Word<'o>,
    base: &'o Expr,
    steps: &'o [Step],
}

impl Owner<'_, '_> {
    fn fields_of_schema(&self, owner: &AttributeSchema) -> Completions {
        let element = part_schema::element(owner).filter(|_| !matches!(owner.ty, Type::Set(_)));
        let fields = part_schema::fields(element.as_ref().unwrap_or(owner));
        let items = fields.iter().filter(|(name, _)| is_identifier(name)).map(|(name, field)| {
            let rank = if self.is_taken(field) { Rank::Expected } else { self.rank(&field.ty) };
            Completion::described(name, CompletionKind::Field, field).ranked(rank)
        });
        let mut found = Completions::new(self.word, items);
        if element.is_some() {
            self.pick_element(&mut found, matches!(owner.ty, Type::List(_)));
        }
        found
    }

    /// Orders the attributes or outputs of a declaration. Those that are not ranked go last, in the order they had.
    fn likeliest_first(&self, target: &Target, mut found: Completions) -> Completions {
        let Target::Symbol(symbol) = target else { return found };
        let likely = ranking::rank(self.place, self.subexpr, self.word, self.place.scope().module.declaration(symbol));
        let mut positions = FxHashMap::default();
        for (position, (_, candidate)) in likely.into_iter().enumerate() {
            if let Some(member) = candidate.member {
                positions.entry(member).or_insert(position);
            }
        }
        found.items.sort_by_cached_key(|item| positions.get(&item.label).copied().unwrap_or(usize::MAX));
        found
    }

    /// `context` is the name before the dot, if that is one of the language's own.
    fn fields_of_value(&self, context: Option<&Name>) -> Option<Completions> {
        self.fields_of(self.value()?, context).or_else(|| Some(self.written_fields()))
    }

    fn fields_of(&self, mut value: Value, context: Option<&Name>) -> Option<Completions> {
        for _ in 0..written::open_splats(self.steps) {
            value = any_element(&value);
        }
        let is_list = matches!(value.outline(), Type::List(_) | Type::Tuple(_));
        if is_list {
            value = any_element(&value);
        }
        let fields = names_in(&value)?;
        let wanted = fields.iter().filter(|(name, _)| self.is_wanted(name));
        let items = wanted.map(|(name, ty)| {
            let item = Completion::new(Name::clone(name), CompletionKind::Field).detailed(part_schema::brief(ty));
            item.documented(context.and_then(|root| context_names::meaning(root, Some(name)))).ranked(self.rank(ty))
        });
        let mut found = Completions::limited(self.word, items);
        if is_list {
            self.pick_element(&mut found, true);
        }
        Some(found)
    }

    /// Offers the keys that are written for a value whose type is not known, as after a `merge` with a variable.
    fn written_fields(&self) -> Completions {
        let mut seen = FxHashSet::default();
        let keys = keys_after(self.place.snapshot, self.base, self.steps, SecretKeys::Skipped).map(|key| key.name);
        let wanted = keys.filter(|name| self.is_wanted(name) && seen.insert(name.clone()));
        Completions::limited(self.word, wanted.map(|name| Completion::new(name, CompletionKind::Field)))
    }

    fn outputs<'d>(&self, outputs: impl Iterator<Item = &'d Declaration>) -> Completions {
        let item =
            |output| references::declared_item(self.place, self.subexpr, output, output.symbol.name().clone(), false);
        Completions::new(self.word, outputs.map(item))
    }

    /// The next name of an address that is not complete yet, as after `var.` or `data.aws_vpc.`.
    fn next_names(&self, root: &str) -> Option<Completions> {
        let mut before = vec![root];
        for step in self.steps {
            before.push(step.as_attribute()?.name.as_str());
        }
        let mut found = references::names_after(self.place, self.subexpr, &before, self.word);
        if root == "var" && self.subexpr.usage == Usage::Value {
            self.add_variables_of_test(&mut found);
        }
        Some(found)
    }

    /// Adds the variables that a test file sets for itself, and that its module does not declare.
    fn add_variables_of_test(&self, found: &mut Completions) {
        let Some(test) = TestFile::of(self.place.snapshot, self.place.file) else { return };
        let mut names = Vec::from_iter(test.variables);
        names.retain(|name| found.items.iter().all(|item| item.label != **name));
        names.sort();
        found.items.extend(
            names.into_iter().map(|name| Completion::new(name.clone(), CompletionKind::Reference).detailed("variable")),
        );
    }

    fn earlier_runs(&self) -> Completions {
        let own = self.place.blocks.first().filter(|block| block.kind.name == "run");
        let runs = self.place.file.body().blocks_of("run");
        let earlier = runs.filter(|run| own.is_none_or(|own| run.span.start < own.span.start));
        let names = earlier.filter_map(|run| run.label(0));
        Completions::new(self.word, names.map(|name| Completion::new(name.clone(), CompletionKind::Reference)))
    }

    /// Makes each item also write the index that the reference lacks, since the fields are those of an element.
    fn pick_element(&self, found: &mut Completions, is_list: bool) {
        let is_in_scope = |name| scope::is_in_scope(self.place, self.subexpr, name);
        let key = match is_list {
            true if is_in_scope("count") => "count.index".to_owned(),
            true => "0".to_owned(),
            false if is_in_scope("each") => "each.key".to_owned(),
            false => {
                let whole = self.value();
                let known = whole.as_ref().filter(|whole| !whole.marks.sensitive).and_then(Value::fields);
                quote(known.and_then(|fields| fields.keys().next()).map_or("", Name::as_str))
            }
        };
        let index = TextEdit::insert(self.span().file, self.span().end, format!("[{key}]"));
        found.items.iter_mut().for_each(|item| item.also = Some(index.clone()));
    }

    fn span(&self) -> Span {
        written::up_to(self.base, self.steps)
    }

    fn value(&self) -> Option<Value> {
        Some(self.place.value_at(self.subexpr.attribute, self.span())?.value)
    }

    fn is_wanted(&self, field: &str) -> bool {
        is_identifier(field) && self.word.matches(&[field])
    }

    /// Whether the attribute is an identifier of a kind that the argument takes.
    fn is_taken(&self, attribute: &AttributeSchema) -> bool {
        ranking::is_of_kind(attribute, ranking::taken_attributes(self.subexpr))
    }

    fn rank(&self, ty: &Type) -> Rank {
        Rank::of_fit(ty, self.subexpr.expected.as_ref())
    }
}

/// The keys of a map or the attributes of an object, with their types. `None` if they are not known or are secret.
pub fn names_in(value: &Value) -> Option<Vec<(&Name, Type)>> {
    Some(match (value.fields(), value.pending_type()) {
        (Some(fields), _) if !value.marks.sensitive => fields.iter().map(|(name, it)| (name, it.outline())).collect(),
        (_, Some(Type::Object(fields))) => fields.iter().map(|(name, field)| (name, field.ty.clone())).collect(),
        _ => return None,
    })
}

fn any_element(list: &Value) -> Value {
    let first = list.elements().and_then(<[Value]>::first).cloned();
    first
        .unwrap_or_else(|| Value::opaque(list.ty().children().next().cloned().unwrap_or_default()))
        .with_marks(list.marks)
}
