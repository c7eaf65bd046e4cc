//! Decides in which order the open folders are checked, and how long a pause in the typing each check waits for.
//!
//! A key cancels the check that is under way. So one that takes longer than the time between two keys would only
//! keep a core busy, and waits for a pause that is long enough for it.

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::rules::Breadth;

/// A check that is quicker than this needs no pause for its own length.
const NEGLIGIBLE: Duration = Duration::from_millis(20);
/// The typed folder's other environments wait at least this long, so that they take no core from the next key.
const SHORTEST_PAUSE: Duration = Duration::from_millis(60);
/// Longer than the usual time between two keys. Other folders, downloads and previews wait at least this long.
pub const WORKING_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(3);
/// With opaque variables, and with their defaults.
const RUNS_WITHOUT_ENVIRONMENT: u32 = 2;

/// How long a folder's last check took.
#[derive(Clone, Copy, Default)]
pub struct Cost {
    of_one_run: Duration,
    environments: u32,
}

impl Cost {
    pub fn measured(elapsed: Duration, breadth: Breadth, environments: usize) -> Self {
        let environments = environments as u32;
        Self { of_one_run: elapsed / runs(breadth, environments), environments }
    }

    fn pause_for(self, breadth: Breadth) -> Duration {
        let expected = self.of_one_run * runs(breadth, self.environments);
        if expected < NEGLIGIBLE { Duration::ZERO } else { (expected * 2).min(LONGEST_PAUSE) }
    }
}

fn runs(breadth: Breadth, environments: u32) -> u32 {
    RUNS_WITHOUT_ENVIRONMENT + if breadth == Breadth::All { environments } else { 0 }
}

/// What a folder has to do with the file that was edited last.
#[derive(Clone, Copy, PartialEq)]
pub enum Involvement {
    /// The file is in the folder, and is configuration.
    Typed,
    /// The folder holds the file too, or the file gives values. Its findings wait for this folder's.
    Awaited,
    Other,
}

#[derive(Debug, PartialEq)]
pub struct PlannedCheck {
    pub directory: PathBuf,
    pub breadth: Breadth,
    /// Since the last key.
    pub pause: Duration,
}

/// Of the checks that wait equally long, those of an earlier folder come first.
pub fn plan<'a>(folders: impl IntoIterator<Item = (&'a Path, Involvement, Cost)>) -> Vec<PlannedCheck> {
    let mut planned = Vec::new();
    for (directory, involvement, cost) in folders {
        let mut add = |breadth, pause| planned.push(PlannedCheck { directory: directory.to_owned(), breadth, pause });
        let for_all = cost.pause_for(Breadth::All);
        match involvement {
            Involvement::Typed => {
                add(Breadth::Chosen, Duration::ZERO);
                add(Breadth::All, for_all.max(SHORTEST_PAUSE));
            }
            Involvement::Other if !for_all.is_zero() => {
                add(Breadth::Chosen, cost.pause_for(Breadth::Chosen).max(WORKING_PAUSE));
                add(Breadth::All, for_all.max(WORKING_PAUSE));
            }
            Involvement::Awaited | Involvement::Other => add(Breadth::All, Duration::ZERO),
        }
    }
    planned.sort_by_key(|check| check.pause);
    planned
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::*;

    #[test]
    fn a_slow_check_waits_for_a_pause_twice_its_length() {
        let cost = |millis, environments| Cost::measured(Duration::from_millis(millis), Breadth::Chosen, environments);
        let folders = [
            (Path::new("typed"), Involvement::Typed, cost(100, 2)),
            (Path::new("slow"), Involvement::Other, cost(150, 40)),
            (Path::new("middling"), Involvement::Other, cost(30, 1)),
            (Path::new("holder"), Involvement::Awaited, cost(500, 0)),
            (Path::new("quick"), Involvement::Other, cost(4, 3)),
            (Path::new("new"), Involvement::Other, Cost::default()),
        ];
        let line = |next: &PlannedCheck| format!("{} {:?} {:?}\n", next.directory.display(), next.breadth, next.pause);
        expect![[r#"
            typed Chosen 0ns
            holder All 0ns
            quick All 0ns
            new All 0ns
            middling Chosen 250ms
            middling All 250ms
            slow Chosen 300ms
            typed All 400ms
            slow All 3s
        "#]]
        .assert_eq(&plan(folders).iter().map(line).collect::<String>());
    }
}
