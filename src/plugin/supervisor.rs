//! Keeps one provider available: started on demand, stopped when idle, restarted with back-off.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use bytes::Bytes;
use rustc_hash::{FxHashMap, FxHashSet};

use super::connection::Connection;
use super::{Complaint, Discoveries, Error, Request, describe, messages, probe};
use crate::schema::{Address, BlockSchema, ProviderDescription, TypeKind, Version};
use crate::syntax::Name;

/// The probe needs a few crashes to find the block that causes them.
const FAILURES_BEFORE_MUTING: u32 = 6;
const FIRST_BACK_OFF: Duration = Duration::from_millis(25);
const LONGEST_BACK_OFF: Duration = Duration::from_secs(300);
/// A caller sits out a back-off up to this long, and is turned away during a longer one.
const LONGEST_WAIT: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, Debug)]
pub struct Timeouts {
    pub start: Duration,
    pub schema: Duration,
    pub validation: Duration,
    /// How long an unused provider keeps running.
    pub idle: Duration,
}

impl Default for Timeouts {
    fn default() -> Self {
        let seconds = Duration::from_secs;
        Self { start: seconds(60), schema: seconds(120), validation: seconds(15), idle: seconds(120) }
    }
}

/// An executable, and the test that must pass each time before it is run.
#[derive(Clone)]
pub struct Program {
    pub path: PathBuf,
    pub is_unchanged: Arc<dyn Fn() -> bool + Send + Sync>,
}

/// A file that the user names is run without a test.
impl From<PathBuf> for Program {
    fn from(path: PathBuf) -> Self {
        Self { path, is_unchanged: Arc::new(|| true) }
    }
}

/// A provider binary. Calls block and take turns, so they belong on a background thread.
pub struct Plugin {
    program: Mutex<Program>,
    timeouts: Timeouts,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    running: Option<Running>,
    /// Older providers set themselves up in the schema call, and validate nothing before it.
    schema_call_optional: bool,
    failures_in_a_row: u32,
    next_start: Option<Instant>,
    has_turned_caller_away: bool,
    failures_by_type: FxHashMap<(TypeKind, Name), u32>,
    fatal_requests: FxHashSet<u64>,
}

struct Running {
    connection: Connection,
    last_used: Instant,
    /// Dropping this wakes the thread that waits for the provider to be idle.
    _alive: mpsc::Sender<()>,
}

impl Plugin {
    /// The provider is not started until it is needed.
    pub fn new(program: Program, timeouts: Timeouts) -> Self {
        Self { program: program.into(), timeouts, state: Arc::default() }
    }

    /// Reads the schema from a separate process, because the call doubles a large provider's memory for good.
    pub fn describe(&self, address: Address, version: Option<Version>) -> Result<ProviderDescription, Error> {
        let connection = self.connect()?;
        let protocol = connection.protocol;
        let answer = connection.call(protocol.schema_method(), &[], self.timeouts.schema)?;
        let identities = connection.call(protocol.identities_method(), &[], self.timeouts.schema);
        drop(connection);
        let response: messages::SchemaResponse = messages::decode(answer)?;
        if response.capabilities.as_ref().is_some_and(|capabilities| capabilities.schema_call_optional) {
            self.skip_schema_call();
        }
        let mut description = ProviderDescription::new(address, version);
        describe::fill(&mut description, response, protocol)?;
        // Older providers do not know this call, and the schema serves without its answer.
        if let Ok(answer) = identities {
            describe::add_identities(&mut description, answer)?;
        }
        Ok(description)
    }

    /// Whether `describe` found that validation needs no schema call first.
    pub fn skips_schema_call(&self) -> bool {
        lock(&self.state).schema_call_optional
    }

    /// Records what `skips_schema_call` said of the same binary earlier.
    pub fn skip_schema_call(&self) {
        lock(&self.state).schema_call_optional = true;
    }

    /// Starts this copy of the same binary from now on.
    pub fn relocate(&self, program: Program) {
        *lock(&self.program) = program;
    }

    /// The time until a process may start, if a request has failed for want of one since the last call.
    pub fn take_retry_time(&self) -> Option<Duration> {
        let mut state = lock(&self.state);
        std::mem::take(&mut state.has_turned_caller_away).then(|| state.time_until_start())
    }

    pub fn validate(&self, request: &Request) -> Result<Vec<Complaint>, Error> {
        let (fingerprint, subject) = (request.fingerprint(), (request.kind, request.type_name.clone()));
        let mut state = lock(&self.state);
        if state.fatal_requests.contains(&fingerprint)
            || state.failures_by_type.get(&subject).is_some_and(|&failures| failures >= FAILURES_BEFORE_MUTING)
        {
            return Err(Error::Muted);
        }
        let mut answer = self.call(&mut state, request);
        // A provider that ends without a panic may have been killed, even before the call. A new one shows which.
        if answer == Err(Error::Crashed(None)) {
            answer = self.call(&mut state, request);
        }
        if let Err(error @ (Error::Crashed(_) | Error::Timeout(_))) = &answer {
            tracing::warn!("validating `{}`: {error}", request.type_name);
            // A hang costs the whole deadline, so it counts for more than a crash.
            let weight = if matches!(error, Error::Timeout(_)) { FAILURES_BEFORE_MUTING / 2 } else { 1 };
            *state.failures_by_type.entry(subject).or_default() += weight;
            state.fatal_requests.insert(fingerprint);
            state.back_off(1);
        }
        let response: messages::ValidateResponse = messages::decode(answer?)?;
        Ok(response.diagnostics.into_iter().map(Complaint::from).collect())
    }

    /// Learns what one type's validators allow, in some tens of calls.
    pub fn probe(&self, kind: TypeKind, type_name: &str, schema: &BlockSchema) -> Result<Discoveries, Error> {
        probe::probe(schema, &mut |body| self.validate(&Request::new(kind, type_name, schema, body)))
    }

    /// Starts a process if none runs, and keeps it unless it crashes or hangs.
    fn call(&self, state: &mut State, request: &Request) -> Result<Bytes, Error> {
        let mut running = match state.running.take() {
            Some(running) => running,
            None => self.start(state).inspect_err(|_| state.has_turned_caller_away = true)?,
        };
        let method = running.connection.protocol.validate_method(request.kind);
        let answer = running.connection.call(method, &request.message, self.timeouts.validation);
        if !matches!(answer, Err(Error::Crashed(_) | Error::Timeout(_))) {
            running.last_used = Instant::now();
            state.running = Some(running);
            state.failures_in_a_row = 0;
        }
        answer
    }

    fn connect(&self) -> Result<Connection, Error> {
        let program = lock(&self.program).clone();
        if !(program.is_unchanged)() {
            return Err(Error::Start("its files have changed since they were compared with the lock file".into()));
        }
        Connection::open(&program.path, self.timeouts.start)
    }

    fn start(&self, state: &mut State) -> Result<Running, Error> {
        let wait = state.time_until_start();
        if wait > LONGEST_WAIT {
            return Err(Error::BackingOff);
        }
        thread::sleep(wait);
        let opened = self.connect().and_then(|connection| {
            if !state.schema_call_optional {
                let answer = connection.call(connection.protocol.schema_method(), &[], self.timeouts.schema);
                answer.map_err(|error| Error::Start(error.to_string()))?;
            }
            Ok(connection)
        });
        // Unlike a crash, a failed start does not depend on the request, so the back-off is longer.
        let connection = opened.inspect_err(|_| state.back_off(9))?;

        let (alive, ended) = mpsc::channel();
        let (shared, idle) = (Arc::downgrade(&self.state), self.timeouts.idle);
        thread::spawn(move || stop_when_idle(&shared, idle, &ended));
        Ok(Running { connection, last_used: Instant::now(), _alive: alive })
    }
}

impl State {
    fn time_until_start(&self) -> Duration {
        self.next_start.map_or(Duration::ZERO, |next| next.saturating_duration_since(Instant::now()))
    }

    fn back_off(&mut self, failures: u32) {
        self.failures_in_a_row = self.failures_in_a_row.saturating_add(failures);
        let pause = FIRST_BACK_OFF.saturating_mul(2u32.saturating_pow(self.failures_in_a_row - 1));
        self.next_start = Some(Instant::now() + pause.min(LONGEST_BACK_OFF));
    }
}

fn stop_when_idle(state: &Weak<Mutex<State>>, idle: Duration, ended: &mpsc::Receiver<()>) {
    let mut wait = idle;
    while ended.recv_timeout(wait) == Err(mpsc::RecvTimeoutError::Timeout) {
        let Some(state) = state.upgrade() else { return };
        let mut state = lock(&state);
        wait =
            state.running.as_ref().map_or(Duration::ZERO, |running| idle.saturating_sub(running.last_used.elapsed()));
        if wait.is_zero() {
            state.running = None;
            return;
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
#[cfg(unix)]
mod tests;
