//! The duel, and who is sitting at it.

use std::io::Write;
use std::net::{Shutdown, TcpStream};
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow};
use cardwave_host::shapes::{Action, Awaiting, EntityId, Event, Side};
use cardwave_host::{Content, Game};
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Request {
    Act(Action),
    Choose(Vec<usize>),
    Concede,
}

/// A place among the duel's leaders.
#[derive(Clone, Copy)]
pub struct Seat(usize);

pub struct Table {
    game: Game,
    save: PathBuf,
    keys: [String; 2],
    streams: [Option<TcpStream>; 2],
}

impl Table {
    /// Goes on from the save, if there is one.
    pub fn open(content: &Content, setup: &str, save: PathBuf, keys: [String; 2]) -> anyhow::Result<Self> {
        let game = if save.exists() {
            Game::load(content, &std::fs::read_to_string(&save)?)?
        } else {
            // A player who knew the seed could work out both decks.
            Game::start(content, setup, getrandom::u64().map_err(|error| anyhow!("{error}"))?)?
        };
        let mut table = Self { game, save, keys, streams: [None, None] };
        table.play_on()?;
        Ok(table)
    }

    /// It takes the place of any earlier connection to that seat.
    pub fn sit(&mut self, key: &str, stream: TcpStream) -> anyhow::Result<Seat> {
        let seat = Seat(self.keys.iter().position(|own| own == key).context("that is no seat's key")?);
        if let Some(earlier) = self.streams[seat.0].replace(stream) {
            _ = earlier.shutdown(Shutdown::Both);
        }
        self.tell(seat, &[]);
        Ok(seat)
    }

    pub fn take(&mut self, seat: Seat, request: Request) -> anyhow::Result<()> {
        let player = self.player(seat);
        let outcome = match request {
            Request::Act(action) => self.game.act_as(player, action),
            Request::Choose(picks) => self.game.choose_as(player, &picks),
            Request::Concede => self.game.concede(player),
        };
        match (outcome, &self.streams[seat.0]) {
            (Ok(()), _) => self.play_on()?,
            (Err(refusal), Some(stream)) => {
                send(stream, &json!({"refused": refusal.to_string(), "code": refusal.code()}))
            }
            (Err(_), None) => {}
        }
        Ok(())
    }

    fn player(&self, seat: Seat) -> EntityId {
        // Not its place in `leaders`, which is empty once it has died.
        let side = [Side::Player, Side::Enemy][seat.0];
        self.game
            .state(None)
            .units
            .iter()
            .find(|unit| unit.side == side)
            .map_or(EntityId::NONE, |unit| unit.entity)
    }

    /// Finishes the wave, saves, and only then tells the players.
    fn play_on(&mut self) -> anyhow::Result<()> {
        while !matches!(self.game.run(u64::MAX), Awaiting::Input | Awaiting::Choice) {
            self.game.tick(self.game.battle().time_left().unwrap_or_default());
        }
        let mut file = tempfile::NamedTempFile::new_in(self.save.parent().unwrap_or(Path::new(".")))?;
        file.write_all(self.game.save().as_bytes())?;
        file.persist(&self.save)?;
        for seat in [Seat(0), Seat(1)] {
            let events = self.game.events(Some(self.player(seat)));
            self.tell(seat, &events);
        }
        self.game.clear_events();
        Ok(())
    }

    fn tell(&self, seat: Seat, events: &[Event]) {
        let Some(stream) = &self.streams[seat.0] else { return };
        let player = self.player(seat);
        let state = self.game.state(Some(player));
        // The other side's actions would give its hand away.
        let actions = if state.active == player { self.game.actions() } else { Vec::new() };
        send(stream, &json!({"you": player, "state": state, "events": events, "actions": actions}));
    }
}

/// A player who misses a message gets the whole state on coming back.
pub fn send(mut stream: &TcpStream, message: &Value) {
    if stream.write_all(format!("{message}\n").as_bytes()).is_err() {
        _ = stream.shutdown(Shutdown::Both);
    }
}
