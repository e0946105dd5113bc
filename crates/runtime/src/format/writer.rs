use indexmap::IndexMap;
use serde::Serialize;

use super::inline;

/// Writes canonical RON: one field, node or wire a line, so that a small edit is a small diff.
#[derive(Debug, Default)]
pub struct Writer {
    text: String,
    depth: usize,
}

impl Writer {
    /// All that has been written.
    pub fn finish(self) -> String {
        self.text
    }

    /// `Name( … )`, as a whole file or as an item of a list.
    pub fn record(&mut self, name: &str, fields: impl FnOnce(&mut Self)) {
        let close = if self.depth == 0 { ")" } else { ")," };
        self.nest(&format!("{name}("), close, fields);
    }

    /// A field whose value spans lines.
    pub fn block(&mut self, field: &str, open: &str, close: &str, contents: impl FnOnce(&mut Self)) {
        self.nest(&format!("{field}: {open}"), &format!("{close},"), contents);
    }

    /// A field on one line.
    pub fn field<T: Serialize>(&mut self, field: &str, value: &T) {
        self.verbatim(field, &inline(value));
    }

    /// A field whose value prints as RON.
    pub fn verbatim(&mut self, field: &str, value: &impl std::fmt::Display) {
        self.line(&format!("{field}: {value},"));
    }

    /// A field that is left out when it has its type's default.
    pub fn optional<T: Serialize + Default + PartialEq>(&mut self, field: &str, value: &T) {
        self.unless(field, value, &T::default());
    }

    /// A field that is left out when it equals `default`.
    pub fn unless<T: Serialize + PartialEq>(&mut self, field: &str, value: &T, default: &T) {
        if value != default {
            self.field(field, value);
        }
    }

    /// A map with one entry a line, left out when empty.
    pub fn map<T>(&mut self, field: &str, map: &IndexMap<String, T>, show: impl Fn(&T) -> String) {
        if !map.is_empty() {
            self.block(field, "{", "}", |out| {
                for (key, value) in map {
                    out.line(&format!("{}: {},", inline(key), show(value)));
                }
            });
        }
    }

    /// A list with one item a line, left out when empty.
    pub fn list<T>(&mut self, field: &str, items: &[T], show: impl Fn(&T) -> String) {
        if !items.is_empty() {
            self.block(field, "[", "]", |out| {
                for item in items {
                    out.line(&format!("{},", show(item)));
                }
            });
        }
    }

    fn nest(&mut self, open: &str, close: &str, contents: impl FnOnce(&mut Self)) {
        self.line(open);
        self.depth += 1;
        contents(self);
        self.depth -= 1;
        self.line(close);
    }

    fn line(&mut self, line: &str) {
        self.text.extend(std::iter::repeat_n("    ", self.depth));
        self.text.push_str(line);
        self.text.push('\n');
    }
}
