//! References, attributes, indexes and splats.

use super::fault::quoted;
use super::{FaultKind, Interpreter};
use crate::syntax::{Expr, ExprKind, Ident, Name, Span, Step, StepKind};
use crate::value::functions::element_type;
use crate::value::{Kind, Type, Value, convert};

/// A shorter list is quicker to go through again.
const REMEMBERED_SPLAT_LENGTH: usize = 32;

fn label_of(step: &Step) -> Name {
    match &step.kind {
        StepKind::Attribute(name) => name.name.clone(),
        StepKind::LegacyIndex(index) => index.to_string().into(),
        StepKind::Index(_) => "[]".into(),
        StepKind::AttributeSplat | StepKind::FullSplat => "*".into(),
    }
}

impl Interpreter<'_> {
    pub(super) fn traversal(&mut self, base: &Expr, steps: &[Step]) -> Value {
        if let ExprKind::Variable(name) = &base.kind {
            return self.reference(&Ident { name: name.clone(), span: base.span }, steps);
        }
        let value = self.evaluate(base);
        self.follow(value, base.span, steps)
    }

    pub(super) fn reference(&mut self, root: &Ident, steps: &[Step]) -> Value {
        let (value, used) = match self.bindings.iter().rfind(|(name, _)| *name == root.name) {
            Some((_, value)) => (value.clone(), 0),
            None => self.resolver.resolve(root, steps),
        };
        let (used, rest) = steps.split_at(used.min(steps.len()));
        // What has no history of its own is known only by its name.
        self.note_input(|| match value.pending_type().is_some() && value.provenance.is_none() {
            true => Value::string(used.iter().fold(root.name.to_string(), |name, step| name + "." + &label_of(step))),
            false => value.clone(),
        });
        // Steps past the name of a variable or resource can fail, whoever took them.
        self.may_fail |= used.len() > 1 && value.is_opaque();
        self.follow(value, used.last().map_or(root.span, |last| root.span.to(last.span)), rest)
    }

    /// `owner` is the text that gave `value`.
    fn follow(&mut self, mut value: Value, mut owner: Span, mut steps: &[Step]) -> Value {
        while let Some((step, rest)) = steps.split_first() {
            self.spend(1);
            self.note_input(|| Value::string(label_of(step)));
            self.may_fail |= self.is_doubtful(&value);
            let covered = match step.kind {
                StepKind::FullSplat => rest.len(),
                StepKind::AttributeSplat => {
                    let is_covered =
                        |step: &&Step| matches!(step.kind, StepKind::Attribute(_) | StepKind::LegacyIndex(_));
                    rest.iter().take_while(is_covered).count()
                }
                _ => 0,
            };
            let next = match &step.kind {
                StepKind::Attribute(name) => {
                    self.attribute(&value, owner, name).noted_as_attribute_of(&value, &name.name)
                }
                StepKind::Index(key) => {
                    let key = self.evaluate(key);
                    self.index(&value, &key, step.span).noted_as_element_of(&value, &key).with_marks(key.marks)
                }
                StepKind::LegacyIndex(index) => {
                    let key = Value::number(*index as i64);
                    self.index(&value, &key, step.span).noted_as_element_of(&value, &key)
                }
                StepKind::AttributeSplat | StepKind::FullSplat => {
                    self.splat(&value, owner, step.span, &rest[..covered])
                }
            };
            value = next.with_marks(value.marks);
            owner = owner.to(steps[covered].span);
            steps = &rest[covered..];
        }
        value
    }

    fn attribute(&mut self, value: &Value, owner: Span, name: &Ident) -> Value {
        let Ident { name: text, span } = name;
        if let Some(field) = value.fields().and_then(|fields| fields.get(text)) {
            return field.clone();
        }
        let available: Vec<Name> = match (&value.kind, value.outline()) {
            (Kind::Null(_), _) => {
                return self.fail(
                    FaultKind::InvalidValue,
                    *span,
                    format!("cannot read `{text}` of a null value"),
                    value.marks,
                );
            }
            (Kind::Map(..), _) => {
                return self.fail(FaultKind::InvalidValue, *span, format!("this map has no key `{text}`"), value.marks);
            }
            (Kind::Object(_), _) if value.marks.sensitive => Vec::new(),
            (Kind::Object(fields), _) => fields.keys().cloned().collect(),
            (_, Type::Any) => return value.derived(Type::Any),
            (_, Type::Map(element)) => return value.derived(Type::clone(&element)),
            (_, Type::Object(fields)) => match fields.get(text) {
                Some(field) => return value.derived(field.ty.clone()),
                None => fields.keys().cloned().collect(),
            },
            (_, ty) => {
                let advice = match ty {
                    Type::List(_) | Type::Tuple(_) => "\npick one element with `[0]`, or all with `[*]`",
                    Type::Set(_) => "\nread it from all elements with `[*]`",
                    _ => "",
                };
                let message = format!("{} has no attribute `{text}`{advice}", ty.noun());
                return self.fail(FaultKind::TypeMismatch, *span, message, value.marks);
            }
        };
        self.spend(available.len() as u64);
        let kind = FaultKind::MissingAttribute { owner, name: text.clone(), available };
        self.fail(kind, *span, format!("this object has no attribute `{text}`"), value.marks)
    }

    fn index(&mut self, value: &Value, key: &Value, span: Span) -> Value {
        let marks = value.marks.union(key.marks);
        let ty = value.outline();
        let key_type = match ty {
            _ if value.is_null() => {
                return self.fail(FaultKind::InvalidValue, span, "cannot index a null value", marks);
            }
            _ if key.is_null() => return self.fail(FaultKind::InvalidValue, span, "this index is null", marks),
            Type::Any => return value.derived(Type::Any),
            Type::List(_) | Type::Tuple(_) => Type::Number,
            Type::Map(_) | Type::Object(_) => Type::String,
            Type::Set(_) => {
                let message = "a set has no order, so it cannot be indexed\nconvert it with `tolist`, or use `one`";
                return self.fail(FaultKind::TypeMismatch, span, message, marks);
            }
            _ => return self.fail(FaultKind::TypeMismatch, span, format!("{} cannot be indexed", ty.noun()), marks),
        };
        let key = match convert(key, &key_type) {
            Ok(key) => key.with_marks(marks),
            Err(error) => {
                let message = format!("invalid index for {}: {error}", ty.noun());
                return self.fail(FaultKind::of_conversion(&error), span, message, marks);
            }
        };
        let position = key.as_usize();
        let found = match (&key.kind, value.pending_type()) {
            (Kind::String(name), None) => value.fields().and_then(|fields| fields.get(name)).cloned(),
            (Kind::Number(_), None) => position.and_then(|position| value.elements()?.get(position)).cloned(),
            (Kind::String(name), Some(Type::Object(fields))) => {
                fields.get(name).map(|field| value.derived(field.ty.clone()))
            }
            (Kind::Number(_), Some(Type::Tuple(types))) => {
                position.and_then(|position| types.get(position)).map(|ty| value.derived(ty.clone()))
            }
            _ => Some(self.some_element(value, &key)),
        };
        found.unwrap_or_else(|| {
            let message = match value.elements() {
                _ if key_type == Type::String && marks.sensitive => "this map has no such key".to_owned(),
                _ if key_type == Type::String => format!("this map has no key{}", quoted(&key)),
                Some(elements) if !marks.sensitive => {
                    format!("index{} is out of range: the length is {}", quoted(&key), elements.len())
                }
                _ => format!("index{} is out of range", quoted(&key)),
            };
            self.fail(FaultKind::InvalidValue, span, message, marks)
        })
    }

    /// An element when the collection or the key is not known.
    fn some_element(&mut self, collection: &Value, key: &Value) -> Value {
        self.may_fail |= self.is_doubtful(key);
        if collection.pending_type().is_none() && !self.afford(collection) {
            return self.undecided(Type::Any);
        }
        let source = if collection.as_unknown().is_some() { collection } else { key };
        source.derived(element_type(collection)).with_marks(collection.deep_marks())
    }

    /// Each instance of a block may take the same splat of a long list, so its result is remembered.
    fn splat(&mut self, value: &Value, owner: Span, span: Span, steps: &[Step]) -> Value {
        let is_constant = steps.iter().all(|step| !matches!(step.kind, StepKind::Index(_)));
        if !is_constant || value.elements().is_none_or(|elements| elements.len() < REMEMBERED_SPLAT_LENGTH) {
            return self.splat_anew(value, owner, span, steps);
        }
        let (budget, place) = (self.resolver.budget(), steps.last().map_or(span, |last| span.to(last.span)));
        if let Some((result, may_fail)) = budget.recall(value, place) {
            self.may_fail |= may_fail;
            return result;
        }
        let attempt = self.attempt(|this| this.splat_anew(value, owner, span, steps));
        if attempt.faults.is_empty() && !attempt.value.is_opaque() {
            budget.remember(value, place, (attempt.value.clone(), attempt.may_fail));
        }
        self.commit(attempt, true)
    }

    fn splat_anew(&mut self, value: &Value, owner: Span, span: Span, steps: &[Step]) -> Value {
        let ty = value.outline();
        let is_sequence = matches!(ty, Type::List(_) | Type::Set(_) | Type::Tuple(_));
        let each = |this: &mut Self, element: Value| {
            if this.spend(1) {
                this.follow(element.with_marks(value.marks), owner.to(span), steps)
            } else {
                this.undecided(Type::Any)
            }
        };
        let result = match &value.kind {
            Kind::Null(_) if is_sequence => {
                return self.fail(FaultKind::InvalidValue, span, "cannot splat a null list", value.marks);
            }
            Kind::Null(_) => Value::tuple(Vec::new()),
            _ if !self.spend(value.elements().map_or(0, <[_]>::len) as u64) => self.undecided(Type::Any),
            Kind::Tuple(elements) => Value::tuple(elements.iter().map(|element| each(self, element.clone())).collect()),
            Kind::List(element_type, elements) | Kind::Set(element_type, elements) if elements.is_empty() => {
                Value::list(each(self, Value::opaque(element_type.clone())).ty(), Vec::new())
            }
            Kind::List(_, elements) | Kind::Set(_, elements) => {
                let results = Value::tuple(elements.iter().map(|element| each(self, element.clone())).collect());
                if !self.afford(&results) {
                    return self.undecided(Type::Any);
                }
                let element = element_type(&results);
                if value.is_unsettled_set() && value.has_opaque() {
                    return self.undecided(Type::list(element)).with_marks(results.deep_marks());
                }
                Value::list(element, results.children().cloned().collect())
            }
            Kind::Opaque(_) | Kind::Unknown(_) => {
                let element = if is_sequence { element_type(value) } else { ty.clone() };
                let sample = self.attempt(|this| each(this, Value::opaque(element)));
                let sample = self.commit(sample, is_sequence);
                match value.as_unknown() {
                    // The plan knows that one value which is not null makes one element.
                    Some(unknown) if !is_sequence && unknown.refinement.not_null => {
                        Value::opaque(Type::list(sample.ty()))
                    }
                    Some(unknown) if unknown.hints_at_length() => Value::opaque(Type::list(sample.ty())),
                    _ => value.derived(Type::list(sample.ty())).not_null(),
                }
            }
            _ => Value::tuple(vec![each(self, value.clone())]),
        };
        self.admit(result)
    }
}
