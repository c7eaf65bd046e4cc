//! A temporary folder of files, with user folders of its own.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;
use tower_lsp::lsp_types::Url;

pub struct Project {
    pub root: PathBuf,
    /// Stands for the user's home, configuration and cache folders.
    pub home: PathBuf,
    _temporary: TempDir,
}

pub struct Output {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Project {
    /// A line `#- path` starts a file; text before any such line is `main.tf`. `#- path -> target` is a link.
    pub fn new(files: &str) -> Self {
        let temporary = TempDir::new().unwrap();
        let base = temporary.path().canonicalize().unwrap();
        let project = Self { root: base.join("project"), home: base.join("home"), _temporary: temporary };
        [&project.root, &project.home].into_iter().for_each(|folder| fs::create_dir(folder).unwrap());
        let mut texts: Vec<(&str, String)> = Vec::new();
        for line in files.strip_prefix('\n').unwrap_or(files).split_inclusive('\n') {
            match (line.strip_prefix("#- "), texts.last_mut()) {
                (Some(name), _) => texts.push((name.trim(), String::new())),
                (None, Some((_, text))) => text.push_str(line),
                (None, None) => texts.push(("main.tf", line.to_owned())),
            }
        }
        for (name, text) in texts {
            match name.split_once(" -> ") {
                #[cfg(unix)]
                Some((link, target)) => {
                    fs::create_dir_all(project.path(link).parent().unwrap()).unwrap();
                    std::os::unix::fs::symlink(target, project.path(link)).unwrap();
                }
                _ => project.write(name, text),
            }
        }
        project
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.join(name)
    }

    pub fn uri(&self, name: &str) -> String {
        Url::from_file_path(self.path(name)).unwrap().into()
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The binary, in the project's folder, with all three streams piped.
    pub fn command(&self, arguments: &[&str]) -> Command {
        self.prepare(Command::new(env!("CARGO_BIN_EXE_tf-analyzer")), arguments)
    }

    /// As [`Self::command`], but `script` starts the binary with `"$@"`. `shell` is `sh`, or a command that ends in it.
    pub fn command_in_script(&self, shell: &[&str], script: &str, arguments: &[&str]) -> Command {
        let mut command = Command::new(shell[0]);
        command.args(&shell[1..]).args(["-c", script, "sh", env!("CARGO_BIN_EXE_tf-analyzer")]);
        self.prepare(command, arguments)
    }

    fn prepare(&self, mut command: Command, arguments: &[&str]) -> Command {
        command.args(arguments).current_dir(&self.root).env_remove("TF_DATA_DIR").env("NO_COLOR", "1");
        for variable in ["HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "APPDATA", "LOCALAPPDATA"] {
            command.env(variable, &self.home);
        }
        for variable in ["ALL_PROXY", "HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY"] {
            command.env_remove(variable).env_remove(variable.to_lowercase());
        }
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// Runs Git in a folder, with none of the user's settings. The arguments are split at spaces.
    pub fn git(&self, folder: &str, arguments: &str) {
        let mut git = self.prepare(Command::new("git"), &["-c", "user.name=Test", "-c", "user.email=test@example.com"]);
        let output = Output::from(git.args(arguments.split(' ')).current_dir(self.path(folder)).output().unwrap());
        assert_eq!(output.code, 0, "git {arguments}: {}", output.stderr);
    }

    pub fn commit(&self, folder: &str) {
        self.git(folder, "add --all");
        self.git(folder, "commit --quiet --allow-empty --message edit");
    }

    pub fn run(&self, arguments: &[&str]) -> Output {
        self.run_with_input(arguments, "")
    }

    pub fn run_with_input(&self, arguments: &[&str], input: &str) -> Output {
        let mut child = self.command(arguments).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        child.wait_with_output().unwrap().into()
    }

    /// Runs `check` with these further arguments, and returns [`Output::findings`].
    pub fn findings(&self, arguments: &[&str]) -> Vec<String> {
        self.run(&[&["check", "--format", "json"], arguments].concat()).findings()
    }
}

impl From<std::process::Output> for Output {
    fn from(output: std::process::Output) -> Self {
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { code: output.status.code().unwrap_or_else(|| panic!("killed by a signal: {stderr}")), stdout, stderr }
    }
}

impl Output {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {}{}", self.stdout, self.stderr))
    }

    /// The errors and warnings in the json format, each as `path:line severity code`.
    pub fn findings(&self) -> Vec<String> {
        let describe = |diagnostic: &Value| {
            let severity =
                diagnostic["severity"].as_str().filter(|severity| ["error", "warning"].contains(severity))?;
            let (range, code) = (&diagnostic["range"], diagnostic["code"].as_str()?);
            Some(format!("{}:{} {severity} {code}", range["filename"].as_str()?, range["start"]["line"]))
        };
        self.json()["diagnostics"].as_array().unwrap().iter().filter_map(describe).collect()
    }
}
