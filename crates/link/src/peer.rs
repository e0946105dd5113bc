//! One end of a connection. A thread writes for it, so that sending never waits.

use std::net::{Ipv4Addr, Shutdown, TcpStream};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::LinkError;
use crate::directory::Listing;
use crate::messages::{ToEditor, ToGame};
use crate::wire::{self, Frame, MOST_BYTES, PATIENCE};

const HEARTBEAT: Duration = Duration::from_secs(1);
/// Messages that may wait to be written or read.
const BACKLOG: usize = 1_024;

#[derive(Debug)]
pub struct Peer<T> {
    queue: SyncSender<Frame<T>>,
    stream: TcpStream,
}

impl<T: Serialize + Send + 'static> Peer<T> {
    pub(crate) fn new(stream: &TcpStream) -> Result<Self, LinkError> {
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(PATIENCE))?;
        stream.set_write_timeout(Some(PATIENCE))?;
        let (queue, frames) = mpsc::sync_channel(BACKLOG);
        let written = stream.try_clone()?;
        thread::Builder::new()
            .name("cardwave-link".to_owned())
            .spawn(move || write_all(&written, &frames))?;
        Ok(Self { queue, stream: stream.try_clone()? })
    }

    /// Ends the connection if the other side has fallen too far behind.
    pub fn send(&self, message: T) {
        self.send_frame(Frame::Message(message));
    }

    pub(crate) fn send_frame(&self, frame: Frame<T>) {
        if self.queue.try_send(frame).is_err() {
            _ = self.stream.shutdown(Shutdown::Both);
        }
    }
}

/// Until the peer is dropped or the connection fails.
fn write_all<T: Serialize>(stream: &TcpStream, frames: &Receiver<Frame<T>>) {
    loop {
        let frame = match frames.recv_timeout(HEARTBEAT) {
            Ok(frame) => frame,
            Err(RecvTimeoutError::Timeout) => Frame::Ping,
            Err(RecvTimeoutError::Disconnected) => break,
        };
        if let Err(error) = wire::write(stream, &frame) {
            _ = wire::write::<T>(stream, &Frame::Refused(error.to_string()));
            break;
        }
    }
    _ = stream.shutdown(Shutdown::Both);
}

/// The next message.
pub(crate) fn receive<T: DeserializeOwned>(stream: &TcpStream) -> Result<T, LinkError> {
    loop {
        match wire::read(stream, MOST_BYTES)? {
            Frame::Message(message) => return Ok(message),
            Frame::Refused(reason) => return Err(LinkError::Refused(reason)),
            Frame::Ping | Frame::Token(_) => {}
        }
    }
}

/// The editor's end. Dropping it detaches.
#[derive(Debug)]
pub struct Connection {
    peer: Peer<ToGame>,
    inbox: Receiver<Result<ToEditor, LinkError>>,
}

impl Connection {
    /// `wake` is called from another thread whenever there is something to [receive](Self::receive).
    pub fn open(game: &Listing, wake: impl Fn() + Send + 'static) -> Result<Self, LinkError> {
        let stream = TcpStream::connect_timeout(&(Ipv4Addr::LOCALHOST, game.port).into(), HEARTBEAT)?;
        let peer = Peer::new(&stream)?;
        peer.send_frame(Frame::Token(game.token.clone()));
        let (sender, inbox) = mpsc::sync_channel(BACKLOG);
        thread::Builder::new().name("cardwave-link".to_owned()).spawn(move || {
            loop {
                let received = receive(&stream);
                let is_last = received.is_err();
                let is_unwanted = sender.send(received).is_err();
                wake();
                if is_last || is_unwanted {
                    break;
                }
            }
        })?;
        Ok(Self { peer, inbox })
    }

    pub fn send(&self, message: ToGame) {
        self.peer.send(message);
    }

    /// It does not wait. An error is the last thing that it gives.
    pub fn receive(&self) -> Result<Option<ToEditor>, LinkError> {
        self.inbox.try_recv().ok().transpose()
    }
}
