//! Standard output. Where `anstream`'s macros panic, as on a full disk, these end with a message.

use std::io::{ErrorKind, Write};

pub fn write(text: std::fmt::Arguments<'_>) {
    let mut stream = anstream::stdout();
    // A reader that has seen enough, such as `head`, is no failure.
    if let Err(error) = stream.write_fmt(text).and_then(|()| stream.flush())
        && error.kind() != ErrorKind::BrokenPipe
    {
        anstream::eprintln!("error: cannot write the output: {error}");
        std::process::exit(crate::exit::WRONG_CALL.into());
    }
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

macro_rules! out {
    ($($text:tt)*) => { $crate::output::write(format_args!($($text)*)) };
}

macro_rules! outln {
    () => { $crate::output::write(format_args!("\n")) };
    ($($text:tt)*) => { $crate::output::write(format_args!("{}\n", format_args!($($text)*))) };
}

pub(crate) use {out, outln};
