//! A duel server. Each side sends and gets one JSON object a line, and the duel outlives both them and the server.

mod table;

use std::io::{BufRead, BufReader, Read};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Context, anyhow, bail};
use cardwave_host::Content;

use table::{Table, send};

const USAGE: &str = "usage: cardwave-example-server BUNDLE SETUP_JSON SAVE_FILE PORT FIRST_KEY SECOND_KEY";
const LONGEST_LINE: u64 = 4_096;
/// A player who stops reading holds the duel up for no longer than this.
const PATIENCE: Duration = Duration::from_secs(2);

fn main() -> anyhow::Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [bundle, setup, save, port, first_key, second_key] = &arguments[..] else { bail!(USAGE) };
    let bundle = std::fs::read_to_string(bundle).with_context(|| format!("cannot read {bundle}"))?;
    let keys = [first_key.clone(), second_key.clone()];
    let table = Arc::new(Mutex::new(Table::open(&Content::from_bundle(&bundle)?, setup, save.into(), keys)?));

    // Put it behind something that encrypts before it faces a network.
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port.parse().context("the port is a number")?))?;
    println!("{}", listener.local_addr()?);
    for stream in listener.incoming() {
        let stream = stream?;
        let table = table.clone();
        std::thread::spawn(move || {
            if let Err(error) = serve(&table, &stream) {
                send(&stream, &serde_json::json!({"error": error.to_string()}));
            }
        });
    }
    Ok(())
}

/// The first line is a seat's key, and each later one is a request.
fn serve(table: &Mutex<Table>, stream: &TcpStream) -> anyhow::Result<()> {
    stream.set_write_timeout(Some(PATIENCE))?;
    let table = || table.lock().map_err(|_| anyhow!("the server has failed"));
    let mut reader = BufReader::new(stream);
    let key = read_line(&mut reader)?;
    let seat = table()?.sit(key.trim(), stream.try_clone()?)?;
    loop {
        let request = serde_json::from_str(&read_line(&mut reader)?)?;
        table()?.take(seat, request)?;
    }
}

fn read_line(reader: &mut impl BufRead) -> anyhow::Result<String> {
    let mut line = String::new();
    reader.take(LONGEST_LINE).read_line(&mut line)?;
    if !line.ends_with('\n') {
        bail!("a line is unfinished, or longer than {LONGEST_LINE} bytes");
    }
    Ok(line)
}
