//! Two versions of a project, and which definition of the new one each of the old one has become.

use std::collections::BTreeMap;

use cardwave_battle::{Content, DefinitionKind};

use super::Named;
use super::trial::Trial;

pub(super) struct Versions {
    pub(super) old: Content,
    pub(super) new: Content,
    /// By former id.
    renamed: BTreeMap<Named, String>,
}

impl Versions {
    pub(super) fn new(old: &Content, new: &Content) -> Self {
        let mut renamed = BTreeMap::new();
        for definition in &new.bundle().definitions {
            let kind = definition.kind();
            let is_gone = |id: &&String| new.ids(kind).all(|present| present != *id);
            for former in definition.former_ids().iter().filter(is_gone) {
                renamed.insert((kind, former.clone()), definition.id().to_owned());
            }
        }
        Self { old: old.clone(), new: new.clone(), renamed }
    }

    /// A card's id may end in its upgrades.
    pub(super) fn new_id(&self, kind: DefinitionKind, old: &str) -> String {
        let id = old.trim_end_matches('+');
        self.renamed
            .get(&(kind, id.to_owned()))
            .map_or(old.to_owned(), |new| format!("{new}{}", &old[id.len()..]))
    }

    pub(super) fn in_new_ids(&self, trial: &Trial) -> Trial {
        use DefinitionKind::{Campaign, Card, Encounter, Potion, Relic, Unit};
        let mut trial = trial.clone();
        let lineup = &mut trial.lineup;
        for (kind, ids) in [
            (Card, &mut trial.extras[..]),
            (Card, trial.hand.as_deref_mut().unwrap_or_default()),
            (Unit, &mut lineup.enemies),
            (Relic, &mut lineup.relics),
            (Potion, &mut lineup.potions),
            (Encounter, lineup.encounter.as_mut_slice()),
            (Campaign, lineup.campaign.as_mut_slice()),
        ] {
            for id in ids {
                *id = self.new_id(kind, id);
            }
        }
        trial
    }
}
