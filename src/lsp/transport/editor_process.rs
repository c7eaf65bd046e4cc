//! Notices that the editor has ended. Its end of the input may outlive it, in a process that it has started.

use std::time::Duration;

use tokio::time::{Interval, MissedTickBehavior, interval};
use tower_lsp::jsonrpc::Request;

const PAUSE: Duration = Duration::from_secs(2);

/// The process that `initialize` has named, if any.
#[derive(Default)]
pub struct EditorProcess(Option<(i32, Interval)>);

impl EditorProcess {
    /// A process that does not exist at the start is on another machine or outside our container, and is not watched.
    pub fn learn_from(&mut self, request: &Request) {
        if request.method() != "initialize" || self.0.is_some() {
            return;
        }
        let id = request.params().and_then(|params| i32::try_from(params.get("processId")?.as_i64()?).ok());
        self.0 = id.filter(|&id| id > 0 && exists(id)).map(|id| {
            let mut looks = interval(PAUSE);
            looks.set_missed_tick_behavior(MissedTickBehavior::Delay);
            (id, looks)
        });
    }

    pub async fn until_ended(&mut self) {
        let Some((id, looks)) = &mut self.0 else { return std::future::pending().await };
        loop {
            looks.tick().await;
            if !exists(*id) {
                return;
            }
        }
    }
}

#[cfg(unix)]
fn exists(id: i32) -> bool {
    #[expect(unsafe_code, reason = "the standard library knows only its own children")]
    // SAFETY: no memory is involved, and the signal 0 is never delivered.
    let is_ours = unsafe { libc::kill(id, 0) } == 0;
    is_ours || std::io::Error::last_os_error().raw_os_error() == Some(libc::EPERM)
}

/// Elsewhere the server ends only with its input.
#[cfg(not(unix))]
fn exists(_: i32) -> bool {
    false
}
