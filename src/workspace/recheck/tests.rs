use super::*;
use crate::workspace::Options;

const ROOT: &str = r#"
variable "zones" { default = ["a"] }
locals {
  first = var.zones[0]
}
module "child" {
  source = "./child"
  name   = local.first
}
output "shout" { value = upper(module.child.echo) }
output "later" { value = "${local.second}${provider::acme::f()}" }
"#;
const CHILD: &str = "variable \"name\" {}\n";

/// What the server shows, held against a whole check. `None` if cancelled.
fn compared(workspace: &Workspace, folder: &Path, is_cancelled: bool) -> Option<Arc<[Diagnostic]>> {
    let snapshot = workspace.snapshot(folder);
    let found = workspace.diagnostics(&snapshot, folder, Breadth::All, &is_cancelled.into())?;
    assert_eq!(
        *found,
        Checker::new(&snapshot, &|folder| workspace.registry(folder), &false.into())
            .check(snapshot.module_at(folder).unwrap())
    );
    Some(found)
}

#[test]
fn a_call_has_the_same_finding_whether_or_not_its_readers_are_checked() {
    let folder = tempfile::tempdir().unwrap();
    let (root, child) = (folder.path().join("main.tf"), folder.path().join("child/main.tf"));
    let workspace = Workspace::new(Options::default(), drop);
    workspace.open(
        &root,
        "module \"child\" {\nsource = \"./child\"\nname = []\n}\noutput \"a\" { value = module.child.second }\n",
    );
    workspace.open(
        &child,
        "variable \"name\" {}\nlocals { first = upper(var.name) }\noutput \"second\" { value = abs(var.name) }\n",
    );
    assert_eq!(compared(&workspace, folder.path(), false).unwrap().len(), 1);
    workspace.edit(&root, |rope| rope.insert_char(0, '\n'));
    assert_eq!(compared(&workspace, folder.path(), false).unwrap().len(), 1);
}

#[test]
fn each_keystroke_gives_what_a_first_check_would() {
    let folder = tempfile::tempdir().unwrap();
    let (root, child) = (folder.path().join("main.tf"), folder.path().join("child/main.tf"));
    let workspace = Workspace::new(Options::default(), drop);
    workspace.open(&root, ROOT);
    workspace.open(&child, CHILD);
    let mut codes = std::collections::BTreeSet::new();
    let mut compare = |is_cancelled: bool| {
        let Some(found) = compared(&workspace, folder.path(), is_cancelled) else { return };
        codes.extend(found.iter().map(|finding| finding.code.clone()));
    };
    let typed = [
        (&child, "output \"echo\" { value = [var.name] }\n"),
        (&root, "locals {\n  second = var.zones\n  acme = local.acme\n}\n"),
        (&child, "variable \"required\" {}\n"),
    ];
    for (path, text) in typed {
        for (count, letter) in text.char_indices() {
            workspace.edit(path, |rope| rope.insert_char(rope.len_chars(), letter));
            compare(count % 5 == 4);
        }
    }
    for (path, text) in typed.into_iter().rev() {
        for _ in text.chars() {
            workspace.edit(path, |rope| rope.remove(rope.len_chars() - 1..));
            compare(false);
        }
    }
    for code in ["unknown-attribute", "unknown-function", "type-mismatch", "dependency-cycle", "missing-argument"] {
        assert!(codes.contains(code), "{code} is not among {codes:?}");
    }
}

/// Types `new` in place of `old`. Returns the interim result, if there is one, and the last, each finding as its code
/// and its text.
fn typed(workspace: &Workspace, path: &Path, old: &str, new: &str) -> (Option<(Vec<String>, bool)>, Vec<String>) {
    workspace.edit(path, |rope| *rope = rope.to_string().replacen(old, new, 1).into());
    let folder = path.parent().unwrap();
    let (snapshot, mut interim) = (workspace.snapshot(folder), None);
    let describe = |found: &[Diagnostic]| {
        let text = |finding: &Diagnostic| snapshot.file(finding.span.file).unwrap().tree.slice(finding.span);
        Vec::from_iter(found.iter().map(|finding| format!("{} {}", finding.code, text(finding))))
    };
    let mut show = |it: Interim| interim = Some((describe(&it.findings), it.has_news));
    let last = workspace.diagnostics_with_interim(&snapshot, folder, Breadth::Chosen, &false.into(), Some(&mut show));
    (interim, describe(&last.unwrap()))
}

fn caller_of(folder: &Path, locals_in_child: usize) -> (Arc<Workspace>, std::path::PathBuf) {
    let (workspace, root) = (Workspace::new(Options::default(), drop), folder.join("main.tf"));
    let locals: String = (0..locals_in_child).map(|number| format!("l{number} = 1\n")).collect();
    let child = format!("variable \"name\" {{}}\noutput \"a\" {{ value = upper(var.name) }}\nlocals {{\n{locals}}}\n");
    workspace.open(&folder.join("child/main.tf"), &child);
    workspace.open(&root, "output \"a\" { value = 1 }\nmodule \"m\" {\nsource = \"./child\"\nname = []\n}\n");
    assert_eq!(typed(&workspace, &root, "", ""), (None, vec!["type-mismatch name".to_owned()]));
    (workspace, root)
}

#[test]
fn a_mistake_in_the_text_shows_before_the_values_are_checked() {
    let folder = tempfile::tempdir().unwrap();
    let (workspace, root) = caller_of(folder.path(), LEAST_WEIGHT_FOR_INTERIM);
    let check = |old: &str, new: &str, interim: &[&str], has_news: bool, last: &[&str]| {
        let (shown, found) = typed(&workspace, &root, old, new);
        let (shown, is_news) = shown.unwrap();
        assert_eq!((shown.join(", "), is_news, found.join(", ")), (interim.join(", "), has_news, last.join(", ")));
    };
    let (unknown, mismatch) = ("unknown-reference é", "type-mismatch name");
    check("= 1", "= local.é", &[unknown, mismatch], true, &[unknown, mismatch]);
    check("output", "\noutput", &[unknown, mismatch], false, &[unknown, mismatch]);
    check("[]", "\"a\"", &[unknown, mismatch], false, &[unknown]);
    check("local.é", "2", &[], true, &[]);
    check("2 }", "var.a } # tf-analyzer: ignore unknown-reference", &[], false, &[]);
}

#[test]
fn a_quick_check_has_no_interim_result() {
    let folder = tempfile::tempdir().unwrap();
    let (workspace, root) = caller_of(folder.path(), 1);
    assert_eq!(typed(&workspace, &root, "= 1", "= local.a").0, None);
}

#[test]
fn what_a_limit_has_hidden_is_found_by_the_next_check_of_all() {
    let folder = tempfile::tempdir().unwrap();
    let (workspace, root) = (Workspace::new(Options::default(), drop), folder.path().join("main.tf"));
    let hog = "resource \"terraform_data\" \"hog\" { count = 20000 }\n";
    workspace
        .open(&root, &format!("{hog}resource \"terraform_data\" \"a\" {{\ncount = 2\ninput = [1][count.index]\n}}\n"));
    assert!(typed(&workspace, &root, "", "").1.is_empty());
    assert!(typed(&workspace, &root, "20000", "1").1.is_empty());
    assert!(workspace.has_more_than_chosen(&workspace.snapshot(folder.path()), folder.path()));
    assert_eq!(compared(&workspace, folder.path(), false).unwrap().len(), 1);
    assert!(!workspace.has_more_than_chosen(&workspace.snapshot(folder.path()), folder.path()));
    assert_eq!(typed(&workspace, &root, "count = 1", "count = 2").1.len(), 1);
}
