//! Inquiries and answers as bytes. Both ends are the same build, so none of this is a format.

use std::path::Path;
use std::sync::Arc;

use cardwave_battle::Content;
use cardwave_battle::authoring::{Definition, Project};
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::debugger::History;
use crate::platform::{MemoryStore, Store};
use crate::scenario::SaveFolder;
use crate::versions::Snapshot;

pub(super) fn encode(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::new();
    // Writing to memory cannot fail, and if it did, the reader would report that the message is cut short.
    _ = ciborium::into_writer(value, &mut bytes);
    bytes
}

pub(super) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, String> {
    ciborium::from_reader(bytes).map_err(|error| error.to_string())
}

/// As its bundle.
pub(super) mod content {
    use super::*;

    pub fn serialize<S: Serializer>(content: &Content, serializer: S) -> Result<S::Ok, S::Error> {
        content.bundle().to_ron().serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Content, D::Error> {
        Content::from_bundle(&String::deserialize(deserializer)?).map_err(Error::custom)
    }
}

/// With the moments of a curve, which its figures leave out.
pub(super) mod findings {
    use super::*;
    use crate::debugger::Moment;
    use crate::lab::studies::Findings;

    pub fn serialize<S: Serializer>(findings: &Findings, serializer: S) -> Result<S::Ok, S::Error> {
        let points = if let Findings::Odds(report) = findings { &report.points[..] } else { &[] };
        (findings, Vec::from_iter(points.iter().map(|point| point.moment))).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Findings, D::Error> {
        let (mut findings, moments) = <(Findings, Vec<Moment>)>::deserialize(deserializer)?;
        if let Findings::Odds(report) = &mut findings {
            for (point, moment) in report.points.iter_mut().zip(moments) {
                point.moment = moment;
            }
        }
        Ok(findings)
    }
}

/// As its files' texts.
impl Serialize for Snapshot {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.settings.to_ron(), Vec::from_iter(self.definitions.iter().map(|it| it.to_ron())))
            .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Snapshot {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (settings, definitions) = <(String, Vec<String>)>::deserialize(deserializer)?;
        let unread = |problem: Box<cardwave_runtime::Problem>| Error::custom(problem.message);
        let definitions = definitions.iter().map(|text| Definition::from_ron(text).map(Arc::new));
        Ok(Self {
            settings: Project::from_ron(&settings).map_err(unread)?.into(),
            definitions: definitions.collect::<Result<_, _>>().map_err(unread)?,
        })
    }
}

#[derive(Serialize, Deserialize)]
struct Recorded {
    #[serde(with = "content")]
    content: Content,
    recording: String,
    saves: Vec<(String, String)>,
}

/// As its recording.
impl Serialize for History {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (recording, saves) = self.clone().to_scenario("battle", false);
        Recorded { content: self.content().clone(), recording, saves }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for History {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Recorded { content, recording, saves } = Recorded::deserialize(deserializer)?;
        let store: Arc<dyn Store> = Arc::new(MemoryStore::default());
        for (name, save) in saves {
            store.write(Path::new(&name), save.as_bytes()).map_err(Error::custom)?;
        }
        let opened = History::open(content, SaveFolder::new(&store, Path::new("")), &recording);
        opened.map_err(|stopped| Error::custom(stopped.failure.error))
    }
}
