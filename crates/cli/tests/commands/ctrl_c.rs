//! Stopping long work with Ctrl+C.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::Desk;

fn temporary_files(folder: &Path) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(".cardwave-") {
            found.push(entry.path());
        } else if entry.path().is_dir() {
            found.extend(temporary_files(&entry.path()));
        }
    }
    found
}

/// Interrupts a command once it is seen writing. Its exit status is 0 if it was too quick for that.
fn interrupt(desk: &Desk, line: &str) -> Option<i32> {
    let script = std::fs::File::open(desk.0.path().join("saves.scenario")).expect("a script");
    let mut command = Command::new(env!("CARGO_BIN_EXE_cardwave"));
    command.args(line.split(' ')).current_dir(&desk.0).stdin(script).stdout(Stdio::null());
    let mut child = command.spawn().expect("the binary");
    while child.try_wait().expect("a status").is_none() {
        if !temporary_files(desk.0.path()).is_empty() {
            let kill = format!("kill -INT {}", child.id());
            assert!(Command::new("sh").args(["-c", &kill]).status().expect("a shell").success());
            break;
        }
        std::thread::sleep(Duration::from_micros(100));
    }
    child.wait().expect("an exit").code()
}

#[test]
fn a_command_that_is_writing_leaves_no_temporary_file() {
    let skills: Vec<_> = (1..=1_500).map(|id| format!(r#"{{"id": {id}, "name": "Skill {id}"}}"#)).collect();
    for line in [
        "import Skills.json --into game",
        "import Skills.json --into fresh",
        "play game",
        "test game saves.scenario",
    ] {
        // On a busy machine the command can end before the signal comes.
        let was_interrupted = (0..5).any(|_| {
            let desk = Desk::new();
            desk.write("Skills.json", &format!("[{}]", skills.join(",")));
            desk.write("saves.scenario", &format!("stage dummy\n{}", "save battle.save\n".repeat(5_000)));
            let status = interrupt(&desk, line);
            assert!(matches!(status, Some(0 | 130)), "cardwave {line}: {status:?}");
            assert_eq!(temporary_files(desk.0.path()), [] as [PathBuf; 0], "cardwave {line}");
            desk.run("check game", 0);
            status == Some(130)
        });
        assert!(was_interrupted, "cardwave {line}");
    }
}
