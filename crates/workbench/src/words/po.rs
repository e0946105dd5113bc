//! Gettext's PO files.
//!
//! They are read here because `polib` gives no lines, drops obsolete entries, and panics on a string that is cut short.

use std::fmt::Write;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Entry {
    /// Of its `msgid`, from 1. It is 0 for one that is in no file yet.
    pub line: usize,
    /// The translator's own.
    pub comments: Vec<String>,
    /// For the translator.
    pub notes: Vec<String>,
    pub place: String,
    pub flags: Vec<String>,
    /// What it was translated from, if that has changed.
    pub previous: String,
    pub context: String,
    pub source: String,
    pub translation: String,
    /// The project no longer has it. It is kept in case it comes back.
    pub is_obsolete: bool,
}

const FUZZY: &str = "fuzzy";

impl Entry {
    pub fn is_fuzzy(&self) -> bool {
        self.flags.iter().any(|flag| flag == FUZZY)
    }

    pub fn set_fuzzy(&mut self, is_fuzzy: bool) {
        self.flags.retain(|flag| flag != FUZZY);
        self.flags.extend(is_fuzzy.then(|| FUZZY.to_owned()));
    }

    pub fn is_header(&self) -> bool {
        self.source.is_empty() && self.context.is_empty()
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {message}")]
pub struct PoError {
    pub line: usize,
    pub message: String,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Field {
    #[default]
    None,
    Context,
    Source,
    Translation,
}

#[derive(Default)]
struct Reader {
    entries: Vec<Entry>,
    entry: Entry,
    field: Field,
    is_previous_source: bool,
}

pub fn read(text: &str) -> Result<Vec<Entry>, PoError> {
    let mut reader = Reader::default();
    let mut last = 1;
    for (number, line) in (1..).zip(text.lines()) {
        last = number;
        reader
            .take(number, line.trim())
            .map_err(|message| PoError { line: number, message: message.to_owned() })?;
    }
    match reader.field {
        Field::Context | Field::Source => {
            return Err(PoError { line: last, message: "the last entry has no msgstr".to_owned() });
        }
        Field::Translation => reader.entries.push(reader.entry),
        Field::None => {}
    }
    Ok(reader.entries)
}

impl Reader {
    fn take(&mut self, number: usize, line: &str) -> Result<(), &'static str> {
        let (is_obsolete, line) =
            line.strip_prefix("#~").map_or((false, line), |rest| (true, rest.trim_start()));
        if line.is_empty() {
            return Ok(());
        }
        if !line.starts_with('"') && !line.starts_with("msgstr") && self.field == Field::Translation {
            self.entries.push(std::mem::take(&mut self.entry));
            self.field = Field::None;
        }
        self.entry.is_obsolete |= is_obsolete;
        if let Some(previous) = line.strip_prefix("#|").or(line.strip_prefix('|')).map(str::trim) {
            let (keyword, quoted) = previous.split_at(previous.find('"').unwrap_or(0));
            self.is_previous_source =
                keyword.trim() == "msgid" || (keyword.is_empty() && self.is_previous_source);
            if self.is_previous_source {
                self.entry.previous += &unquoted(quoted)?;
            }
        } else if let Some(comment) = line.strip_prefix('#') {
            self.comment(comment);
        } else {
            self.string(number, line)?;
        }
        Ok(())
    }

    fn comment(&mut self, comment: &str) {
        let entry = &mut self.entry;
        match comment.split_at_checked(1) {
            Some((".", note)) => entry.notes.push(note.trim().to_owned()),
            Some((":", place)) => entry.place += place.trim(),
            Some((",", flags)) => entry.flags.extend(flags.split(',').map(|flag| flag.trim().to_owned())),
            _ => entry.comments.push(comment.strip_prefix(' ').unwrap_or(comment).to_owned()),
        }
    }

    fn string(&mut self, number: usize, line: &str) -> Result<(), &'static str> {
        let (keyword, quoted) =
            line.split_at(line.find('"').ok_or("this is no comment, and has no text in quotes")?);
        let field = match (keyword.trim(), self.field) {
            ("", Field::None) => return Err("this text belongs to no msgid or msgstr"),
            ("", field) => field,
            ("msgctxt", Field::None) => Field::Context,
            ("msgid", Field::None | Field::Context) => Field::Source,
            ("msgstr", Field::Source) => Field::Translation,
            ("msgid_plural", _) => return Err("plurals are written inside the text, as {n, plural, …}"),
            _ => return Err("an entry is a msgctxt, a msgid and a msgstr, in that order"),
        };
        if field == Field::Source && self.field != field {
            self.entry.line = number;
        }
        self.field = field;
        let text = match field {
            Field::Context => &mut self.entry.context,
            Field::Source => &mut self.entry.source,
            _ => &mut self.entry.translation,
        };
        *text += &unquoted(quoted)?;
        Ok(())
    }
}

const ESCAPES: [(char, char); 9] = [
    ('n', '\n'),
    ('t', '\t'),
    ('r', '\r'),
    ('"', '"'),
    ('\\', '\\'),
    ('a', '\u{7}'),
    ('b', '\u{8}'),
    ('f', '\u{c}'),
    ('v', '\u{b}'),
];

fn unquoted(quoted: &str) -> Result<String, &'static str> {
    let mut letters = quoted.strip_prefix('"').ok_or("this text lacks its quotes")?.chars();
    let mut text = String::new();
    loop {
        match letters.next().ok_or("this text lacks its closing quote")? {
            '"' if letters.as_str().trim().is_empty() => return Ok(text),
            '"' => return Err("a quote inside a text is written \\\""),
            '\\' => {
                let next = letters.next();
                let escape = ESCAPES.iter().find(|escape| Some(escape.0) == next);
                text.push(escape.ok_or("a backslash inside a text is written \\\\")?.1);
            }
            letter => text.push(letter),
        }
    }
}

fn quoted(text: &str) -> String {
    let escaped = |letter: char| {
        ESCAPES.iter().find(|it| it.1 == letter).map_or(letter.to_string(), |it| format!("\\{}", it.0))
    };
    format!("\"{}\"", String::from_iter(text.chars().map(escaped)))
}

pub fn write(entries: &[Entry]) -> String {
    Vec::from_iter(entries.iter().map(entry_text)).join("\n")
}

fn entry_text(entry: &Entry) -> String {
    let mut text = String::new();
    let mut line = |start: &str, words: &str| _ = writeln!(text, "{}", format!("{start} {words}").trim());
    let comments = entry
        .comments
        .iter()
        .map(|comment| ("#", comment))
        .chain(entry.notes.iter().map(|note| ("#.", note)));
    // A name with a line break in it must not end its comment.
    for (start, comment) in comments {
        let comment = comment.replace(char::is_control, " ");
        // Only a translator's own comment keeps its indent when it is read.
        line(start, if start == "#" { &comment } else { comment.trim() });
    }
    if !entry.place.is_empty() {
        line("#:", &entry.place);
    }
    if !entry.flags.is_empty() {
        line("#,", &entry.flags.join(", "));
    }
    let start = if entry.is_obsolete { "#~" } else { "" };
    if !entry.previous.is_empty() {
        line(if entry.is_obsolete { "#~| msgid" } else { "#| msgid" }, &quoted(&entry.previous));
    }
    if !entry.context.is_empty() {
        line(start, &format!("msgctxt {}", quoted(&entry.context)));
    }
    line(start, &format!("msgid {}", quoted(&entry.source)));
    if entry.is_header() {
        line(start, "msgstr \"\"");
        for field in entry.translation.split_inclusive('\n') {
            line(start, &quoted(field));
        }
    } else {
        line(start, &format!("msgstr {}", quoted(&entry.translation)));
    }
    text
}
