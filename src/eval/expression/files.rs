//! The functions that read files, and those that build a path on `path.module`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use globset::GlobBuilder;

use super::{FaultKind, Interpreter};
use crate::module::{Answer, DataFile, DataFiles, Question, folder_of, normalize};
use crate::schema::nearest;
use crate::syntax::{Call, Span};
use crate::value::functions::Function;
use crate::value::{Marks, Supplier, Type, Value};

/// `fileset` is opaque if it would have to look at more files and folders than this.
const MAX_LISTED: usize = 10_000;

pub trait FileAccess {
    fn data_files(&self) -> &DataFiles;
    /// Where a relative path starts, if that is known.
    fn working_folder(&self) -> Option<&Path>;
    /// Whether it is a mistake that there is no such file now.
    fn must_exist(&self, path: &Path, is_relative: bool) -> bool;

    /// The absolute path that a value leads to.
    fn locate(&self, path: &Value) -> Option<PathBuf> {
        // Reading the path from a resource makes Terraform wait for that, and it may be what makes the file.
        if path.provenance.iter().flat_map(|latest| latest.readings()).any(|reading| reading.instance().is_some()) {
            return None;
        }
        let written = Path::new(path.as_path().or(path.as_str()).filter(|text| !text.starts_with('~'))?.as_str());
        Some(normalize(&if written.is_absolute() { written.to_owned() } else { self.working_folder()?.join(written) }))
    }
}

impl Interpreter<'_> {
    /// `None` for other functions, and when the result cannot be told.
    pub(super) fn on_files(&mut self, function: &Function, call: &Call, arguments: &[Value]) -> Option<Value> {
        let (first, span) = (arguments.first()?, call.arguments.first()?.span);
        let result = match (function.name.as_str(), arguments) {
            ("format" | "join", _) => self.built_path(function, arguments, span)?,
            ("abspath", _) => Value::path(self.locate(first)?.to_str()?),
            ("jsondecode" | "yamldecode" | "csvdecode", _) => self.decoded(function, first, span)?,
            ("file", _) => text_of(&*self.read(first, span)?),
            ("templatefile", [_, variables]) => {
                let file = self.read(first, span)?;
                let text = self.template_file(&file, call, variables)?;
                match variables.is_wholly_known() {
                    true => text,
                    // The plan fills in no template while one of its variables is unknown.
                    false => {
                        let pending = function.call(arguments, call.name.span, self.resolver.budget()).ok()?;
                        if text.as_template().is_some() { pending.with_provenance_of(&text) } else { pending }
                    }
                }
            }
            // A file that is absent here may be one that each user adds.
            ("fileexists", _) => (self.ask(first, Question::Entry)? == Answer::File).then(|| Value::bool(true))?,
            ("fileset", [_, pattern]) => self.matching_files(&self.locate(first)?, pattern.as_str()?)?,
            (name, _) if name.starts_with("file") => {
                if self.ask(first, Question::Entry)? == Answer::Absent {
                    self.miss(first, span);
                }
                return None;
            }
            _ => return None,
        };
        Some(result.with_marks(Marks::within(arguments)))
    }

    fn locate(&self, path: &Value) -> Option<PathBuf> {
        self.resolver.files()?.locate(path)
    }

    fn ask(&self, path: &Value, question: Question) -> Option<Answer> {
        Some(self.resolver.files()?.data_files().ask(&self.locate(path)?, question))
    }

    fn read(&mut self, path: &Value, span: Span) -> Option<Arc<DataFile>> {
        match self.ask(path, Question::Text)? {
            Answer::Text(file) => return Some(file),
            Answer::Absent => _ = self.miss(path, span),
            Answer::NotText => {
                let message = "this file is not UTF-8 text\nsave it as UTF-8, or read it with `filebase64`";
                self.fail(FaultKind::InvalidValue, span, message, path.marks);
            }
            _ => {}
        }
        None
    }

    fn miss(&mut self, written: &Value, span: Span) -> Option<()> {
        let (files, path) = (self.resolver.files()?, self.locate(written)?);
        if written.marks.sensitive || !files.must_exist(&path, written.as_path().is_none()) {
            return None;
        }
        let name = path.file_name()?.to_str()?;
        let advice = match files.data_files().ask(folder_of(&path), Question::Listing) {
            Answer::Listing(listing) => nearest(name, &listing.files).map(|meant| format!("\ndid you mean `{meant}`?")),
            _ => Some(format!("\nits folder `{}` is missing too", folder_of(&path).file_name()?.display())),
        };
        let message = format!("there is no file `{name}` at this path{}", advice.unwrap_or_default());
        self.fail(FaultKind::MissingFile, span, message, written.marks);
        Some(())
    }

    /// Carries a call out as if its paths were known, and keeps the result if it starts with one of them.
    fn built_path(&mut self, function: &Function, arguments: &[Value], span: Span) -> Option<Value> {
        let mut parts = arguments.iter().flat_map(|argument| std::iter::once(argument).chain(argument.children()));
        let start = parts.find_map(Value::as_path)?;
        let spelled = |value: &Value| value.as_path().cloned().map_or_else(|| value.clone(), Value::string);
        let spelled_in = |argument: &Value| match argument.elements() {
            Some(elements) => Value::list(Type::String, elements.iter().map(spelled).collect()),
            None => spelled(argument),
        };
        let result = function.call(&Vec::from_iter(arguments.iter().map(spelled_in)), span, self.resolver.budget());
        Some(Value::path(result.ok()?.as_str().filter(|text| text.starts_with(start.as_str()))?.clone()))
    }

    /// A table is decoded once, however many runs and edits read it.
    fn decoded(&mut self, function: &Function, text: &Value, span: Span) -> Option<Value> {
        let file = self.resolver.files()?.data_files().get(text.as_file()?)?;
        if let Some(known) = file.decoded.get(&function.name) {
            return Some(known.clone());
        }
        let value = function.call(&[text_of(file)], span, self.resolver.budget()).ok()?;
        if !value.is_opaque() {
            file.decoded.insert(function.name.clone(), value.clone());
        }
        Some(value)
    }

    fn matching_files(&mut self, top: &Path, pattern: &str) -> Option<Value> {
        let pattern = pattern.trim_start_matches("./");
        if pattern.starts_with('/') || pattern.contains("..") || pattern.contains("//") {
            return None;
        }
        // In Terraform `**` crosses folders only as a whole part of the pattern, as it does here.
        let glob = GlobBuilder::new(pattern).literal_separator(true).build().ok()?.compile_matcher();
        let depth = if pattern.contains("**") { usize::MAX } else { pattern.matches('/').count() };
        let fixed = &pattern[..pattern.find(['*', '?', '[', '{', '\\']).unwrap_or(pattern.len())];
        let mut pending = vec![fixed[..fixed.rfind('/').map_or(0, |slash| slash + 1)].to_owned()];
        let (mut found, mut listed) = (Vec::new(), 0);
        while let Some(prefix) = pending.pop() {
            let folder = normalize(&top.join(&prefix));
            let Answer::Listing(listing) = self.resolver.files()?.data_files().ask(&folder, Question::Listing) else {
                return None;
            };
            let (size, goes_deeper) =
                (listing.files.len() + listing.folders.len(), prefix.matches('/').count() < depth);
            listed += size;
            let path_of = |name| format!("{prefix}{name}");
            let may_miss_some = goes_deeper && listing.has_hidden_folders
                || listing.hidden_files.iter().any(|name| glob.is_match(path_of(name)));
            if may_miss_some || listed > MAX_LISTED || !self.spend(size as u64) {
                return None;
            }
            found.extend(listing.files.iter().map(path_of).filter(|path| glob.is_match(path)).map(Value::string));
            pending.extend(listing.folders.iter().filter(|_| goes_deeper).map(|name| path_of(name) + "/"));
        }
        Some(Value::set(Type::String, found))
    }
}

fn text_of(file: &DataFile) -> Value {
    let text = Value::string(file.text());
    // Composing its characters may have moved the rest, and then no place in it can be told.
    let is_as_written = text.as_str().is_some_and(|text| text.len() == file.text().len());
    if is_as_written { text.supplied_by(Supplier::File(file.source.id())) } else { text }
}
