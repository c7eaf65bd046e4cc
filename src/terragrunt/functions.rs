//! The functions of Terragrunt's own that the workspace can answer.

use std::path::Path;

use super::config::Config;
use crate::module::{Answer, FileKind, UNIT_FILE, folder_of, normalize, relative};
use crate::value::functions::Refusal;
use crate::value::{Type, Value};

/// `None` for any other function, whose result is then Terraform's or opaque.
pub(super) fn call(config: &Config, name: &str, arguments: &[Value]) -> Option<Result<Value, Refusal>> {
    let (folder, repository) = (&*config.folder, config.evaluation.reader.repository.as_deref());
    let result = match (name, arguments) {
        ("get_terragrunt_dir", []) => text_of(folder),
        ("get_original_terragrunt_dir", []) => text_of(config.evaluation.folder),
        ("get_parent_terragrunt_dir", _) => included_folder(config, arguments).and_then(text_of),
        ("path_relative_to_include", _) => {
            included_folder(config, arguments).and_then(|from| relative_path(from, folder))
        }
        ("path_relative_from_include", _) => {
            included_folder(config, arguments).and_then(|to| relative_path(folder, to))
        }
        ("get_repo_root", []) => repository.and_then(text_of),
        ("get_path_from_repo_root", []) => repository.and_then(|top| relative_path(top, folder)),
        ("get_path_to_repo_root", []) => repository.and_then(|top| relative_path(folder, top)),
        ("find_in_parent_folders", _) => find_in_parent_folders(config, arguments),
        ("read_terragrunt_config", [path, rest @ ..]) => read_config(config, path, rest.first()),
        ("read_tfvars_file", [path]) => read_values(config, path),
        ("mark_as_read", [path]) => Some(path.clone()),
        ("jsondecode", [text]) => Some(text.before_encoding()?.clone().with_marks(text.marks)),
        _ => return None,
    };
    Some(Ok(result.unwrap_or_else(|| Value::opaque(Type::Any))))
}

fn text_of(path: &Path) -> Option<Value> {
    Some(Value::string(path.to_str()?.replace(std::path::MAIN_SEPARATOR, "/")))
}

fn relative_path(from: &Path, to: &Path) -> Option<Value> {
    if from == to { Some(Value::string(".")) } else { text_of(&relative(to, from)) }
}

/// The folder of the included file: the one being read, or else the one that is named or is its only include.
fn included_folder<'c>(config: &'c Config, arguments: &[Value]) -> Option<&'c Path> {
    if config.is_included || config.file.body().blocks_of("include").next().is_none() {
        return Some(folder_of(&config.file.path));
    }
    let mut includes = config.includes().filter(|_| !config.has_unknown_include());
    let include = match arguments.first() {
        Some(name) => includes.find(|include| name.as_str() == Some(&include.name))?,
        None => includes.next().filter(|_| config.includes().count() == 1)?,
    };
    Some(folder_of(&include.config.file.path))
}

/// Terragrunt also searches above the workspace, where we do not look. So a miss gives the fallback, or else is opaque.
fn find_in_parent_folders(config: &Config, arguments: &[Value]) -> Option<Value> {
    let name = match arguments.first() {
        Some(given) => given.as_str()?.as_str(),
        None => UNIT_FILE,
    };
    for above in config.folder.ancestors().skip(1) {
        let path = normalize(&above.join(name));
        match config.evaluation.entry(&path) {
            Answer::Absent => {}
            Answer::Hidden if config.evaluation.entry(above) == Answer::Hidden => break,
            _ => return text_of(&path),
        }
    }
    arguments.get(1).cloned()
}

fn read_config(config: &Config, path: &Value, fallback: Option<&Value>) -> Option<Value> {
    let mut path = normalize(&config.folder.join(path.as_str()?.as_str()));
    match config.evaluation.entry(&path) {
        Answer::Absent => return fallback.cloned(),
        Answer::Folder => path.push(UNIT_FILE),
        _ => {}
    }
    let file = config.evaluation.parse(&path, FileKind::Foreign).filter(|file| !file.is_json())?;
    let other = config.read(file)?;
    config.evaluation.configs_read.borrow_mut().extend(other.merged().map(|read| read.file.clone()));
    Some(other.exposed())
}

fn read_values(config: &Config, path: &Value) -> Option<Value> {
    let file =
        config.evaluation.value_file(&config.evaluation.path(path.as_str()?)).filter(|file| !file.body().damaged)?;
    let values = file.body().attributes().map(|given| (given.name.name.clone(), config.evaluate(&given.value)));
    Some(Value::opaque(Type::String).noted_as_json_of(&Value::object(values.collect())))
}
