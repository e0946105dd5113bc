//! Prints the beginning and the end of what one command did, since an endless loop does a million things.

use std::collections::VecDeque;

use crate::output::{counted, outln};

const LAST_LINES: usize = 20;

pub struct Excerpt {
    first_lines: usize,
    printed: usize,
    /// The latest lines, which are printed if no more push them out.
    held: VecDeque<String>,
    left_out: usize,
}

impl Excerpt {
    pub fn new(first_lines: usize) -> Self {
        Self { first_lines, printed: 0, held: VecDeque::new(), left_out: 0 }
    }

    pub fn print(&mut self, line: String) {
        if self.printed < self.first_lines {
            self.printed += 1;
            return outln!("{line}");
        }
        self.held.push_back(line);
        if self.held.len() > LAST_LINES {
            self.held.pop_front();
            self.left_out += 1;
        }
    }

    /// Prints a line that must not be missed, after those that led up to it.
    pub fn print_always(&mut self, line: &str) {
        self.print_held();
        outln!("{line}");
    }

    /// Prints the end, and starts afresh.
    pub fn finish(&mut self) {
        self.print_held();
        self.printed = 0;
    }

    fn print_held(&mut self) {
        if self.left_out > 0 {
            outln!("… {} left out; --full prints them all", counted(self.left_out, "line"));
            self.left_out = 0;
        }
        for line in self.held.drain(..) {
            outln!("{line}");
        }
    }
}
