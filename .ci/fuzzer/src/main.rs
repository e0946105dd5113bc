//! libFuzzer on the parser that the variable `PARSER` names.

#![no_main]

#[path = "../../../crates/workbench/tests/suite/fuzz/parsers.rs"]
mod parsers;

use std::sync::LazyLock;

static PARSER: LazyLock<parsers::Parser> = LazyLock::new(|| {
    let wanted = std::env::var("PARSER").expect("the name of a parser");
    parsers::PARSERS.iter().find(|(name, _)| *name == wanted).expect("a known parser").1
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    PARSER(bytes);
});
