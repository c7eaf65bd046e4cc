//! Which instance or variable a value was read from. It holds for values that are not known, too.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use smol_str::{ToSmolStr, format_smolstr};

use super::{Kind, Type, Value};
use crate::syntax::{FileId, Name, Span};

/// A longer path is not followed, so that each step of a reference costs the same.
const MAX_PATH_BYTES: usize = 200;
/// How many arguments that were read back in turn are remembered.
const MAX_READINGS: usize = 8;
/// Stands in a path for a key that is not known.
const ANY_KEY: &str = "[*]";
/// Stands in a template's outline for a part that is not known. It takes one byte, and no name or JSON text has it.
pub const GAP: char = '\u{1}';

/// One instance of a resource, a call or a `provider` block. It has a meaning only within one evaluation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct InstanceId {
    pub module_instance: usize,
    pub declaration: usize,
    pub index: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Supplier {
    Instance(InstanceId),
    /// All instances of a block whose `count` or `for_each` is not known. The id is that of its placeholder.
    Instances(InstanceId),
    /// One of those, with its key as it would be written in an address.
    OneOf(InstanceId, Name),
    /// A variable of the outermost module that has no value.
    Variable(Name),
    /// The instance as a rule reads it. Its arguments keep their own provenance.
    Configured {
        id: InstanceId,
        /// False for a placeholder that stands for any one of several instances.
        is_exact: bool,
    },
    /// What a rule reads for an argument that is absent.
    Absence,
    /// A call of `jsonencode`.
    Encoding,
    /// The template at `source`. Its outline is its text, with a [`GAP`] for each part that is not known.
    Template {
        outline: Name,
        source: Span,
    },
    /// Only a traced evaluation says how a value that is not known was worked out.
    Computed(Traced),
    /// In a traced evaluation, a call of a module that is not at hand. A placeholder stands for all its instances.
    ClosedCall(InstanceId),
    /// The value is all the text of this file.
    File(FileId),
    /// The value is some spelling of this absolute path, as `path.module` is.
    Path(Name),
}

/// One step of a traced evaluation. Equal operations on equal inputs give equal values, known or not.
#[derive(Debug)]
pub struct Computation {
    pub operation: Name,
    pub inputs: Vec<Value>,
    /// The plan cannot know the result unless it knows every input.
    pub is_strict: bool,
}

/// Compares by identity, since a computation may be shared many times over within another.
#[derive(Clone, Debug)]
pub struct Traced(pub Arc<Computation>);

impl PartialEq for Traced {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Traced {}

impl Hash for Traced {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Arc::as_ptr(&self.0).hash(state);
    }
}

#[derive(Debug, PartialEq, Eq)]
pub struct Provenance {
    pub supplier: Supplier,
    /// The steps from the supplier to the value: `.identity[0].principal_id`.
    pub path: Name,
    /// For an argument that is read back from an instance, where that instance got it.
    earlier: Option<Arc<Provenance>>,
    /// What `jsonencode` was given, since one part that is not known hides all of the text. For a template, the
    /// value in its first gap.
    input: Option<Value>,
}

impl Provenance {
    /// This reading and those before it, latest first.
    pub fn readings(&self) -> impl Iterator<Item = &Provenance> {
        std::iter::successors(Some(self), |reading| reading.earlier.as_deref())
    }

    pub fn instance(&self) -> Option<InstanceId> {
        match self.supplier {
            Supplier::Instance(id) | Supplier::OneOf(id, _) | Supplier::Configured { id, .. } => Some(id),
            _ => None,
        }
    }

    /// The instance's attribute that holds the value.
    pub fn attribute(&self) -> Option<&str> {
        self.instance()?;
        self.path.strip_prefix('.')?.split(['.', '[']).next()
    }

    /// Whether every value with this supplier and path is the same one.
    pub fn is_exact(&self) -> bool {
        match &self.supplier {
            Supplier::Absence | Supplier::Encoding | Supplier::Template { .. } => false,
            Supplier::Configured { is_exact: false, .. } => false,
            Supplier::OneOf(_, key) if key == ANY_KEY => false,
            _ => !self.path.contains(ANY_KEY),
        }
    }
}

impl Value {
    pub fn supplied_by(self, supplier: Supplier) -> Self {
        self.made_by(supplier, None)
    }

    /// Notes that this text is the JSON of `value`.
    pub fn noted_as_json_of(self, value: &Value) -> Self {
        self.made_by(Supplier::Encoding, Some(value.clone()))
    }

    /// Notes the template that has made this text, and the first of its values that is not known.
    pub fn noted_as_template(self, outline: &str, source: Span, first_gap: Option<Value>) -> Self {
        self.made_by(Supplier::Template { outline: outline.into(), source }, first_gap)
    }

    pub fn computed_by(self, computation: Computation) -> Self {
        self.supplied_by(Supplier::Computed(Traced(Arc::new(computation))))
    }

    fn made_by(self, supplier: Supplier, input: Option<Value>) -> Self {
        Self {
            provenance: Some(Arc::new(Provenance { supplier, path: Name::default(), earlier: None, input })),
            ..self
        }
    }

    fn first_reading(&self) -> Option<&Provenance> {
        self.provenance.as_ref()?.readings().last()
    }

    /// The value that this text is the JSON of, if `jsonencode` has made it.
    pub fn before_encoding(&self) -> Option<&Value> {
        self.first_reading().filter(|reading| reading.supplier == Supplier::Encoding)?.input.as_ref()
    }

    /// The outline and the place of the template that has made this text. A known text has them only if it is like JSON.
    pub fn as_template(&self) -> Option<(&str, Span)> {
        match &self.first_reading()?.supplier {
            Supplier::Template { outline, source } => Some((outline, *source)),
            _ => None,
        }
    }

    /// For a template that starts with a value that is not known, that value.
    pub fn template_start(&self) -> Option<&Value> {
        self.first_gap().filter(|_| self.as_template().is_some_and(|(outline, _)| outline.starts_with(GAP)))
    }

    /// For a template, the first of its values that is not known.
    pub fn first_gap(&self) -> Option<&Value> {
        self.as_template().and(self.first_reading()?.input.as_ref())
    }

    /// The file whose text this is.
    pub fn as_file(&self) -> Option<FileId> {
        if let Supplier::File(file) = self.provenance.as_ref()?.supplier { Some(file) } else { None }
    }

    /// A string that leads to `path`. How it spells that depends on where Terraform is run, so it is opaque.
    pub fn path(path: impl Into<Name>) -> Self {
        Value::opaque(Type::String).supplied_by(Supplier::Path(path.into()))
    }

    /// The absolute path that a value from [`Self::path`] leads to.
    pub fn as_path(&self) -> Option<&Name> {
        if let Supplier::Path(path) = &self.provenance.as_ref()?.supplier { Some(path) } else { None }
    }

    /// For a value that stands in for `original`.
    pub fn with_provenance_of(self, original: &Value) -> Self {
        Self { provenance: original.provenance.clone(), ..self }
    }

    /// Notes that this value is the attribute `name` of `whole`.
    pub fn noted_as_attribute_of(self, whole: &Value, name: &str) -> Self {
        self.noted_as_part_of(whole, || format_smolstr!(".{name}"))
    }

    /// Notes that this value is the element of `whole` at `key`.
    pub fn noted_as_element_of(self, whole: &Value, key: &Value) -> Self {
        self.noted_as_part_of(whole, || match &key.kind {
            Kind::String(name) if name.len() <= MAX_PATH_BYTES && !name.contains(['.', '[']) => {
                format_smolstr!(".{name}")
            }
            Kind::String(name) if name.len() <= MAX_PATH_BYTES => format_smolstr!("[{name:?}]"),
            Kind::Number(number) if let Some(index) = number.to_i64() => format_smolstr!("[{index}]"),
            _ => ANY_KEY.to_smolstr(),
        })
    }

    fn noted_as_part_of(mut self, whole: &Value, step: impl FnOnce() -> Name) -> Self {
        let Some(outer) = &whole.provenance else { return self };
        let (supplier, path) = match &outer.supplier {
            Supplier::Configured { .. } | Supplier::Absence | Supplier::Encoding | Supplier::Template { .. } => {
                return self;
            }
            _ if outer.path.len() > MAX_PATH_BYTES => return self,
            Supplier::Instances(id) => (Supplier::OneOf(*id, step()), Name::default()),
            supplier => (supplier.clone(), format_smolstr!("{}{}", outer.path, step())),
        };
        let earlier = self.provenance.take().filter(|earlier| earlier.readings().count() < MAX_READINGS);
        Self { provenance: Some(Arc::new(Provenance { supplier, path, earlier, input: None })), ..self }
    }
}
