//! What players read: texts drafted from graphs, texts checked against them, and translations.

mod draft;
pub mod exchange;
mod facts;
mod mismatch;
pub mod po;
mod stat_line;
mod strings;
mod unfinished;

use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::Arc;

use cardwave_battle::Content;
use cardwave_battle::authoring::{Definition, Finding, Project};
use cardwave_runtime::tooling::words::{Leaf, Piece, Template, is_language};
use cardwave_runtime::{Code, Place, Problem};

pub use draft::{Draft, Drafter};
pub use strings::{Progress, Strings};
pub use unfinished::{finished, unfinished_in};

/// A file of the project's `languages` folder.
#[derive(Clone, Debug)]
pub struct LanguageFile {
    /// From the project's folder.
    pub path: PathBuf,
    /// Or else why it cannot be read.
    pub text: Result<Arc<str>, String>,
}

/// A problem in a language's file.
#[derive(Clone, Debug)]
pub struct LanguageProblem {
    pub file: LanguageFile,
    pub line: usize,
    pub problem: Problem,
}

/// A project, compiled with its drafts and its translations.
#[derive(Debug)]
pub struct Compilation {
    /// `None` if there is any error.
    pub content: Option<Content>,
    /// The same, with those unfinished definitions that have no error. It is for the sandbox.
    pub trial: Option<Content>,
    pub findings: Vec<Finding>,

    pub language_problems: Vec<LanguageProblem>,
}

/// The definitions, with the drafts that some of them follow put in.
pub fn with_drafts<'a>(drafter: &Drafter<'_>, definitions: &[&'a Definition]) -> Vec<Cow<'a, Definition>> {
    let worded = |&definition: &&'a Definition| {
        let mut worded = Cow::Borrowed(definition);
        if let Some(draft) = definition.follows_draft().then(|| drafter.draft(definition)).flatten() {
            draft.put_in(worded.to_mut());
        }
        worded
    };
    definitions.iter().map(worded).collect()
}

/// Its content has only the definitions that are finished.
pub fn compile(project: &Project, definitions: &[&Definition], languages: &[LanguageFile]) -> Compilation {
    let places = Vec::from_iter((0..definitions.len()).filter(|&place| !definitions[place].is_unfinished()));
    let mut compilation = compile_finished(project, &unfinished::finished(definitions), languages);
    for finding in &mut compilation.findings {
        finding.definition = finding.definition.map(|index| places[index]);
    }
    if places.len() < definitions.len() {
        unfinished::try_out(project, definitions, &mut compilation);
    }
    compilation
}

fn compile_finished(
    project: &Project,
    definitions: &[&Definition],
    languages: &[LanguageFile],
) -> Compilation {
    let drafter = Drafter::new(project, definitions);
    let worded = with_drafts(&drafter, definitions);
    let worded = Vec::from_iter(worded.iter().map(|definition| &**definition));
    let mut translated = Cow::Borrowed(project);
    let mut language_problems = Vec::new();
    let strings = std::cell::LazyCell::new(|| Strings::new(project, &worded));
    for file in languages {
        let mut report =
            |line, problem| language_problems.push(LanguageProblem { file: file.clone(), line, problem });
        match file.read() {
            Ok((language, entries)) => {
                let (translation, problems) = strings.check(&language, entries);
                translated.to_mut().translations.insert(language, translation);
                for (line, problem) in problems {
                    report(line, problem);
                }
            }
            Err((line, message, fix)) => {
                let message = format!("this language is left out: {message}");
                report(line, Problem::new(Code::BadTranslation, Place::field(&[]), message, fix));
            }
        }
    }
    let (content, mut findings) = Content::compile(&translated, &worded);

    // What a broken graph does is anyone's guess.
    let broken = std::collections::BTreeSet::from_iter(
        findings.iter().filter(|it| it.problem.is_error()).map(|it| it.definition),
    );
    let proofreader = mismatch::Proofreader::new(&drafter);

    for (place, definition) in
        definitions.iter().enumerate().filter(|(place, _)| !broken.contains(&Some(*place)))
    {
        findings
            .extend(proofreader.check(definition).into_iter().map(|problem| Finding::new(place, problem)));
        if worded[place].follows_draft() {
            let message = "it follows its draft, and has none, so players read nothing";
            findings.push(Finding::new(
                place,
                Problem::new(Code::BadText, Place::field(&["follows_draft"]), message, "write its text"),
            ));
        }
    }
    Compilation { trial: content.clone(), content, findings, language_problems }
}

impl LanguageFile {
    /// Its language and its entries, or else a line with what is wrong there and how to fix it.
    fn read(&self) -> Result<(String, Vec<po::Entry>), (usize, String, &'static str)> {
        let language = self.path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        if !crate::platform::has_extension(&self.path, "po") {
            return Err((
                1,
                "only PO files are read here".to_owned(),
                "take it in with `cardwave strings --from`",
            ));
        }
        if !is_language(&language) {
            return Err((1, format!("{language:?} is no language's tag"), "name it as pl.po or pt-BR.po is"));
        }
        let text = self.text.as_ref().map_err(|cause| (1, cause.clone(), "fix or remove the file"))?;
        Ok((language, po::read(text).map_err(|error| (error.line, error.message, "correct that line"))?))
    }
}

/// Gives each name in a text the spelling that `rename` has for it. A reference comes with its kind, and a figure with none.
pub fn rename_in_text(text: &str, rename: &mut dyn FnMut(Option<&str>, &str) -> String) -> String {
    let template = Template::new(text);
    let mut names = std::collections::BTreeMap::new();
    for piece in template.all() {
        let (kind, name) = match piece {
            Piece::Leaf(Leaf::Number { name, .. }) => (None, *name),
            Piece::Choice(choice) => (None, choice.name),
            Piece::Leaf(Leaf::Reference(reference)) => (Some(reference.kind), reference.id),
            Piece::Leaf(Leaf::Words(_)) => continue,
        };
        // Each is a slice of the text. A plural's `#` has the plural's own.
        names.insert(name.as_ptr().addr() - text.as_ptr().addr(), (kind, name));
    }
    let mut renamed = String::new();
    let mut copied = 0;
    for (start, (kind, name)) in names {
        renamed += &text[copied..start];
        renamed += &rename(kind, name);
        copied = start + name.len();
    }
    renamed + &text[copied..]
}
