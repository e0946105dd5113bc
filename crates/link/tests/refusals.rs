//! What a game says to an editor that it will not serve. Each test opens a game of its own.

use std::io::{Read, Write};
use std::net::{Ipv4Addr, Shutdown, TcpStream};

use cardwave_link::Probe;
use cardwave_link::tooling::{Listing, MOST_BYTES, VERSION, running_games};
use serde_json::{Value, json};

struct Game {
    folder: tempfile::TempDir,
    listing: Listing,
    probe: Probe,
}

fn frame(version: u16, length: usize, body: &str) -> Vec<u8> {
    [&version.to_le_bytes()[..], &(length as u32).to_le_bytes(), body.as_bytes()].concat()
}

fn whole(body: &Value) -> Vec<u8> {
    frame(VERSION, body.to_string().len(), &body.to_string())
}

fn next_frame(mut stream: &TcpStream) -> Value {
    let mut header = [0; 6];
    stream.read_exact(&mut header).expect("a header");
    let mut body = vec![0; u32::from_le_bytes(header[2..].try_into().expect("a length")) as usize];
    stream.read_exact(&mut body).expect("a body");
    serde_json::from_slice(&body).expect("JSON")
}

impl Game {
    fn open() -> Self {
        let folder = tempfile::tempdir().expect("a folder");
        let probe = Probe::open_in(folder.path(), "Test").expect("a link");
        Self { listing: running_games(folder.path()).remove(0), folder, probe }
    }

    fn sent(&self, bytes: &[u8]) -> TcpStream {
        let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, self.listing.port)).expect("a connection");
        stream.write_all(bytes).expect("room");
        stream
    }

    fn token(&self) -> Vec<u8> {
        whole(&json!({"token": self.listing.token}))
    }

    fn refusal_of(&self, bytes: &[u8]) -> String {
        let stream = self.sent(bytes);
        stream.shutdown(Shutdown::Write).expect("a connection");
        let refusal =
            std::iter::repeat_with(|| next_frame(&stream)).find_map(|frame| frame.get("refused").cloned());
        refusal.unwrap_or_default().to_string()
    }
}

#[test]
fn a_wrong_token_or_none_is_refused() {
    let game = Game::open();
    assert!(game.refusal_of(&whole(&json!({"token": "0"}))).contains("the token is wrong"));
    assert!(game.refusal_of(&whole(&json!({"message": {"gate": true}}))).contains("the token is wrong"));
}

#[test]
fn a_bad_frame_is_refused_before_the_token_and_after_it() {
    let cases = [
        (frame(VERSION + 1, 0, ""), "versions differ"),
        (frame(VERSION, MOST_BYTES + 1, ""), "over the limit"),
        (frame(VERSION, 20, "{"), "cut off"),
        (vec![1, 0, 9], "cut off"),
        (frame(VERSION, 3, "[1]"), "cannot be read"),
    ];
    for (bytes, words) in cases {
        let game = Game::open();
        assert!(game.refusal_of(&bytes).contains(words), "{words}");
        assert!(game.refusal_of(&[game.token(), bytes].concat()).contains(words), "{words}, once attached");
    }
}

#[test]
fn a_second_editor_is_refused_and_a_silent_one_is_dropped() {
    let game = Game::open();
    let first = game.sent(&game.token());
    assert_eq!(next_frame(&first), json!({"message": {"steps": []}}));
    assert!(game.refusal_of(&game.token()).contains("another editor is attached"));
    let last = std::iter::repeat_with(|| next_frame(&first)).find(|frame| frame != "ping");
    assert!(last.unwrap_or_default().to_string().contains("has said nothing"));
}

#[test]
fn a_game_is_listed_while_it_runs_and_only_to_its_user() {
    let Game { folder, probe, .. } = Game::open();
    #[cfg(unix)]
    {
        let mut files = std::fs::read_dir(folder.path()).unwrap().map(|entry| entry.unwrap().path());
        let listing = files.find(|path| path.extension().is_some_and(|it| it == "cardwave-game")).unwrap();
        assert_eq!(std::os::unix::fs::MetadataExt::mode(&listing.metadata().unwrap()) & 0o077, 0);
    }
    drop(probe);
    assert_eq!(running_games(folder.path()), []);
}
