//! Time, CPU and memory, as seen from outside the server.

use std::time::{Duration, Instant};

use crate::support::Client;

pub fn median(samples: usize, mut action: impl FnMut()) -> Duration {
    let sample = |_| {
        let start = Instant::now();
        action();
        start.elapsed()
    };
    middle((0..samples).map(sample).collect())
}

pub fn middle(mut times: Vec<Duration>) -> Duration {
    times.sort();
    times[times.len() / 2]
}

/// Only Linux tells.
pub fn resident(client: &Client) -> Option<String> {
    let status = std::fs::read_to_string(format!("/proc/{}/status", client.process.id())).ok()?;
    let kibibytes: u64 =
        status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?.split_whitespace().next()?.parse().ok()?;
    Some(format!("{} MiB", kibibytes / 1024))
}

/// The CPU time that the server has used so far. Only Linux tells, in hundredths of a second.
pub fn cpu_time(client: &Client) -> Option<Duration> {
    let status = std::fs::read_to_string(format!("/proc/{}/stat", client.process.id())).ok()?;
    let in_user_and_kernel = status.rsplit_once(')')?.1.split_whitespace().skip(11).take(2);
    let ticks: Option<u64> = in_user_and_kernel.map(|ticks| ticks.parse::<u64>().ok()).sum();
    Some(Duration::from_millis(ticks? * 10))
}

/// Returns once the server has been idle for longer than any of its work waits.
pub fn rest(client: &Client) {
    loop {
        let before = cpu_time(client);
        std::thread::sleep(Duration::from_millis(3_200));
        if cpu_time(client) == before {
            return;
        }
    }
}
