//! Reads what people type into cells. Each error goes on from the cell's name.

use crate::grid::{Cell, plain_heading};

/// The first is what an empty cell means.
pub(super) type Words<T> = &'static [(&'static str, T)];

pub(super) fn word_for<T: PartialEq>(words: Words<T>, value: &T) -> Cell {
    words.iter().find(|(_, own)| own == value).map_or("", |(word, _)| word).into()
}

pub(super) fn choice<T: Copy>(words: Words<T>, cell: &str) -> Result<T, String> {
    let plain = |text: &str| plain_heading(text).replace('_', "");
    let found = words.iter().find(|(word, _)| cell.is_empty() || plain(word) == plain(cell));
    let all = || Vec::from_iter(words.iter().map(|(word, _)| *word)).join(", ");
    found.map(|(_, value)| *value).ok_or_else(|| format!("is {cell:?}, and not one of {}", all()))
}

pub(super) fn flag(cell: &str) -> Result<bool, String> {
    choice(&[("no", false), ("yes", true), ("false", false), ("true", true), ("0", false), ("1", true)], cell)
}

/// With commas or semicolons between. One that differs from a `known` one only in case is that one.
pub(super) fn list(cell: &str, known: &[String]) -> Vec<String> {
    let items = cell.split([',', ';', '\n']).map(str::trim).filter(|item| !item.is_empty());
    items
        .map(|item| {
            known
                .iter()
                .find(|it| it.to_lowercase() == item.to_lowercase())
                .map_or(item, String::as_str)
                .to_owned()
        })
        .collect()
}

pub(super) fn optional(cell: &str) -> Result<Option<i64>, String> {
    if cell.is_empty() { Ok(None) } else { whole(cell).map(Some) }
}

/// `6`, `+6`, `6.0`, `6,00` and `1 000` will all do.
pub(super) fn whole(cell: &str) -> Result<i64, String> {
    if cell.is_empty() {
        return Err("is empty, and needs a number".to_owned());
    }
    let text = cell.replace('\u{2212}', "-");
    let not_whole = || format!("is {cell:?}, and not a whole number");
    let groups = Vec::from_iter(text.split(|it: char| it.is_whitespace() || ".,'’".contains(it)));
    let signs = Vec::from_iter(text.chars().filter(|&it| it.is_whitespace() || ".,'’".contains(it)));
    let Some((&last_sign, earlier_signs)) = signs.split_last() else {
        return text.parse().map_err(|_| not_whole());
    };
    let last = groups[groups.len() - 1];
    let could_be_point = ".,".contains(last_sign) && !earlier_signs.contains(&last_sign);
    let could_group = last.len() == 3 && earlier_signs.iter().all(|&sign| sign == last_sign);
    if could_be_point && could_group {
        return Err(format!(
            "is {cell:?}, whose {last_sign:?} may mark thousands or decimals; write it without"
        ));
    }
    let whole_groups = &groups[..groups.len() - usize::from(could_be_point)];
    let is_whole = !could_be_point || last.chars().all(|digit| digit == '0');
    if !is_whole || whole_groups[1..].iter().any(|group| group.len() != 3) {
        return Err(not_whole());
    }
    whole_groups.concat().parse().map_err(|_| not_whole())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_reads_as_people_write_it_unless_it_could_be_two() {
        let written = ["6", "+6", "6.0", "6,00", "\u{2212}6", "6\u{a0}000", "6.000,00", "6,000,000"];
        assert_eq!(written.map(|cell| whole(cell).unwrap()), [6, 6, 6, 6, -6, 6_000, 6_000, 6_000_000]);
        for cell in ["6,5", "6 7", "six", "1.2.3", "99999999999999999999"] {
            assert!(whole(cell).unwrap_err().ends_with("not a whole number"), "{cell}");
        }
        for cell in ["6,000", "1.500"] {
            assert!(whole(cell).unwrap_err().contains("thousands or decimals"), "{cell}");
        }
    }
}
