use std::io::{self, Read};
use std::path::Path;

use cardwave_runtime::limits::FILE_BYTES;

use super::FileError;

/// Reads a text file in UTF-8 or UTF-16, with or without a BOM. Its lines come back ending in LF.
pub fn read_text(path: &Path) -> Result<String, FileError> {
    let read = || {
        let file = std::fs::File::open(path)?;
        let mut bytes = Vec::new();
        let most = FILE_BYTES as u64;
        if file.metadata()?.len() > most || file.take(most + 1).read_to_end(&mut bytes)? > FILE_BYTES {
            return Err(io::Error::other(format!("it is larger than {} MB", FILE_BYTES >> 20)));
        }
        decode(&bytes)
    };
    read().map_err(|cause| FileError::Read { path: path.to_owned(), cause })
}

pub fn decode(bytes: &[u8]) -> io::Result<String> {
    let text = match bytes {
        [0xff, 0xfe, ..] | [1..=255, 0, ..] => wide(bytes, u16::from_le_bytes)?,
        [0xfe, 0xff, ..] | [0, 1..=255, ..] => wide(bytes, u16::from_be_bytes)?,
        _ => String::from_utf8(bytes.to_vec()).map_err(|error| {
            let line = 1 + bytes[..error.utf8_error().valid_up_to()].iter().filter(|&&b| b == b'\n').count();
            io::Error::other(format!(
                "line {line} is in an encoding other than UTF-8; save the file as UTF-8"
            ))
        })?,
    };
    let text = text.trim_start_matches('\u{feff}');
    Ok(if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.to_owned() })
}

fn wide(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> io::Result<String> {
    let (pairs, odd) = bytes.as_chunks::<2>();
    let text = char::decode_utf16(pairs.iter().map(|&pair| unit(pair))).collect::<Result<String, _>>();
    let damaged = || io::Error::other("it is damaged UTF-16, or not text; save the file as UTF-8");
    text.ok().filter(|_| odd.is_empty()).ok_or_else(damaged)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_common_way_of_saving_reads_alike() {
        let wide = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
        let files: [Vec<u8>; 5] = [
            "\u{feff}a é\r\n剣\r\n".into(),
            "a é\r剣\r".into(),
            wide("\u{feff}a é\r\n剣\r\n", u16::to_le_bytes),
            wide("\u{feff}a é\n剣\n", u16::to_be_bytes),
            wide("a é\n剣\n", u16::to_le_bytes),
        ];
        for file in files {
            assert_eq!(decode(&file).unwrap(), "a é\n剣\n");
        }
    }

    #[test]
    fn another_encoding_is_named_with_its_line() {
        assert!(decode(b"one\ncaf\xe9").unwrap_err().to_string().starts_with("line 2 is in an encoding"));
    }
}
