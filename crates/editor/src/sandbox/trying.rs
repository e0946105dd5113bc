//! A fresh battle in which one definition takes part.

use cardwave_battle::DefinitionKind;
use cardwave_workbench::scenario::{Command, Lineup, ZoneRef};

use super::{Order, Sandbox};
use crate::action::Actions;

impl Sandbox {
    pub(super) fn try_out(&mut self, kind: DefinitionKind, id: String, out: &mut Actions) {
        let bare = Lineup { seed: self.lineup.seed, ..Lineup::default() };
        // A campaign may not begin with a fight, and it brings its own units.
        let fight = match self.lineup.campaign {
            Some(_) => Lineup { enemies: vec!["dummy".to_owned()], ..bare.clone() },
            None => self.lineup.clone(),
        };
        match kind {
            DefinitionKind::Unit => {
                self.obey(Order::Start(Lineup { enemies: vec![id], encounter: None, ..fight }), out)
            }
            DefinitionKind::Encounter => self.obey(Order::Start(Lineup { encounter: Some(id), ..bare }), out),
            DefinitionKind::Campaign => self.obey(Order::Start(Lineup { campaign: Some(id), ..bare }), out),
            DefinitionKind::Status => {
                self.begin([Command::Battle(Lineup { statuses: vec![(id, 2)], ..fight })], out)
            }
            DefinitionKind::Relic => {
                self.begin([Command::Battle(Lineup { relics: vec![id], ..self.lineup.clone() })], out)
            }
            DefinitionKind::Potion => {
                self.begin([Command::Battle(Lineup { potions: vec![id], ..fight })], out)
            }
            _ => {
                let hand = ZoneRef { unit: None, zone: "hand".to_owned() };
                self.begin([Command::Battle(fight), Command::Add { place: hand, cards: vec![id] }], out);
            }
        }
    }
}
