//! Providers' manuals in hover and completion, and the consent that downloads need. No test leaves loopback.

use serde_json::{Value, json};

use crate::support::{Client, Project, StandIn, eventually, lock_file};

const PET: &str = "# random_pet\n\nNames a pet.\n\n## Argument Reference\n\n\
    * `separator` - (Optional) Stands <b>between</b> the words. ![tracker](http://example.com/a.png) [Run](command:quit)\n\
    * `prefix` - (Optional) Comes first.\n\n## Attributes Reference\n\n* `id` - The whole name.\n";
const KILN: &str = "# acme_kiln\n\nFires pots.\n\n## Argument Reference\n\n* `fuel` - (Required) What it burns.\n\
    * `door` - (Optional) A block.\n\nA `door` block supports:\n\n* `width` - (Optional) In metres.\n";
const PET_PAGE: &str = "/registry/docs/providers/hashicorp/random/v3.9.0/resources/pet.md";
const PET_MODULE: &str =
    "resource \"random_pet\" \"a\" {\n  separator = \"-\"\n  \n}\noutput \"a\" { value = random_pet.a.id }\n";

fn served(files: &str) -> (Project, StandIn) {
    let (project, service) = (Project::new(files), StandIn::start());
    service.provider(
        "hashicorp/random",
        &["4.0.0", "3.9.0"],
        &[("resources/pet", PET), ("resources/id", "# random_id")],
    );
    assert_eq!(project.run(&["online", "--service", &service.url]).code, 0);
    (project, service)
}

fn able_to_ask(project: &Project) -> Client<'_> {
    let capabilities =
        json!({ "window": { "showMessage": {} }, "textDocument": { "hover": { "contentFormat": ["markdown"] } } });
    let mut client = Client::start_with(project, json!({ "capabilities": capabilities }));
    client.open("main.tf");
    client
}

fn answer(client: &mut Client, title: Option<&str>) {
    let question = client.message("window/showMessageRequest");
    client.send(json!({ "id": question["id"], "result": title.map(|title| json!({ "title": title })) }));
}

fn downloads(client: &mut Client) -> Value {
    client.request("tf-analyzer/status", client.document("main.tf"))["downloads"].take()
}

#[test]
fn nothing_is_sent_before_the_user_allows_it_and_the_text_stays_text() {
    let (project, service) = served(PET_MODULE);
    let mut client = able_to_ask(&project);
    assert!(!client.hover("main.tf", "sep$0arator").contains("between"));
    let question = client.message("window/showMessageRequest");
    assert!(question["params"]["message"].as_str().unwrap().contains(&service.url));
    assert_eq!(service.requests(), [""; 0]);

    client.send(json!({ "id": question["id"], "result": { "title": "Allow" } }));
    let hover = eventually(|| Some(client.hover("main.tf", "sep$0arator")).filter(|it| it.contains("between")));
    assert!(hover.contains("Stands between the words. Run\n"), "{hover}");
    assert!(
        hover.ends_with("(https://search.opentofu.org/provider/hashicorp/random/v3.9.0/docs/resources/pet)"),
        "{hover}"
    );
    assert!(client.hover("main.tf", "random_pet.a.i$0d").contains("The whole name."));
    assert!(client.hover("main.tf", "\"random_$0pet\"").contains("Names a pet."));
    let list = client.request("textDocument/completion", client.cursor("main.tf", "  $0\n}"));
    let prefix = list["items"].as_array().unwrap().iter().find(|item| item["label"] == "prefix").unwrap();
    assert!(prefix["documentation"].to_string().contains("Comes first."));
    assert_eq!(service.requests().last().unwrap(), PET_PAGE);
    assert_eq!(service.requests().len(), 3);
}

#[test]
fn a_refusal_or_a_dismissal_is_kept_and_a_command_asks_again() {
    for title in [Some("Stay offline"), None] {
        let (project, service) = served(PET_MODULE);
        let mut client = able_to_ask(&project);
        answer(&mut client, title);
        eventually(|| (downloads(&mut client)["consent"] == "refused").then_some(()));
        assert!(project.run(&["online"]).stdout.contains("may not download"));
        assert_eq!(service.requests(), [""; 0]);

        client.request(
            "workspace/executeCommand",
            json!({ "command": "tf-analyzer.chooseDownloads", "arguments": [true] }),
        );
        assert_eq!(downloads(&mut client)["consent"], "refused");
        answer(&mut client, Some("Allow"));
        eventually(|| service.requests().contains(&PET_PAGE.to_owned()).then_some(()));
    }
}

#[test]
fn a_running_server_stops_when_consent_is_revoked_and_keeps_what_it_has() {
    let (project, service) = served(PET_MODULE);
    project.run(&["online", "--allow"]);
    let mut client = able_to_ask(&project);
    eventually(|| client.hover("main.tf", "sep$0arator").contains("between").then_some(()));
    project.run(&["online", "--revoke"]);
    client.edit("main.tf", 0..0, "resource \"random_id\" \"b\" { byte_length = 1 }\n");
    client.hover("main.tf", "byte_$0length");
    eventually(|| (downloads(&mut client)["consent"] == "refused").then_some(()));
    assert!(client.hover("main.tf", "sep$0arator").contains("between"));
    assert_eq!(service.requests().len(), 3);
}

#[test]
fn a_workspace_can_neither_consent_nor_choose_the_host() {
    let (project, service) = served(PET_MODULE);
    let other = StandIn::start();
    project.write(".tf-analyzer.toml", format!("online = true\nservice = \"{}\"\n", other.url));
    let settings = json!({ "online": true, "allowed": true, "service": other.url, "trusted": true });
    let mut client = Client::start_with(&project, json!({ "initializationOptions": settings }));
    client.notify("workspace/didChangeConfiguration", json!({ "settings": settings }));
    client.open("main.tf");
    client.hover("main.tf", "sep$0arator");
    assert_eq!(downloads(&mut client)["consent"], "unasked");
    project.run(&["fetch"]);
    assert_eq!((service.requests().len(), other.requests().len()), (3, 0));
}

#[test]
fn only_public_names_are_sent_and_check_sends_none() {
    let (project, service) = served(
        r#"
terraform {
  required_providers {
    corp = { source = "registry.example.com/corp/corp" }
  }
}
resource "corp_secret_plan" "a" {}
resource "undeclared_secret" "b" {}
resource "random_secret_project" "c" {}
module "private" { source = "registry.example.com/corp/secret/aws" }
module "git" { source = "git::https://example.com/corp/secret.git" }
module "mapped" { source = "corp/secret/aws" }
#- .tf-analyzer.toml
modules = { "corp/secret/aws" = "secret" }
#- secret/main.tf
"#,
    );
    project.run(&["online", "--allow"]);
    project.run(&["check", "--use-downloads"]);
    assert_eq!(service.requests(), [""; 0]);
    assert_eq!(project.run(&["fetch"]).code, 0);
    let top = "/registry/docs/providers/hashicorp/random";
    assert_eq!(service.requests(), [format!("{top}/index.json"), format!("{top}/v3.9.0/index.json")]);
}

#[test]
fn fetch_fills_the_cache_for_an_editor_that_stays_offline() {
    let (project, service) = served(PET_MODULE);
    project.write(".terraform.lock.hcl", lock_file("hashicorp/random", "3.9.5"));
    let output = project.run(&["fetch"]);
    assert_eq!((output.code, output.stdout), (0, format!("Downloaded 3 files from {}\n", service.url)));
    assert!(project.run(&["fetch", "--all-pages"]).stdout.starts_with("Downloaded 3 files"));
    assert_eq!(service.requests().iter().filter(|path| *path == PET_PAGE).count(), 1);
    let count = service.requests().len();
    assert!(able_to_ask(&project).hover("main.tf", "sep$0arator").contains("between"));
    assert_eq!(service.requests().len(), count);
}

#[test]
fn a_bad_answer_costs_only_the_docs_and_the_status_says_why() {
    let list = "/registry/docs/providers/hashicorp/random/index.json";
    for (path, status, headers, body, problem) in [
        (list, 200, "", b"<html>secret".to_vec(), "the releases of `hashicorp/random`: the answer is malformed"),
        (list, 200, "", b"[".repeat(100_000), "the answer is malformed"),
        (list, 200, "Content-Encoding: gzip\r\n", b"not packed".to_vec(), "the answer is malformed"),
        (list, 429, "Retry-After: 3000\r\n", Vec::new(), "has asked for fewer requests"),
        (list, 302, "Location: /elsewhere\r\n", Vec::new(), "status 302"),
        (
            PET_PAGE,
            503,
            "",
            Vec::new(),
            "the page `pet` of `hashicorp/random` 3.9.0: the service answered with status 503",
        ),
        (PET_PAGE, 200, "", vec![b'a'; 3 << 20], "larger than 2 MiB"),
    ] {
        let (project, service) = served(&PET_MODULE.replace("separator", "length = []\n  separator"));
        service.answer(path, status, headers, body);
        project.run(&["online", "--allow"]);
        let mut client = able_to_ask(&project);
        let shown = eventually(|| downloads(&mut client)["problems"][0].as_str().map(str::to_owned));
        assert!(shown.contains(problem) && !shown.contains("secret"), "{shown}");
        assert!(client.hover("main.tf", "sep$0arator").contains("separator: string"));
        client.wait_for("main.tf", &["2 type-mismatch"]);
        assert_eq!(service.requests().iter().filter(|asked| *asked == path).count(), 1, "{problem}");

        let output = project.run(&["fetch"]);
        assert!(output.code == 2 && output.stderr.contains(problem), "{}", output.stderr);
        assert!(!service.requests().contains(&"/elsewhere".to_owned()));
    }
}

#[test]
fn a_service_that_is_not_there_is_named() {
    let project = Project::new(PET_MODULE);
    let closed = format!("http://{}", std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap());
    project.run(&["online", "--service", &closed]);
    let output = project.run(&["fetch"]);
    assert!(output.code == 2 && output.stderr.contains(&format!("cannot reach {closed}")), "{}", output.stderr);
}

#[test]
fn the_proxy_of_the_environment_is_used_unless_it_exempts_the_host() {
    let (project, service) = served(PET_MODULE);
    let proxy = StandIn::start();
    let fetch =
        |exempt: &str| project.command(&["fetch"]).env("HTTP_PROXY", &proxy.url).env("NO_PROXY", exempt).output();
    fetch("example.com").unwrap();
    assert_eq!((proxy.requests().len(), service.requests().len()), (1, 0));
    fetch("127.0.0.1").unwrap();
    assert_eq!((proxy.requests().len(), service.requests().len()), (1, 3));
}

#[test]
fn a_damaged_choice_counts_as_a_refusal_and_is_not_overwritten() {
    let (project, service) = served(PET_MODULE);
    let path = project.home.join("tf-analyzer/online.json");
    std::fs::write(&path, "{ \"allowed\": tru").unwrap();
    assert_eq!(downloads(&mut able_to_ask(&project))["consent"], "refused");
    assert_eq!([project.run(&["online", "--allow"]).code, project.run(&["fetch"]).code], [2, 2]);
    assert_eq!((std::fs::read_to_string(path).unwrap().len(), service.requests().len()), (16, 0));
}

const KILN_MODULE: &str = r#"
terraform {
  required_providers {
    acme = { source = "acme/acme" }
  }
}
resource "acme_kiln" "a" {
  fuel = "gas"
  door {
    
  }
}
resource "acme_" "b" {}
"#;

fn assert_kiln_is_documented(client: &mut Client) {
    eventually(|| client.hover("main.tf", "fu$0el").contains("What it burns.").then_some(()));
    assert_eq!(client.labels("main.tf", "door {\n    $0"), ["width"]);
    assert_eq!(client.labels("main.tf", "\"acme_$0\" \"b\""), ["acme_kiln"]);
    client.wait_for("main.tf", &[]);
}

#[test]
fn a_provider_without_a_schema_is_completed_from_its_manual() {
    let (project, service) = served(KILN_MODULE);
    service.provider("acme/acme", &["1.2.0"], &[("resources/kiln", KILN)]);
    service.json("/top/providers?limit=500", json!([{ "addr": "acme/anvil", "version": "v1.0.0", "popularity": 9 }]));
    project.run(&["online", "--allow"]);
    let mut client = able_to_ask(&project);
    assert_kiln_is_documented(&mut client);
    eventually(|| client.labels("main.tf", "\"acme/a$0cme\"").contains(&"acme/anvil".to_owned()).then_some(()));
    client.replace("main.tf", "\"acme/acme\"", "\"acme/acme\", version = \"\"");
    assert_eq!(client.labels("main.tf", "version = \"$0"), ["~> 1.2", "1.2.0"]);
}

#[test]
fn a_folder_serves_a_manual_without_consent() {
    for page in ["clone/website/docs/r/kiln.html.markdown", "clone/docs/resources/kiln.md", "clone/resources/kiln.md"] {
        let (project, service) = served(KILN_MODULE);
        project.write(".tf-analyzer.toml", "[manuals]\n\"Acme/acme\" = \"clone\"\n");
        project.write(page, KILN);
        assert_kiln_is_documented(&mut able_to_ask(&project));
        assert_eq!((project.run(&["fetch"]).code, service.requests().len()), (0, 0));
    }
}
