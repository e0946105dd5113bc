//! A link that holds a moment: the definitions that a battle needs, its inputs so far, and the present step.
//!
//! It is the address of the editor's site, [`MARK`], and then JSON that is compressed by zlib and written in Base64.
//! A browser sends no server what follows the `#`.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use cardwave_battle::DefinitionKind;
use cardwave_battle::authoring::Definition;
use flate2::Compression;
use flate2::read::ZlibDecoder;
use flate2::write::ZlibEncoder;
use serde::{Deserialize, Serialize};

use super::mentions::{Mention, Mentions};
use super::recovery::hash_of;
use super::{DocId, Workspace};
use crate::debugger::{History, Moment};
use crate::platform::{FileError, Platform, portable};
use crate::project::archive::enclosed;
use crate::project::{OpenError, ProjectFiles, SETTINGS_FILE, picture};
use crate::scenario::{Command, SaveFolder, parse_line};

const MARK: &str = "#link=";
const FORMAT: u32 = 1;
/// Characters after the mark. Some browsers refuse an address of 80,000.
const LONGEST: usize = 64_000;
const MOST_UNPACKED: u64 = 8 << 20;
/// Of its battle: the lines, the inputs and steps, and how often it begins or is loaded.
const MOST_LINES: usize = 10_000;
const MOST_MOMENTS: u64 = 200_000;
const MOST_STARTS: usize = 50;
/// How the name of the folder that an opened link stands in begins.
const HOME: &str = "cardwave-link-";

#[derive(Debug, thiserror::Error)]
pub enum LinkError {
    #[error(
        "this would make a link of {0} characters, and one may have {LONGEST}; send a zip and a recording instead"
    )]
    TooLong(usize),
    #[error("the link is too large to open")]
    TooLarge,
    #[error("the battle is too long for a link; send a zip and a recording instead")]
    LongBattle,
    #[error("that is no Cardwave link: it has no {MARK}")]
    NoLink,
    #[error("the link is damaged or cut short; ask for it again, and copy all of it")]
    Damaged,
    #[error("the link was made by a newer Cardwave")]
    Newer,
    #[error("the link's cards have an error: {0}")]
    Unplayable(String),
    #[error("the link's battle stops at `{0}`: {1}")]
    Stopped(String, String),
    #[error(
        "the project has errors, or its battle cannot be played again; fix those in the Problems list first"
    )]
    NotRepeatable,
    #[error(transparent)]
    Open(#[from] OpenError),
    #[error(transparent)]
    File(#[from] FileError),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MomentLink {
    format: u32,
    /// A small project, with the saves that its battle loads: the text at each path.
    files: BTreeMap<String, String>,
    /// A recording.
    battle: String,
    step: u64,
    /// The path of the definition that was in front.
    shown: Option<String>,
}

/// A project that cannot be saved where it is, and the battle at its moment.
pub struct OpenedLink {
    pub files: ProjectFiles,
    pub history: History,
    pub shown: Option<PathBuf>,
}

pub fn is_link(text: &str) -> bool {
    text.contains(MARK)
}

/// Whether a project's folder is only that of an opened link.
pub fn is_link_home(folder: &Path) -> bool {
    folder.file_name().is_some_and(|name| name.to_string_lossy().starts_with(HOME))
}

impl MomentLink {
    /// `site` is the address of the editor.
    pub fn address(&self, site: &str) -> Result<String, LinkError> {
        let pack = || {
            let mut packer = ZlibEncoder::new(Vec::new(), Compression::best());
            packer.write_all(&serde_json::to_vec(self)?)?;
            packer.finish()
        };
        let code = URL_SAFE_NO_PAD.encode(pack().map_err(|_| LinkError::Damaged)?);
        if code.len() > LONGEST {
            return Err(LinkError::TooLong(code.len()));
        }
        Ok(format!("{}{MARK}{code}", site.split('#').next().unwrap_or(site).trim()))
    }

    /// Takes a link as people paste it: perhaps broken over lines, or inside brackets or quotes.
    pub fn parse(text: &str) -> Result<Self, LinkError> {
        let (_, code) = text.split_once(MARK).ok_or(LinkError::NoLink)?;
        let code = String::from_iter(code.split_whitespace());
        if code.len() > 2 * LONGEST {
            return Err(LinkError::TooLarge);
        }
        let code = code.trim_end_matches(['>', ')', '"', '\'', '.', ',']);
        let packed = URL_SAFE_NO_PAD.decode(code).map_err(|_| LinkError::Damaged)?;
        let mut json = Vec::new();
        let mut unpacker = ZlibDecoder::new(&packed[..]).take(MOST_UNPACKED + 1);
        unpacker.read_to_end(&mut json).map_err(|_| LinkError::Damaged)?;
        if json.len() as u64 > MOST_UNPACKED {
            return Err(LinkError::TooLarge);
        }

        #[derive(Deserialize)]
        struct Header {
            format: u32,
        }
        if serde_json::from_slice::<Header>(&json).is_ok_and(|header| header.format > FORMAT) {
            return Err(LinkError::Newer);
        }
        serde_json::from_slice(&json).map_err(|_| LinkError::Damaged)
    }

    /// Refuses a battle whose replay would cost far more than a link's size suggests.
    fn check_battle(&self) -> Result<(), LinkError> {
        let commands = self.battle.lines().filter_map(|line| parse_line(line).ok()?);
        let mut starts = 0;
        for command in commands {
            match command {
                // A link is made with neither.
                Command::Save(_) | Command::Expect(_) => return Err(LinkError::Damaged),
                Command::Load(_) => starts += 1,
                other => starts += usize::from(other.begins_a_battle()),
            }
        }
        if starts > MOST_STARTS || self.battle.lines().count() > MOST_LINES {
            return Err(LinkError::LongBattle);
        }
        Ok(())
    }

    /// It writes nothing, and its battle can reach no file outside it.
    pub fn open(&self, platform: &Platform) -> Result<OpenedLink, LinkError> {
        self.check_battle()?;
        let mut contents = Vec::new();
        for (name, text) in &self.files {
            contents.push((enclosed(name).ok_or(LinkError::Damaged)?, text.clone().into_bytes()));
        }
        // The same link has the same home, by which unsaved edits to it are found again.
        let home = PathBuf::from(format!("/{HOME}{:016x}", hash_of(format!("{self:?}").as_bytes())));
        let open = |contents: &[_]| ProjectFiles::open(&platform.with_mounted(&home, contents)?, &home);
        let files = open(&contents)?;
        let named =
            BTreeSet::from_iter(files.readable().into_iter().filter_map(|it| Some(it.entity_fields()?.art)));
        contents.extend(
            named.into_iter().filter_map(|art| Some((art.into(), picture::of_sample(art)?.to_vec()))),
        );
        let files = open(&contents)?;

        let verdict = files.check();
        let Some(content) = verdict.trial else {
            let error = verdict.diagnostics.into_iter().find(|it| it.problem.is_error());
            return Err(LinkError::Unplayable(error.map(|it| it.problem.message).unwrap_or_default()));
        };
        let saves = SaveFolder::new(&files.platform.store, &home).fenced(&home);
        let mut history = History::open_at_most(content, saves, &self.battle, MOST_MOMENTS)
            .map_err(|failure| LinkError::Stopped(failure.text, failure.error.to_string()))?;
        if history.end().0 >= MOST_MOMENTS {
            return Err(LinkError::LongBattle);
        }
        history.seek(Moment(self.step));
        Ok(OpenedLink { files, history, shown: self.shown.as_deref().and_then(enclosed) })
    }
}

impl Workspace {
    /// A link to the present moment of a battle, and to the definition in front.
    pub fn link_to(&self, history: &mut History, shown: Option<DocId>) -> Result<MomentLink, LinkError> {
        let (battle, saves) = history.to_scenario("link", false);
        let mut link = MomentLink {
            format: FORMAT,
            files: saves.into_iter().collect(),
            battle,
            step: history.now().0,
            shown: shown.and_then(|id| self.version(id)).map(|version| portable(&version.path)),
        };
        link.check_battle()?;
        if history.end().0 >= MOST_MOMENTS {
            return Err(LinkError::LongBattle);
        }
        let mut settings = (*self.settings()).clone();
        // What is kept for players' saves is no part of a moment.
        settings.earlier = Default::default();
        link.files.insert(SETTINGS_FILE.to_owned(), settings.to_ron());
        let needed = self.needed(&link.battle, shown);
        self.add_definitions(&mut link, needed);
        if self.plays_alike(&link, history) {
            return Ok(link);
        }

        // A graph can also depend on definitions that it does not name, as a Card Pool does.
        link.files.insert(SETTINGS_FILE.to_owned(), self.settings().to_ron());
        self.add_definitions(&mut link, self.definitions().map(|(id, _)| id).collect());
        if self.plays_alike(&link, history) {
            return Ok(link);
        }

        // Only a battle that asks for another language needs those.
        let languages = self.home.language_files(self.store()).into_iter();
        link.files
            .extend(languages.filter_map(|file| Some((portable(&file.path), file.text.ok()?.to_string()))));
        if self.plays_alike(&link, history) { Ok(link) } else { Err(LinkError::NotRepeatable) }
    }

    fn add_definitions(&self, link: &mut MomentLink, ids: BTreeSet<DocId>) {
        for (version, definition) in
            ids.into_iter().filter_map(|id| self.version(id).zip(self.definition(id)))
        {
            let mut definition = Definition::clone(definition);
            // A picture would make the link far too long, unless the other editor has it already.
            if let Some((art, ..)) = definition.entity_fields_mut()
                && picture::read(self.store(), &self.home, art).ok().as_deref() != picture::of_sample(art)
            {
                art.clear();
            }
            link.files.insert(portable(&version.path), definition.to_ron());
        }
    }

    fn plays_alike(&self, link: &MomentLink, history: &History) -> bool {
        let Ok(opened) = link.open(&Platform::in_memory(Arc::default())) else { return false };
        let save_at = |history: &mut History, moment| {
            history.seek(moment);
            history.battle().map(|battle| battle.save())
        };
        let mut theirs = opened.history;
        let mut ours = history.clone();
        [history.now(), history.end()]
            .into_iter()
            .all(|moment| save_at(&mut theirs, moment) == save_at(&mut ours, moment))
    }

    /// The definitions that a recording names, and all that those name in turn.
    fn needed(&self, recording: &str, shown: Option<DocId>) -> BTreeSet<DocId> {
        let by_name: BTreeMap<_, _> = self
            .definitions()
            .map(|(id, it)| ((it.kind().as_str().to_owned(), it.id().to_owned()), id))
            .collect();
        let named_in = |walk: &mut dyn FnMut(&mut Mentions<'_>)| {
            let mut found: Vec<DocId> = Vec::new();
            walk(&mut Mentions(&mut |mention: &Mention<'_>, name: &mut String| {
                found.extend(by_name.get(&(mention.kind.to_owned(), name.clone())));
            }));
            found
        };
        let is_always_read = |kind| matches!(kind, DefinitionKind::Rules | DefinitionKind::Catalogue);
        let mut waiting = Vec::from_iter(shown);
        waiting.extend(self.definitions().filter(|(_, it)| is_always_read(it.kind())).map(|(id, _)| id));
        // The default rules name the player.
        waiting.extend(self.find(DefinitionKind::Unit, "player"));
        waiting.extend(named_in(&mut |mentions| {
            mentions.in_settings(Arc::make_mut(&mut self.settings()));
            for mut command in recording.lines().filter_map(|line| parse_line(line).ok()?) {
                mentions.in_command("", &mut command);
            }
        }));
        let mut needed = BTreeSet::new();
        while let Some(id) = waiting.pop() {
            let Some(analysis) = self.analysis(id).filter(|_| needed.insert(id)) else { continue };
            let mut definition = Definition::clone(&analysis.definition);
            waiting.extend(named_in(&mut |mentions| {
                mentions.in_graph(&analysis.checked, definition.graph_mut());
                mentions.in_fields(&mut definition);
            }));
            // A creature's card and its unit have one id.
            let twins =
                [DefinitionKind::Card, DefinitionKind::Unit].map(|kind| self.find(kind, definition.id()));
            waiting.extend(twins.into_iter().flatten());
        }
        needed
    }
}
