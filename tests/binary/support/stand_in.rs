//! A stand-in on loopback for OpenTofu's registry API, written from its OpenAPI description (1.0.0-beta).

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

const PUBLISHED: &str = "2026-01-01T00:00:00Z";

pub struct StandIn {
    pub url: String,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    /// By path, the status line's code, further headers and the body.
    answers: HashMap<String, (u16, String, Vec<u8>)>,
    /// The first line of each request.
    requests: Vec<String>,
}

impl StandIn {
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let stand_in = Self { url: format!("http://{}", listener.local_addr().unwrap()), state: Arc::default() };
        let state = stand_in.state.clone();
        std::thread::spawn(move || listener.incoming().flatten().for_each(|stream| answer(stream, &state)));
        stand_in
    }

    /// The paths that were asked for. A request to a proxy has the whole URL in their place.
    pub fn requests(&self) -> Vec<String> {
        self.state.lock().unwrap().requests.iter().map(|line| line.split(' ').nth(1).unwrap().to_owned()).collect()
    }

    pub fn answer(&self, path: &str, status: u16, headers: &str, body: impl Into<Vec<u8>>) {
        self.state.lock().unwrap().answers.insert(path.to_owned(), (status, headers.to_owned(), body.into()));
    }

    pub fn json(&self, path: &str, body: Value) {
        self.answer(path, 200, "", body.to_string());
    }

    /// The last release has these pages, each as `resources/NAME`, `datasources/NAME` or `index`.
    pub fn provider(&self, address: &str, releases: &[&str], pages: &[(&str, &str)]) {
        let (top, (namespace, name)) =
            (format!("/registry/docs/providers/{address}"), address.split_once('/').unwrap());
        let addr = json!({ "display": address, "namespace": namespace, "name": name });
        self.json(&format!("{top}/index.json"), listing(addr, releases));
        let release = format!("v{}", releases.last().unwrap());
        let items = |chapter: &str| {
            let names = pages.iter().filter_map(|(path, _)| path.strip_prefix(chapter));
            Vec::from_iter(
                names.map(|name| json!({ "name": name, "title": "", "description": format!("About {name}.") })),
            )
        };
        let docs = json!({ "resources": items("resources/"), "datasources": items("datasources/"), "functions": [], "guides": [] });
        self.json(
            &format!("{top}/{release}/index.json"),
            json!({ "id": release, "published": PUBLISHED, "docs": docs, "cdktf_docs": {}, "license": [], "incompatible_license": false }),
        );
        for (path, markdown) in pages {
            self.answer(&format!("{top}/{release}/{path}.md"), 200, "", *markdown);
        }
    }

    /// Each release has these `variables`, `outputs` and `submodules`.
    pub fn module(&self, address: &str, releases: &[&str], members: Value) {
        let top = format!("/registry/docs/modules/{address}");
        let [namespace, name, target] = Vec::from_iter(address.split('/'))[..] else { panic!("{address}") };
        let listed =
            listing(json!({ "display": address, "namespace": namespace, "name": name, "target": target }), releases);
        self.json("/registry/docs/modules/index.json", json!({ "modules": [listed] }));
        self.json(&format!("{top}/index.json"), listed);
        for release in releases {
            let mut details = json!({
                "id": format!("v{release}"), "published": PUBLISHED, "readme": false, "schema_error": "",
                "variables": {}, "outputs": {}, "providers": [], "dependencies": [], "resources": [], "vcs_repository": "",
                "licenses": [], "incompatible_license": false, "examples": {}, "submodules": {},
            });
            details.as_object_mut().unwrap().extend(members.as_object().unwrap().clone());
            self.json(&format!("{top}/v{release}/index.json"), details);
        }
    }
}

fn listing(addr: Value, releases: &[&str]) -> Value {
    let versions = Vec::from_iter(releases.iter().map(|it| json!({ "id": format!("v{it}"), "published": PUBLISHED })));
    json!({ "addr": addr, "description": "Made for tests.", "versions": versions, "is_blocked": false, "popularity": 1, "fork_count": 0 })
}

fn answer(mut stream: TcpStream, state: &Mutex<State>) {
    let head =
        Vec::from_iter(BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()));
    let Some(first_line) = head.first() else { return };
    let mut state = state.lock().unwrap();
    state.requests.push(first_line.clone());
    let known = first_line.split(' ').nth(1).and_then(|path| state.answers.get(path));
    let (status, headers, body) = known.cloned().unwrap_or((404, String::new(), Vec::new()));
    drop(state);
    let head =
        format!("HTTP/1.1 {status} Status\r\nConnection: close\r\nContent-Length: {}\r\n{headers}\r\n", body.len());
    // The client hangs up on an answer that is too large.
    _ = stream.write_all(&[head.as_bytes(), &body].concat());
}
