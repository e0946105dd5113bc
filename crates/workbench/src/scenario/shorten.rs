//! Keeps a message readable when it quotes a log or a pile, which can have any length.

/// Characters that are quoted of one text.
const MOST: usize = 400;
/// Of those, the ones before the place of interest.
const LEAD: usize = 100;

/// The beginning of a text, and how much more there is.
pub(super) fn shortened(text: &str) -> String {
    around(text, 0)
}

/// Two texts, each cut down to the place where they first differ.
pub(super) fn at_difference(expected: &str, found: &str) -> [String; 2] {
    let shared = expected.chars().zip(found.chars()).take_while(|(a, b)| a == b).count();
    [around(expected, shared), around(found, shared)]
}

fn around(text: &str, place: usize) -> String {
    let length = text.chars().count();
    if length <= MOST {
        return text.to_owned();
    }
    let before = place.saturating_sub(LEAD).min(length - MOST);
    let quoted: String = text.chars().skip(before).take(MOST).collect();
    format!("{}{quoted}{}", left_out(before), left_out(length - before - MOST))
}

fn left_out(characters: usize) -> String {
    match characters {
        0 => String::new(),
        1 => "[… 1 character left out]".to_owned(),
        _ => format!("[… {characters} characters left out]"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_texts_are_quoted_where_they_differ() {
        let text = |middle| format!("{}{middle}{}", "é".repeat(1_000), "z".repeat(1_000));
        let quote = |middle| {
            let kept = format!("{}{middle}{}", "é".repeat(100), "z".repeat(299));
            format!("[… 900 characters left out]{kept}[… 701 characters left out]")
        };
        assert_eq!(at_difference(&text('a'), &text('b')), [quote('a'), quote('b')]);
        assert_eq!(shortened(&"x".repeat(400)), "x".repeat(400));
        assert_eq!(shortened(&"x".repeat(401)), "x".repeat(400) + "[… 1 character left out]");
    }
}
