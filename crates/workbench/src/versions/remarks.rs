//! The `//` comments that are typed into a file, which writing it anew would drop.

use std::collections::BTreeMap;

use cardwave_runtime::tooling::has_comments;

use super::merge::merged_set;

/// Each with the key of the line that it is on or above.
pub(super) struct Remarks(Vec<(String, String)>);

/// What a line begins with, such as `cost` or `"hit"`.
fn key_of(line: &str) -> &str {
    line.split(':').next().unwrap_or(line).trim()
}

/// `None` if it has comments of another sort.
fn remarks_of(text: &str) -> Option<Vec<(String, String)>> {
    let mut remarks = Vec::new();
    let mut waiting = Vec::new();
    let mut bare = String::new();
    for line in text.lines() {
        let start = line.match_indices("//").map(|(at, _)| at).find(|&at| has_comments(&line[..at + 2]));
        let (code, remark) = line.split_at(start.unwrap_or(line.len()));
        waiting.extend(start.map(|_| remark.trim_end().to_owned()));
        if !code.trim().is_empty() {
            remarks.extend(waiting.drain(..).map(|remark| (key_of(code).to_owned(), remark)));
        }
        bare += code;
        bare.push('\n');
    }
    remarks.extend(waiting.into_iter().map(|remark| (String::new(), remark)));
    (!has_comments(&bare)).then_some(remarks)
}

impl Remarks {
    pub(super) fn merged([base, ours, theirs]: [&str; 3]) -> Option<Self> {
        Some(Self(merged_set(
            &remarks_of(base).unwrap_or_default(),
            &remarks_of(ours)?,
            &remarks_of(theirs)?,
        )))
    }

    /// Each goes above the first line with its key, or at the top if there is none.
    pub(super) fn put_into(&self, text: &str) -> String {
        let mut by_key = BTreeMap::<&str, Vec<_>>::new();
        for (key, remark) in &self.0 {
            by_key.entry(key).or_default().push(remark);
        }
        let mut done = String::new();
        for line in text.split_inclusive('\n') {
            let indent = &line[..line.len() - line.trim_start().len()];
            done.extend(
                by_key.remove(key_of(line)).into_iter().flatten().map(|remark| format!("{indent}{remark}\n")),
            );
            done += line;
        }
        String::from_iter(by_key.into_values().flatten().map(|remark| format!("{remark}\n"))) + &done
    }
}
