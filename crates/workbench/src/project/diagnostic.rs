use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use cardwave_runtime::Problem;
use cardwave_runtime::format::{line_of, locate};

/// A problem, and where it stands in its file.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub path: PathBuf,
    /// 0 if it was not looked up.
    pub line: usize,
    pub problem: Problem,
    pub(super) span: Range<usize>,
    text: Arc<str>,
}

impl Diagnostic {
    pub fn new(path: PathBuf, text: Arc<str>, within: &[String], problem: Problem) -> Self {
        let span = locate(&text, within, &problem.place);
        Self { path, line: line_of(&text, span.start), problem, span, text }
    }

    /// About the whole of a line, which begins at `start`.
    pub(super) fn on_line(
        path: PathBuf,
        text: Arc<str>,
        line: usize,
        start: usize,
        problem: Problem,
    ) -> Self {
        let span = start..start + text[start..].lines().next().map_or(0, str::len);
        Self { path, line, problem, span, text }
    }

    /// Without looking for its place. It still names its node and port.
    pub(super) fn unplaced(path: PathBuf, problem: Problem) -> Self {
        Self { path, line: 0, problem, span: usize::MAX..usize::MAX, text: "".into() }
    }

    /// The message, the line of the file with the place marked, and the fix.
    pub fn render(&self, coloured: bool) -> String {
        let Problem { code, place, message, mend, .. } = &self.problem;
        if self.line == 0 {
            let level = if self.problem.is_error() { "error" } else { "warning" };
            return format!("{level}[{}]: {}: {}", code.as_str(), self.path.display(), self.problem);
        }
        let start = self.text[..self.span.start].rfind('\n').map_or(0, |before| before + 1);
        let line = self.text[start..].lines().next().unwrap_or_default();
        let span = (self.span.start - start).min(line.len())..(self.span.end - start).min(line.len());
        let pin = place.pin().map(|(node, port)| match port {
            Some(port) => format!("node {node:?}, port {port:?}"),
            None => format!("node {node:?}"),
        });
        let snippet = Snippet::source(line)
            .line_start(self.line)
            .path(self.path.display().to_string())
            .annotation(AnnotationKind::Primary.span(span).label(pin));
        let level = if self.problem.is_error() { Level::ERROR } else { Level::WARNING };
        let report = level
            .primary_title(message)
            .id(code.as_str())
            .element(snippet)
            .element(Level::HELP.message(mend));
        if coloured { Renderer::styled() } else { Renderer::plain() }.render(&[report])
    }
}
