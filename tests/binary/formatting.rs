//! Formatting, by `tf-analyzer fmt` and in the editor.

use expect_test::expect;
use serde_json::json;

use crate::support::{Client, Project};

const UNTIDY: &str = "locals {\n a=\"${var.é}\"\n}\nlocals {\n b=2\n}\n";
const TIDY: &str = "locals {\n  a = var.é\n}\nlocals {\n  b = 2\n}\n";

#[test]
fn formats_the_files_that_terraform_would() {
    let project = Project::new("");
    let untouched = [".terraform/modules/a/main.tf", "terragrunt.hcl", "notes.txt"];
    let formatted = [
        "a/b/main.tofu",
        "find.tfquery.hcl",
        "main.tf",
        "prod.tfvars",
        "s/a.tfcomponent.hcl",
        "s/a.tfdeploy.hcl",
        "tests/a.tftest.hcl",
    ];
    untouched.iter().chain(&formatted).for_each(|name| project.write(name, UNTIDY));
    let listed = project.run(&["fmt", "--check"]);
    assert_eq!(
        (listed.code, listed.stdout.lines().collect(), &*project.read("main.tf")),
        (1, formatted.to_vec(), UNTIDY)
    );
    assert_eq!(project.run(&["fmt"]).code, 0);
    assert_eq!(
        (formatted.map(|name| project.read(name)), untouched.map(|name| project.read(name))),
        ([TIDY; 7].map(String::from), [UNTIDY; 3].map(String::from))
    );
    assert_eq!(project.run(&["fmt", "--check"]).code, 0);
    project.run(&["fmt", "terragrunt.hcl"]);
    assert!(project.read("terragrunt.hcl").contains("  a = \"${var.é}\""));
}

#[test]
fn formats_standard_input() {
    let project = Project::new("");
    assert_eq!(project.run_with_input(&["fmt", "-"], UNTIDY).stdout, TIDY);
    assert_eq!(project.run_with_input(&["fmt", "--check", "-"], UNTIDY).code, 1);
}

#[test]
fn shows_a_diff() {
    expect![[r#"
        --- old/main.tf
        +++ new/main.tf
        @@ -1,2 +1,2 @@
        -a=1
        +a = 1
         b = 2
    "#]]
    .assert_eq(&Project::new("a=1\nb = 2\n").run(&["fmt", "--check", "--diff"]).stdout);
}

#[test]
fn leaves_a_broken_file_alone_and_goes_on() {
    let project = Project::new(&format!("#- broken.tf\na=1\nb = [\n#- main.tf\n{UNTIDY}"));
    let output = project.run(&["fmt"]);
    assert!(output.code == 2 && output.stderr.contains("cannot format `broken.tf`: line 2: "), "{}", output.stderr);
    assert_eq!((&*project.read("broken.tf"), &*project.read("main.tf")), ("a=1\nb = [\n", TIDY));
}

#[test]
fn the_server_formats_a_range_or_the_document() {
    let project = Project::new(UNTIDY);
    let mut client = Client::start(&project);
    client.open("main.tf");
    let mut params = client.document("main.tf");
    params["options"] = json!({ "tabSize": 8, "insertSpaces": false });
    params["range"] = json!({ "start": client.cursor("main.tf", "$0b=2")["position"], "end": client.cursor("main.tf", "b=2$0")["position"] });
    let edits = client.request("textDocument/rangeFormatting", params.clone());
    client.apply("main.tf", &edits);
    assert_eq!(client.text("main.tf"), UNTIDY.replace(" b=2", "  b = 2"));
    let edits = client.request("textDocument/formatting", params);
    client.apply("main.tf", &edits);
    assert_eq!(client.text("main.tf"), TIDY);
}

#[cfg(target_os = "linux")]
mod in_place {
    use std::fs;
    use std::os::unix::fs::{MetadataExt, chown, symlink};
    use std::os::unix::process::ExitStatusExt;

    use rustix::fs::{XattrFlags, getxattr, setxattr};

    use super::*;
    use crate::support::Output;

    fn assignments(count: usize, operator: &str) -> String {
        (0..count).map(|number| format!("a{number:04}{operator}1\n")).collect()
    }

    /// The kernel's form of `user::rw- user:1234:r-- group::--- mask::r-- other::---`.
    fn access_list() -> Vec<u8> {
        let entries: [(u16, u16, i32); 5] = [(1, 6, -1), (2, 4, 1234), (4, 0, -1), (16, 4, -1), (32, 0, -1)];
        let encode = |(tag, rights, id): (u16, u16, i32)| {
            [&tag.to_le_bytes()[..], &rights.to_le_bytes(), &id.to_le_bytes()].concat()
        };
        [2u32.to_le_bytes().to_vec(), entries.map(encode).concat()].concat()
    }

    #[test]
    fn keeps_owner_mode_access_list_and_attributes() {
        let project = Project::new(UNTIDY);
        let path = project.path("main.tf");
        let attributes = [("system.posix_acl_access", access_list()), ("user.origin", b"vault".to_vec())];
        for (name, value) in &attributes {
            setxattr(&path, *name, value, XattrFlags::empty()).unwrap();
        }
        // Only root can give a file away.
        if path.metadata().unwrap().uid() == 0 {
            chown(&path, Some(4321), Some(4321)).unwrap();
        }
        let describe = || path.metadata().map(|file| (file.ino(), file.uid(), file.gid(), file.mode())).unwrap();
        let before = describe();
        assert_eq!((project.run(&["fmt"]).code, &*project.read("main.tf"), describe()), (0, TIDY, before));
        for (name, value) in attributes {
            let mut kept = [0; 64];
            let length = getxattr(&path, name, &mut kept).unwrap();
            assert_eq!(kept[..length], value);
        }
    }

    #[test]
    fn a_file_with_many_paths_is_formatted_once_and_keeps_its_links() {
        let project = Project::new(&format!("#- shared/real.tf\n{UNTIDY}"));
        symlink("shared/real.tf", project.path("link.tf")).unwrap();
        symlink("shared", project.path("folder")).unwrap();
        fs::hard_link(project.path("shared/real.tf"), project.path("twin.tf")).unwrap();
        for command in [&["fmt", "--check"][..], &["fmt"]] {
            let output = project.run(&[command, &[".", "shared/../twin.tf", "link.tf"]].concat());
            assert_eq!((&*output.stdout, &*output.stderr), ("shared/../twin.tf\n", ""));
        }
        assert!(project.path("link.tf").is_symlink());
        assert_eq!(["shared/real.tf", "twin.tf"].map(|name| project.read(name)), [TIDY; 2]);
        project.write("twin.tf", UNTIDY);
        assert_eq!(project.run(&["fmt", "link.tf", "folder"]).stdout, "folder/real.tf\n");
    }

    #[test]
    fn a_file_size_limit_loses_nothing() {
        // The limit is 1,024 bytes. One file would grow past it, and one is past it already.
        let (growing, shrinking) = (assignments(120, "="), assignments(200, "    = "));
        let project = Project::new(&format!("{UNTIDY}#- growing.tf\n{growing}#- shrinking.tf\n{shrinking}"));
        let mut command = project.command_in_script(&["sh"], r#"ulimit -f 2; exec "$@""#, &["fmt"]);
        let output = Output::from(command.output().unwrap());
        assert_eq!((output.code, output.stderr.matches("File too large").count()), (2, 2), "{}", output.stderr);
        assert_eq!(
            ["growing.tf", "shrinking.tf", "main.tf"].map(|name| project.read(name)),
            [&growing, &shrinking, TIDY]
        );
        assert_eq!(fs::read_dir(&project.root).unwrap().count(), 3);
    }

    #[test]
    #[ignore = "needs user namespaces; .ci/run runs it"]
    fn a_full_disk_loses_nothing() {
        let project = Project::new(&assignments(1000, "="));
        let script = r#"mkdir disk && mount -t tmpfs -o size=8k none disk && cp main.tf disk || exit
            "$@"; echo $?; cmp main.tf disk/main.tf; ls -A disk"#;
        let mut command = project.command_in_script(&["unshare", "-Urm", "sh"], script, &["fmt", "disk"]);
        let output = Output::from(command.output().unwrap());
        assert!(output.stdout == "2\nmain.tf\n" && output.stderr.contains("No space left"), "{}", output.stderr);
    }

    /// Sends the signal once the first of many files is being written.
    fn interrupt(signal: i32, script: &str) -> std::process::ExitStatus {
        let project = Project::new("");
        let names: Vec<_> = (0..300).map(|number| format!("{number:03}.tf")).collect();
        names.iter().for_each(|name| project.write(name, UNTIDY));
        let mut child = project.command_in_script(&["sh"], script, &["fmt"]).spawn().unwrap();
        while child.try_wait().unwrap().is_none() {
            if project.read(&names[0]) != UNTIDY {
                crate::support::signal(signal, child.id());
                break;
            }
        }
        let status = child.wait().unwrap();
        names.iter().for_each(|name| assert!([UNTIDY, TIDY].contains(&&*project.read(name)), "{name}"));
        assert_eq!(fs::read_dir(&project.root).unwrap().count(), names.len());
        status
    }

    #[test]
    fn a_signal_leaves_each_file_whole_and_nothing_else() {
        for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP] {
            let status = interrupt(signal, r#"exec "$@""#);
            // On a fast disk, all may be done before the signal comes.
            assert!(status.signal() == Some(signal) || status.success(), "{status}");
        }
        assert!(interrupt(libc::SIGHUP, r#"trap "" HUP; exec "$@""#).success());
    }
}
