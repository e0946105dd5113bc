//! A frame is a version of 2 bytes and a length of 4, both little-endian, and then so many bytes of JSON.

use std::io::{self, ErrorKind, Read, Write};
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub const VERSION: u16 = 1;
pub const MOST_BYTES: usize = 32 << 20;
/// Either side gives the other up after this long with no frame.
pub(crate) const PATIENCE: Duration = Duration::from_secs(5);

/// Why a link could not be made, or has ended.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LinkError {
    #[error(
        "the link's versions differ: {0} came where {VERSION} is spoken; use one release of Cardwave on both sides"
    )]
    Version(u16),
    #[error("a message of {bytes} bytes is over the limit of {most}")]
    TooLarge { bytes: usize, most: usize },
    #[error("a message was cut off")]
    CutOff,
    #[error("a message cannot be read: {0}")]
    Malformed(#[from] serde_json::Error),
    #[error("the token is wrong")]
    WrongToken,
    #[error("another editor is attached")]
    Taken,
    #[error("the other side refused: {0}")]
    Refused(String),
    #[error("the other side has closed")]
    Closed,
    #[error("the other side has said nothing for {} seconds", PATIENCE.as_secs())]
    Silent,
    #[error("this user has no folder of their own for the link's token; set CARDWAVE_LINK_DIR")]
    NoFolder,
    #[error(transparent)]
    Io(io::Error),
}

impl From<io::Error> for LinkError {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            ErrorKind::UnexpectedEof => Self::CutOff,
            ErrorKind::WouldBlock | ErrorKind::TimedOut => Self::Silent,
            ErrorKind::ConnectionReset | ErrorKind::ConnectionAborted | ErrorKind::BrokenPipe => Self::Closed,
            _ => Self::Io(error),
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Frame<T> {
    /// The first frame from an editor.
    Token(String),
    /// Says only that its sender lives.
    Ping,
    /// The last frame, with the reason.
    Refused(String),
    Message(T),
}

pub(crate) fn write<T: Serialize>(mut stream: impl Write, frame: &Frame<T>) -> Result<(), LinkError> {
    let body = serde_json::to_vec(frame)?;
    if body.len() > MOST_BYTES {
        return Err(LinkError::TooLarge { bytes: body.len(), most: MOST_BYTES });
    }
    let length = body.len() as u32;
    Ok(stream.write_all(&[&VERSION.to_le_bytes()[..], &length.to_le_bytes(), &body].concat())?)
}

pub(crate) fn read<T: DeserializeOwned>(mut stream: impl Read, most: usize) -> Result<Frame<T>, LinkError> {
    let mut version = [0; 2];
    if stream.read(&mut version[..1])? == 0 {
        return Err(LinkError::Closed);
    }
    stream.read_exact(&mut version[1..])?;
    let mut length = [0; 4];
    stream.read_exact(&mut length)?;
    let version = u16::from_le_bytes(version);
    let bytes = u32::from_le_bytes(length) as usize;
    if version != VERSION {
        return Err(LinkError::Version(version));
    }
    if bytes > most {
        return Err(LinkError::TooLarge { bytes, most });
    }
    let mut body = vec![0; bytes];
    stream.read_exact(&mut body)?;
    Ok(serde_json::from_slice(&body)?)
}
