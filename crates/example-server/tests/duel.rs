use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use cardwave_workbench::platform::native;
use cardwave_workbench::project::{ProjectFiles, bundle_text};
use serde_json::{Value, json};

struct Server {
    process: Child,
    address: String,
}

impl Server {
    fn start(folder: &Path) -> Self {
        let mut process = Command::new(env!("CARGO_BIN_EXE_cardwave-example-server"))
            .args(["cards.ron", r#"{"encounter": "duel"}"#, "duel.save", "0", "north", "south"])
            .current_dir(folder)
            .stdout(Stdio::piped())
            .spawn()
            .expect("a server");
        let mut address = String::new();
        BufReader::new(process.stdout.take().expect("a pipe")).read_line(&mut address).expect("an address");
        Self { process, address: address.trim().to_owned() }
    }

    fn sit(&self, key: &str) -> Player {
        let mut stream = TcpStream::connect(&self.address).expect("a connection");
        writeln!(stream, "{key}").expect("a connection");
        let mut player = Player { reader: BufReader::new(stream), last: Value::Null };
        player.listen();
        player
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

struct Player {
    reader: BufReader<TcpStream>,
    last: Value,
}

impl Player {
    fn listen(&mut self) {
        let mut line = String::new();
        self.reader.read_line(&mut line).expect("a line");
        self.last = serde_json::from_str(&line).expect("JSON");
    }

    fn ask(&mut self, request: &Value) {
        writeln!(self.reader.get_ref(), "{request}").expect("a connection");
    }

    fn decision(&self) -> Option<Value> {
        let answer = |fewest| json!({"choose": Vec::from_iter(0..fewest)});
        let action = self.last["actions"].get(0).map(|action| json!({"act": action}));
        self.last["state"]["choice"]["fewest"].as_u64().map(answer).or(action)
    }

    fn hand_of(&self, unit: usize) -> &[Value] {
        self.last["state"]["units"][unit]["zones"]["hand"].as_array().expect("a hand")
    }
}

#[test]
fn each_seat_sees_and_decides_only_its_own_and_the_duel_outlives_the_server() {
    let folder = tempfile::tempdir().unwrap();
    let files =
        ProjectFiles::open(native(), &Path::new(env!("CARGO_MANIFEST_DIR")).join("../../graphs/duel"))
            .unwrap();
    let bundle = bundle_text(files.settings.read.as_ref().unwrap(), &files.readable());
    std::fs::write(folder.path().join("cards.ron"), bundle).unwrap();
    let server = Server::start(folder.path());
    assert_eq!(server.sit("east").last, json!({"error": "that is no seat's key"}));

    let mut players = ["north", "south"].map(|key| server.sit(key));
    for (seat, player) in players.iter().enumerate() {
        assert!(player.hand_of(seat).iter().all(Value::is_object));
        assert!(player.hand_of(1 - seat).iter().all(Value::is_null) && !player.hand_of(1 - seat).is_empty());
    }
    for _ in 0..12 {
        let (seat, decision) = (0..2).find_map(|seat| Some((seat, players[seat].decision()?))).unwrap();
        players[1 - seat].ask(&decision);
        players[1 - seat].listen();
        assert_eq!(players[1 - seat].last["code"], "not_yours");
        players[seat].ask(&decision);
        players.iter_mut().for_each(Player::listen);
    }

    drop(server);
    let server = Server::start(folder.path());
    let mut returned = server.sit("south");
    assert_eq!(returned.last["state"], players[1].last["state"]);
    returned.ask(&json!("concede"));
    returned.listen();
    assert_eq!(returned.last["state"]["winner"], "player");
}
