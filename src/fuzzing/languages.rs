//! Targets for the other languages that are written in HCL. A line `#- path` in an input starts a further file.

use std::path::Path;
use std::sync::Arc;

use super::{ask_editor_help, assert_finding_is_in_files, assert_is_in_file, check_all, on_analysis_stack};
use crate::module::{InMemory, LOCK_FILE, Layer, UNIT_FILE, Unit};
use crate::rules::data::examples::{Strictness, failures_of};
use crate::rules::{Pack, Registry};
use crate::terragrunt::{Reader, evaluate_unit, stacks};

/// What the input can call, test or run.
const MODULE: &str = r#"
variable "name" { type = string }
resource "terraform_data" "a" { input = var.name }
output "id" { value = terraform_data.a.id }
"#;

/// Reads the text as a pack of rules, and runs their examples.
pub fn packs(text: &str) {
    on_analysis_stack(|| {
        let Ok(files) = InMemory::read(&format!("#- policy/rules.hcl\n{text}")) else { return };
        let Some(folder) = files.snapshot.module_of(files.files[0].id()) else { return };
        let pack = Arc::new(Pack::read(folder.module.clone()));
        let registry = Arc::new(Registry::new(vec![pack.clone()]));
        for fault in pack.faults(&registry) {
            assert_finding_is_in_files(&files, &fault);
        }
        for rule in pack.rules() {
            rule.describe();
            for failure in failures_of(rule, &registry, Strictness::Lenient) {
                assert_is_in_file(&files, failure.span);
            }
        }
        check_all(&files, &registry);
        ask_editor_help(&files, &files.files[0]);
    });
}

/// Reads the text as a Terragrunt unit, as a file that a unit includes, and as a stack of units.
pub fn terragrunt(text: &str) {
    let all = format!(
        "#- app/terragrunt.hcl\n{text}\n#- root.hcl\n{text}\n#- module/main.tf{MODULE}\
         #- db/terragrunt.hcl\ninclude \"root\" {{ path = \"../root.hcl\" }}\n"
    );
    on_analysis_stack(|| {
        let Ok(files) = InMemory::read(&all) else { return };
        let reader = Reader {
            data_files: &files.snapshot.data_files,
            parse: &|path, _| files.files.iter().find(|file| *file.path == *path).cloned(),
            repository: files.files[0].path.ancestors().nth(2).map(Path::to_owned),
            is_copied: false,
        };
        for file in files.files.iter().filter(|file| file.path.ends_with(UNIT_FILE)) {
            assert_unit_is_in_files(&files, &evaluate_unit(file, &reader));
        }
        assert!(stacks::copied_by(&files.files[0]).all(|folder| folder.is_relative()));
        check_all(&files, &Registry::built_in());
        ask_editor_help(&files, &files.files[0]);
    });
}

fn assert_unit_is_in_files(files: &InMemory, unit: &Unit) {
    for problem in &unit.problems {
        assert_is_in_file(files, problem.span);
    }
    for layer in &unit.layers {
        let Layer::Inputs(inputs) = layer else { continue };
        inputs.iter().filter_map(|input| input.span).for_each(|span| assert_is_in_file(files, span));
    }
    // The offsets of generated code stand for those of the file that it is written in.
    for generated in &unit.generated {
        assert!(generated.written_in.as_ref().is_none_or(|file| file.tree.text.len() == generated.text.len()));
    }
}

/// Reads the text as a test, a mock, a query, both files of a stack, a lock file and JSON configuration.
pub fn languages(text: &str) {
    let lock_file = format!("locked/{LOCK_FILE}");
    let paths = [
        "a.tftest.hcl",
        "a.tfmock.hcl",
        "a.tfquery.hcl",
        "stack/a.tfcomponent.hcl",
        "stack/a.tfdeploy.hcl",
        &lock_file,
        "json/main.tf.json",
    ];
    let mut all = format!("#- main.tf{MODULE}#- stack/module/main.tf{MODULE}#- locked/main.tf{MODULE}");
    all.extend(paths.map(|path| format!("#- {path}\n{text}\n")));
    on_analysis_stack(|| {
        let Ok(files) = InMemory::read(&all) else { return };
        check_all(&files, &Registry::built_in());
        for file in files.files.iter().filter(|file| paths.iter().any(|path| file.path.ends_with(path))) {
            ask_editor_help(&files, file);
        }
    });
}
