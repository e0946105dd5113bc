//! A campaign, which is one [`Battle`] to its host. Its camp and its fights take turns in front.

use cardwave_runtime::{Awaiting, Engine};

use super::{Battle, Setup};
use crate::rules::Wave;
use crate::rules::lasting::{self, Kit};
use crate::state::{BattleState, Course, FightStage, Outcome};

/// Where a campaign stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CampaignView<'a> {
    /// The id of its definition.
    pub id: &'a str,
    /// Its definition's name, or its id if it has none.
    pub name: &'a str,
    /// How many fights have begun.
    pub fights: u32,
    /// The id of the encounter that is being fought. `None` in camp.
    pub encounter: Option<&'a str>,
}

impl Battle {
    /// `None` for a battle that is on its own.
    pub fn campaign(&self) -> Option<CampaignView<'_>> {
        let course = self.state().course?;
        let info = self.tables().info(course.campaign);
        let is_camp = self.state().is_camp();
        Some(CampaignView {
            id: &info.id,
            name: self.words().part_of(info, "name", &info.title),
            fights: course.fights.saturating_sub((is_camp && course.stage == FightStage::Due).into()),
            encounter: (!is_camp).then(|| self.tables().info(course.encounter).id.as_str()),
        })
    }

    /// Makes a campaign's present fight a battle that ends with its own outcome, as a bot that looks ahead wants
    /// for its copy. Such a battle is not for saving. In camp, this does nothing.
    pub fn leave_campaign(&mut self) {
        if self.waiting_camp().is_some() {
            self.backstage = None;
        }
    }

    #[inline]
    pub(super) fn waiting_camp(&self) -> Option<&Engine<BattleState>> {
        self.backstage.as_deref().filter(|_| !self.state().is_camp())
    }

    /// Whether a fight is due, or one has ended. The next `run` changes the scene, so that the host can first read
    /// the entities that the last events name.
    pub fn is_between_scenes(&self) -> bool {
        let state = self.state();
        match state.course.filter(|_| self.backstage.is_some()) {
            None => false,
            Some(course) if state.is_camp() => course.stage == FightStage::Due && !course.is_conceded,
            Some(_) => state.turn.outcome.is_some() && self.engine.awaiting() == Awaiting::Input,
        }
    }

    pub(super) fn run_with(&mut self, run: impl FnOnce(&mut Engine<BattleState>) -> Awaiting) -> Awaiting {
        if self.backstage.is_none() {
            return run(&mut self.engine);
        }
        if self.is_between_scenes() {
            self.change_scene();
        }
        run(&mut self.engine);
        self.awaiting()
    }

    #[inline(never)]
    pub(super) fn run_campaign_unwatched(&mut self) -> Awaiting {
        loop {
            let awaiting = self.run_with(|engine| engine.run(u64::MAX, None));
            if !self.is_between_scenes() {
                return awaiting;
            }
        }
    }

    fn change_scene(&mut self) {
        let kit = self.engine.query(Kit::of);
        let faults = self.faults();
        let Some(course) = self.state().course else { return };
        if self.state().is_camp() {
            self.begin_fight(kit, Course { other_faults: faults, ..course });
        } else {
            let outcome = self.state().turn.outcome.unwrap_or(Outcome::Fault);
            self.swap_engines();
            let other_faults = faults.saturating_sub(self.engine.faults());
            self.end_fight(&kit, Course { other_faults, stage: FightStage::Over(outcome), ..course });
        }
    }

    fn begin_fight(&mut self, kit: Kit, course: Course) {
        let seed = self.engine.world_mut().dice.enemies.next_seed();
        let own_course = Course { stage: FightStage::None, ..course };
        let setup = Setup::of_fight(&self.content(), own_course, self.player_graph(), kit);
        let mut fight = Self { engine: self.take_spare(), backstage: None, language: self.language };
        let is_begun = fight.restart(&setup, seed).is_ok();
        self.backstage = Some(Box::new(fight.engine));
        if is_begun {
            self.swap_engines();
        } else if let Some(course) = &mut self.engine.world_mut().course {
            course.stage = FightStage::Over(Outcome::Fault);
        }
    }

    fn take_spare(&mut self) -> Engine<BattleState> {
        self.backstage.take().map_or_else(|| Self::empty(&self.content()).engine, |spare| *spare)
    }

    fn end_fight(&mut self, kit: &Kit, mut course: Course) {
        let bring_back = |wave: &mut Wave<'_>| {
            lasting::refresh_player(wave);
            kit.equip(wave)?;
            kit.update_deck(wave)?;
            kit.set_health(wave, kit.hp)
        };
        if self.engine.edit(bring_back).is_err() {
            course.stage = FightStage::Over(Outcome::Fault);
        }
        self.engine.world_mut().course = Some(course);
    }

    /// What the host has said of presenters and gates holds for the whole campaign.
    fn swap_engines(&mut self) {
        let Some(other) = self.backstage.as_deref_mut() else { return };
        std::mem::swap(&mut self.engine, other);
        self.engine.set_presenter(other.has_presenter());
        self.engine.world_mut().take_sightings(other.world_mut());
        for gate in other.held_gates().to_vec() {
            other.release(&gate);
            self.engine.hold(&gate);
        }
    }
}
