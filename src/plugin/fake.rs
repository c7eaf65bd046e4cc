//! A provider for tests, which misbehaves on request.
//!
//! Its executable is a script that points to a socket served by the test. It has one resource type, `fake_thing`, with
//! the strings `name` and `password`. A value that holds `crash`, `hang`, `chatter` or `garbage` does that, and one that
//! holds `bad` is refused and quoted.

use std::fs;
use std::io::Write;
use std::net::Shutdown;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use bytes::Bytes;
use tokio::sync::Mutex;
use tokio::task::JoinSet;

/// The body of a script that completes the handshake and keeps running.
pub const HANDSHAKE: &str =
    r#"ln -s "$state/socket" "$TMPDIR/socket"; echo "1|5|unix|$TMPDIR/socket|grpc|"; exec sleep 600"#;

pub struct Fake {
    state: tempfile::TempDir,
    validations: Arc<AtomicUsize>,
    connections: Arc<std::sync::Mutex<Vec<UnixStream>>>,
}

impl Fake {
    pub fn install(binary: &Path, script: &str) -> Self {
        let state = tempfile::tempdir().unwrap();
        let prologue = format!(
            "#!/bin/sh\nstate='{}'\nenv > \"$state/environment\"\necho $$ >> \"$state/starts\"",
            state.path().display()
        );
        fs::create_dir_all(binary.parent().unwrap()).unwrap();
        // A shell writes the script. If this process had it open, a fork by another test could keep the file busy.
        let mut writer = Command::new("sh");
        let mut writer =
            writer.args(["-c", r#"cat > "$0"; chmod +x "$0""#]).arg(binary).stdin(Stdio::piped()).spawn().unwrap();
        writeln!(writer.stdin.take().unwrap(), "{prologue}\n{script}").unwrap();
        assert!(writer.wait().unwrap().success());

        let listener = std::os::unix::net::UnixListener::bind(state.path().join("socket")).unwrap();
        let validations = Arc::new(AtomicUsize::new(0));
        let connections: Arc<std::sync::Mutex<Vec<UnixStream>>> = Arc::default();
        let (counter, accepted) = (validations.clone(), connections.clone());
        std::thread::spawn(move || {
            for socket in listener.incoming().flatten() {
                let counter = counter.clone();
                let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build().unwrap();
                accepted.lock().unwrap().push(socket.try_clone().unwrap());
                std::thread::spawn(move || {
                    runtime.block_on(serve(socket.try_clone().unwrap(), counter));
                    _ = socket.shutdown(Shutdown::Both);
                });
            }
        });
        Self { state, validations, connections }
    }

    /// Does what a kill does to a real provider, whose socket closes with it.
    pub fn kill(&self) {
        self.connections.lock().unwrap().drain(..).for_each(|socket| _ = socket.shutdown(Shutdown::Both));
    }

    pub fn validations(&self) -> usize {
        self.validations.load(Ordering::SeqCst)
    }

    /// The id of each process that has run.
    pub fn starts(&self) -> Vec<String> {
        fs::read_to_string(self.file("starts")).unwrap_or_default().lines().map(String::from).collect()
    }

    pub fn environment(&self) -> String {
        fs::read_to_string(self.file("environment")).unwrap()
    }

    pub fn is_running(&self) -> bool {
        self.starts().iter().any(|id| {
            let state = Command::new("ps").args(["-o", "stat=", "-p", id]).output().unwrap().stdout;
            state.trim_ascii().first().is_some_and(|&state| state != b'Z')
        })
    }

    pub fn wait_until_stopped(&self) {
        let start = Instant::now();
        while self.is_running() {
            assert!(start.elapsed() < Duration::from_secs(60), "the provider is still running");
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    fn file(&self, name: &str) -> PathBuf {
        self.state.path().join(name)
    }
}

async fn serve(socket: UnixStream, validations: Arc<AtomicUsize>) -> Option<()> {
    socket.set_nonblocking(true).ok()?;
    let mut connection = h2::server::handshake(tokio::net::UnixStream::from_std(socket).ok()?).await.ok()?;
    let (mut calls, mut output) = (JoinSet::new(), None);
    loop {
        let (request, mut responder) = tokio::select! {
            accepted = connection.accept() => accepted?.ok()?,
            Some(Ok(None)) = calls.join_next() => return None,
        };
        if request.uri().path() == "/plugin.GRPCStdio/StreamStdio" {
            output = Some(Arc::new(Mutex::new(responder.send_response(http::Response::new(()), false).ok()?)));
        } else {
            calls.spawn(answer(request, responder, output.clone(), validations.clone()));
        }
    }
}

/// Answers one call. Returning `None` ends the connection.
async fn answer(
    mut request: http::Request<h2::RecvStream>,
    mut responder: h2::server::SendResponse<Bytes>,
    output: Option<Arc<Mutex<h2::SendStream<Bytes>>>>,
    validations: Arc<AtomicUsize>,
) -> Option<()> {
    let mut body = Vec::new();
    while let Some(chunk) = request.body_mut().data().await {
        let chunk = chunk.ok()?;
        request.body_mut().flow_control().release_capacity(chunk.len()).ok()?;
        body.extend(chunk);
    }
    let text = String::from_utf8_lossy(&body);
    if request.uri().path() == "/tfplugin5.Provider/GetResourceIdentitySchemas" {
        let unknown_method = http::Response::builder().header("grpc-status", 12).body(()).ok()?;
        return responder.send_response(unknown_method, true).ok().map(drop);
    }
    let is_schema_call = request.uri().path() == "/tfplugin5.Provider/GetSchema";
    assert!(is_schema_call || request.uri().path() == "/tfplugin5.Provider/ValidateResourceTypeConfig");
    validations.fetch_add(usize::from(!is_schema_call), Ordering::SeqCst);
    if text.contains("chatter") {
        print(&mut *output?.lock().await).await?;
    }
    let message = match () {
        _ if is_schema_call => schema(),
        _ if text.contains("crash") => return None,
        _ if text.contains("hang") => std::future::pending().await,
        _ if text.contains("garbage") => vec![0xff; 9],
        _ => complaints(&text),
    };
    let mut stream = responder.send_response(http::Response::new(()), false).ok()?;
    let frame = [&[0][..], &(message.len() as u32).to_be_bytes(), &message].concat();
    stream.send_data(Bytes::from(frame), false).ok()?;
    stream.send_trailers([(http::HeaderName::from_static("grpc-status"), 0.into())].into_iter().collect()).ok()
}

/// Sends more than the reader's window holds, so it ends only if the reader reads.
async fn print(output: &mut h2::SendStream<Bytes>) -> Option<()> {
    let mut left = 20 << 20;
    while left > 0 {
        output.reserve_capacity(left);
        let room = std::future::poll_fn(|context| output.poll_capacity(context)).await?.ok()?;
        output.send_data(vec![0; room].into(), false).ok()?;
        left -= room;
    }
    Some(())
}

fn schema() -> Vec<u8> {
    let string =
        |name: &str, flags: &[u8]| field(2, &[&field(1, name.as_bytes()), &field(2, b"\"string\""), flags].concat());
    let (optional, sensitive) = ([5 << 3, 1], [7 << 3, 1]);
    let block = [string("name", &optional), string("password", &[optional, sensitive].concat())].concat();
    field(2, &[field(1, b"fake_thing"), field(2, &field(2, &block))].concat())
}

/// In the request, each attribute's name is followed by one byte and then by its value.
fn complaints(request: &str) -> Vec<u8> {
    let complaint = |name: &str| {
        let rest = request.split_once(name)?.1.chars().skip(1);
        let value: String = rest.take_while(|character| character.is_ascii_graphic()).collect();
        let summary = field(2, format!("{value:?} will not do").as_bytes());
        let path = field(4, &field(1, &field(1, name.as_bytes())));
        value.contains("bad").then(|| field(1, &[&[1 << 3, 1][..], &summary, &path].concat()))
    };
    ["name", "password"].into_iter().filter_map(complaint).flatten().collect()
}

fn field(number: u8, content: &[u8]) -> Vec<u8> {
    let mut encoded = vec![number << 3 | 2];
    prost::encode_length_delimiter(content.len(), &mut encoded).unwrap();
    [&encoded, content].concat()
}
