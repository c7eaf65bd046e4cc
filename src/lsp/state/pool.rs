//! The threads that work off the message loop.
//!
//! Tokio's idle threads take turns, so each job would start with cold caches, which adds a tenth to a key's delay.
//! One thread therefore takes every job that finds it free.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use tokio::runtime::{Builder, Runtime};
use tokio::sync::Semaphore;
use tokio::task::JoinHandle;
use tower_lsp::jsonrpc::Result;

use crate::lsp::errors::internal_error;
use crate::workspace::STACK_BYTES;

/// Only its one blocking thread is used. Nothing drives it, so a job must not spawn a task.
static FIRST_THREAD: LazyLock<std::io::Result<Runtime>> =
    LazyLock::new(|| Builder::new_current_thread().max_blocking_threads(1).thread_stack_size(STACK_BYTES).build());
static FIRST_THREAD_IS_FREE: Semaphore = Semaphore::const_new(1);

struct CancelOnDrop(Arc<AtomicBool>);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

/// The flag that `work` gets is set when nobody waits for the result any more.
pub async fn on_pool<T: Send + 'static>(work: impl FnOnce(&AtomicBool) -> T + Send + 'static) -> Result<T> {
    let guard = CancelOnDrop(Arc::default());
    let cancelled = guard.0.clone();
    let result = start(move || (!cancelled.load(Ordering::Relaxed)).then(|| work(&cancelled)));
    result.await.ok().flatten().ok_or_else(internal_error)
}

fn start<T: Send + 'static>(job: impl FnOnce() -> T + Send + 'static) -> JoinHandle<T> {
    match (&*FIRST_THREAD, FIRST_THREAD_IS_FREE.try_acquire()) {
        (Ok(first_thread), Ok(turn)) => first_thread.spawn_blocking(move || {
            let _turn = turn;
            job()
        }),
        _ => tokio::task::spawn_blocking(job),
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use super::*;

    #[tokio::test]
    async fn work_learns_that_nobody_waits_for_it() {
        let (started, has_started) = tokio::sync::oneshot::channel();
        let ((resume, resumed), (report, reported)) = (mpsc::channel(), mpsc::channel());
        let work = on_pool(move |cancelled| {
            let before = cancelled.load(Ordering::Relaxed);
            started.send(()).unwrap();
            resumed.recv().unwrap();
            report.send((before, cancelled.load(Ordering::Relaxed))).unwrap();
        });
        tokio::select! {
            _ = work => panic!("the work ended before it was resumed"),
            _ = has_started => {}
        }
        resume.send(()).unwrap();
        assert_eq!(reported.recv().unwrap(), (false, true));
    }

    #[tokio::test]
    async fn a_job_does_not_wait_for_one_that_is_under_way() {
        let (resume, resumed) = mpsc::channel();
        let waiting = on_pool(move |_| resumed.recv().unwrap());
        let resuming = on_pool(move |_| resume.send("resumed").unwrap());
        assert_eq!(tokio::join!(waiting, resuming), (Ok("resumed"), Ok(())));
    }
}
