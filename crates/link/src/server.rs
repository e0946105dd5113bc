//! The game's end, which takes one editor at a time.

use std::io::{self, Read};
use std::net::{Ipv4Addr, Shutdown, SocketAddr, TcpListener, TcpStream};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use crate::LinkError;
use crate::directory::{Listed, Listing};
use crate::messages::{ToEditor, ToGame};
use crate::peer::{Peer, receive};
use crate::wire::{self, Frame, PATIENCE};

/// How long a halted wave rests in each call, so that a game which calls again at once does not spin.
pub const HALT_PAUSE: Duration = Duration::from_millis(1);

/// What a stranger can make the game read.
const MOST_TOKEN_BYTES: usize = 256;
const LINGER: Duration = Duration::from_millis(200);

/// What a game does about its editor. It is called from the link's threads.
pub trait Served: Send + Sync + 'static {
    fn attach(&self, editor: Arc<Peer<ToEditor>>);
    fn receive(&self, message: ToGame);
    fn detach(&self);
}

/// Dropping it takes the game off the list.
#[derive(Debug)]
pub struct Server {
    address: SocketAddr,
    is_closed: Arc<AtomicBool>,
    _listed: Listed,
}

struct Door {
    token: String,
    is_taken: AtomicBool,
    served: Arc<dyn Served>,
}

impl Server {
    pub fn open(folder: &Path, name: &str, served: Arc<dyn Served>) -> Result<Self, LinkError> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        let address = listener.local_addr()?;
        let token = new_token()?;
        let listing =
            Listing { name: name.to_owned(), process: std::process::id(), port: address.port(), token };
        let listed = Listed::new(folder, &listing)?;
        let door = Arc::new(Door { token: listing.token, is_taken: false.into(), served });
        let is_closed = Arc::<AtomicBool>::default();
        let flag = is_closed.clone();
        thread::Builder::new().name("cardwave-link".to_owned()).spawn(move || {
            for stream in listener.incoming().take_while(|_| !flag.load(Ordering::SeqCst)).flatten() {
                if let Err(error) = door.admit(&stream) {
                    turn_away(&stream, &error);
                }
            }
        })?;
        Ok(Self { address, is_closed, _listed: listed })
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.is_closed.store(true, Ordering::SeqCst);
        // This wakes the thread that listens.
        _ = TcpStream::connect_timeout(&self.address, LINGER);
    }
}

impl Door {
    fn admit(self: &Arc<Self>, stream: &TcpStream) -> Result<(), LinkError> {
        stream.set_read_timeout(Some(PATIENCE))?;
        let Frame::<ToGame>::Token(token) = wire::read(stream, MOST_TOKEN_BYTES)? else {
            return Err(LinkError::WrongToken);
        };
        if !constant_time_eq::constant_time_eq(token.as_bytes(), self.token.as_bytes()) {
            return Err(LinkError::WrongToken);
        }
        let stream = stream.try_clone()?;
        if self.is_taken.swap(true, Ordering::SeqCst) {
            return Err(LinkError::Taken);
        }
        let door = self.clone();
        let serving = thread::Builder::new().name("cardwave-link".to_owned()).spawn(move || {
            // The editor learns of a failure here when its connection closes.
            _ = door.serve(&stream);
            door.is_taken.store(false, Ordering::SeqCst);
        });
        serving.inspect_err(|_| self.is_taken.store(false, Ordering::SeqCst))?;
        Ok(())
    }

    fn serve(&self, stream: &TcpStream) -> Result<(), LinkError> {
        let editor = Arc::new(Peer::new(stream)?);
        self.served.attach(editor.clone());
        let error = loop {
            match receive(stream) {
                Ok(message) => self.served.receive(message),
                Err(error) => break error,
            }
        };
        self.served.detach();
        editor.send_frame(Frame::Refused(error.to_string()));
        Ok(())
    }
}

fn turn_away(stream: &TcpStream, error: &LinkError) {
    _ = wire::write::<ToEditor>(stream, &Frame::Refused(error.to_string()));
    // Closing with bytes unread would reset the connection, and the reason might be lost.
    _ = stream.shutdown(Shutdown::Write);
    _ = stream.set_read_timeout(Some(LINGER));
    _ = io::copy(&mut stream.take(MOST_TOKEN_BYTES as u64), &mut io::sink());
}

#[cfg(not(target_family = "wasm"))]
fn new_token() -> io::Result<String> {
    let mut secret = [0; 16];
    getrandom::fill(&mut secret).map_err(|error| io::Error::other(error.to_string()))?;
    Ok(format!("{:032x}", u128::from_le_bytes(secret)))
}

#[cfg(target_family = "wasm")]
fn new_token() -> io::Result<String> {
    Err(io::ErrorKind::Unsupported.into())
}
