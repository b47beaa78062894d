//! Runs the `puzzle` binary in a folder of its own, and pins what it says.
//!
//! ```ignore
//! Call::run("input { n: int } print 2 * n").stdin("21").stdout("42\n");
//! Call::new("check a.puzzle").file("a.puzzle", "print x").fails(2, "unknown-name");
//! ```

use std::ffi::{OsStr, OsString};
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

/// What [`Call::run`] names its puzzle.
pub const MAIN: &str = "main.puzzle";

/// A path within the project.
pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Runs a line of `sh` in a folder, with the binary on its path and nothing to read.
#[cfg(all(unix, feature = "jit"))]
pub fn shell(command: &str, folder: &Path) -> std::process::Output {
    let binaries = Path::new(env!("CARGO_BIN_EXE_puzzle")).parent().expect("a folder");
    let path = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap_or_default());
    let mut shell = Command::new("sh");
    shell.args(["-c", command]).current_dir(folder).env("PATH", path).env("NO_COLOR", "1").env_remove("COLUMNS");
    shell.output().expect("the shell starts")
}

#[must_use]
pub struct Call {
    folder: TempDir,
    arguments: Vec<OsString>,
    variables: Vec<(String, String)>,
    /// Without it, standard input is the null device.
    stdin: Option<Vec<u8>>,
}

#[derive(Debug)]
pub struct Output {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
    /// Where it ran. The folder lasts as long as this value.
    pub folder: TempDir,
}

impl Call {
    /// `arguments` are split at white space.
    pub fn new(arguments: &str) -> Self {
        let folder = tempfile::tempdir().expect("a temporary folder");
        Self { folder, arguments: Vec::new(), variables: Vec::new(), stdin: None }.args(arguments)
    }

    /// `puzzle run main.puzzle`, where that file has this text.
    pub fn run(puzzle: impl AsRef<[u8]>) -> Self {
        Self::new("run").arg(MAIN).file(MAIN, puzzle)
    }

    pub fn arg(mut self, argument: impl AsRef<OsStr>) -> Self {
        self.arguments.push(argument.as_ref().to_owned());
        self
    }

    /// `arguments` are split at white space.
    pub fn args(self, arguments: &str) -> Self {
        arguments.split_whitespace().fold(self, Self::arg)
    }

    pub fn file(self, path: &str, contents: impl AsRef<[u8]>) -> Self {
        let path = self.folder.path().join(path);
        fs::create_dir_all(path.parent().expect("a file is in a folder")).expect("a new folder");
        fs::write(path, contents).expect("a new file");
        self
    }

    pub fn stdin(self, bytes: impl AsRef<[u8]>) -> Self {
        Self { stdin: Some(bytes.as_ref().to_vec()), ..self }
    }

    pub fn env(mut self, name: &str, value: &str) -> Self {
        self.variables.push((name.to_owned(), value.to_owned()));
        self
    }

    /// The command with all three streams piped, for a test that talks to it. The call must outlive the process.
    pub fn command(&self) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_puzzle"));
        command.args(&self.arguments).current_dir(&self.folder);
        command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE").envs(self.variables.iter().cloned());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// Runs it to its end, which must not be a panic or a signal.
    #[track_caller]
    pub fn output(self) -> Output {
        let stdin = if self.stdin.is_some() { Stdio::piped() } else { Stdio::null() };
        let mut child = self.command().stdin(stdin).spawn().expect("the binary starts");
        let feed = child.stdin.take().zip(self.stdin);
        let ended = std::thread::scope(|scope| {
            // The run may well end without reading it all.
            scope.spawn(|| feed.map(|(mut pipe, bytes)| pipe.write_all(&bytes)));
            child.wait_with_output().expect("the binary ends")
        });
        let [stdout, stderr] = [ended.stdout, ended.stderr].map(|bytes| String::from_utf8(bytes).expect("UTF-8"));
        let Some(status @ 0..=3) = ended.status.code() else { panic!("{}\n{stderr}", ended.status) };
        Output { status, stdout, stderr, folder: self.folder }
    }

    /// Pins the exit status and both streams.
    #[track_caller]
    pub fn says(self, status: i32, stdout: &str, stderr: &str) -> Output {
        let output = self.output();
        assert!(output.stderr == stderr, "standard error is\n{}\nand not\n{stderr}", output.stderr);
        assert!(output.stdout == stdout, "standard output is\n{}\nand not\n{stdout}", output.stdout);
        assert_eq!(output.status, status);
        output
    }

    /// Pins standard output, for a run that succeeds and has nothing else to say.
    #[track_caller]
    pub fn stdout(self, stdout: &str) -> Output {
        self.says(0, stdout, "")
    }

    /// Requires that each result of a run comes from the Walk or the Native space.
    #[cfg(feature = "jit")]
    #[track_caller]
    pub fn runs_compiled(self) {
        let call = format!("{:?}", self.arguments);
        let results = self.arg("--json").output().json();
        let is_compiled =
            |result: &serde_json::Value| matches!(result["stats"]["space"].as_str(), Some("Walk" | "Native"));
        assert!(!results.is_empty() && results.iter().all(is_compiled), "{call}: {results:?}");
    }

    /// Pins the exit status, and the code of the one error that is reported.
    #[track_caller]
    pub fn fails(self, status: i32, code: &str) -> Output {
        let output = self.output();
        let errors = output.stderr.lines().filter_map(|line| Some(line.strip_prefix("error[")?.split_once(']')?.0));
        assert_eq!((output.status, errors.collect()), (status, vec![code]), "{}", output.stderr);
        output
    }
}

impl Output {
    /// Each line of standard output, as JSON.
    #[track_caller]
    pub fn json(&self) -> Vec<serde_json::Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).expect("a line of JSON")).collect()
    }

    /// Requires these words on standard error.
    #[track_caller]
    pub fn mentions(self, words: &str) -> Self {
        assert!(self.stderr.contains(words), "`{words}` is not in\n{}", self.stderr);
        self
    }
}
