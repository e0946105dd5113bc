use std::io;

/// Text in UTF-8, or in UTF-16 if a byte order mark says so. Its lines come back ending in LF.
pub fn decode(bytes: &[u8]) -> io::Result<String> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    if let Some(fault) = text.find(|it| it == '\0' || (is_malformed && it == char::REPLACEMENT_CHARACTER)) {
        let line = 1 + text[..fault].matches('\n').count();
        return Err(io::Error::other(format!(
            "line {line} is in an encoding other than UTF-8; save the file as UTF-8"
        )));
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_common_way_of_saving_reads_alike() {
        let wide = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
        let files: [Vec<u8>; 4] = [
            "\u{feff}a é\r\n剣\r\n".into(),
            "a é\r剣\r".into(),
            wide("\u{feff}a é\r\n剣\r\n", u16::to_le_bytes),
            wide("\u{feff}a é\n剣\n", u16::to_be_bytes),
        ];
        for file in files {
            assert_eq!(decode(&file).unwrap(), "a é\n剣\n");
        }
    }

    #[test]
    fn another_encoding_is_named_with_its_line() {
        assert!(decode(b"one\ncaf\xe9").unwrap_err().to_string().starts_with("line 2 is in an encoding"));
        assert!(decode(b"U\0T\0F\0").unwrap_err().to_string().ends_with("save the file as UTF-8"));
    }
}
