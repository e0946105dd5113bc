//! The `cardwave` binary, run as its users run it.

#[cfg(unix)]
mod ctrl_c;
mod exporting;
mod lab;
mod playing;
mod projects;
mod teamwork;

use std::io::Write;
use std::process::{Command, Stdio};

use tempfile::TempDir;

const STRIKE: &str = "game/cards/strike.ron";

/// A folder with the starter in `game`.
struct Desk(TempDir);

impl Desk {
    fn new() -> Self {
        let desk = Self(tempfile::tempdir().expect("a folder"));
        desk.run("new game", 0);
        desk
    }

    fn write(&self, path: &str, text: &str) {
        std::fs::write(self.0.path().join(path), text).expect("a file");
    }

    /// Standard output and standard error, once the exit status has been checked.
    fn pipe(&self, line: &str, input: &str, status: i32) -> (String, String) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cardwave"));
        command
            .args(line.split(' '))
            .current_dir(&self.0)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut child = command.spawn().expect("the binary");
        child.stdin.take().expect("a pipe").write_all(input.as_bytes()).expect("room in the pipe");
        let output = child.wait_with_output().expect("an exit");
        let [out, errors] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        assert_eq!(output.status.code(), Some(status), "cardwave {line}\n{out}\n{errors}");
        (out, errors)
    }

    fn run(&self, line: &str, status: i32) -> String {
        self.pipe(line, "", status).0
    }

    fn read(&self, path: &str) -> String {
        std::fs::read_to_string(self.0.path().join(path)).expect("a file")
    }

    fn replace(&self, path: &str, old: &str, new: &str) {
        assert!(self.read(path).contains(old), "{path} has no {old}");
        self.write(path, &self.read(path).replacen(old, new, 1));
    }

    /// Whether it succeeded.
    fn git(&self, line: &str) -> bool {
        let identity =
            ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
        Command::new("git")
            .args(identity)
            .args(line.split(' '))
            .current_dir(&self.0)
            .output()
            .expect("git")
            .status
            .success()
    }
}
