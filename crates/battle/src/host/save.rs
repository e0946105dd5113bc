//! Saving a battle, and loading one.

use super::Battle;
use crate::content::Content;
use crate::save::{LoadError, Loaded};

impl Battle {
    /// The whole battle as RON. It works at any step, in the middle of a wave or a Choice too.
    ///
    /// It holds no definitions, so [`load`](Self::load) needs the content again.
    ///
    /// ```
    /// # use cardwave_battle::{Battle, Content, Setup};
    /// # let content = Content::from_bundle(r#"Bundle(format: 1, project: (format: 1), definitions: [
    /// #     Card(format: 1, id: "jab", target: Enemy, graph: (
    /// #         nodes: {"play": (kind: "on_play"), "hit": (kind: "damage", set: {"amount": 4})},
    /// #         wires: [("play.out", "hit.in")],
    /// #     )),
    /// # ])"#)?;
    /// # let mut battle = Battle::start(Setup::new(&content).add_enemy("dummy")?.add_cards("jab", 5)?, 7)?;
    /// # battle.run_unwatched();
    /// let mut hand = Vec::new();
    /// battle.playable(&mut hand);
    /// let save: String = battle.save();
    ///
    /// // Entities are the same in the loaded battle.
    /// let mut loaded = Battle::load(&content, &save)?;
    /// loaded.play(hand[0], None)?;
    /// loaded.run_unwatched();
    /// assert_eq!(loaded.units().last().map(|dummy| dummy.hp()), Some(96));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn save(&self) -> String {
        self.save_with_note(String::new())
    }

    /// The same, with a text of the game's own in it, which only [`load_with_note`](Self::load_with_note) reads.
    pub fn save_with_note(&self, note: String) -> String {
        crate::save::write(&self.engine, self.waiting_camp(), note)
    }

    /// The battle that [`save`](Self::save) wrote.
    ///
    /// The content may have been patched since, unless paused or delayed work can get to a node, wire or
    /// setting that changed, or something still in play was deleted. A bundle that was exported after the save's
    /// own loads it in any case.
    ///
    /// ```
    /// # use cardwave_battle::{Battle, Content, LoadError, Setup};
    /// # let content = Content::from_bundle("Bundle(format: 1, project: (format: 1), definitions: [])")?;
    /// # let mut battle = Battle::start(Setup::new(&content).add_enemy("dummy")?, 7)?;
    /// # battle.run_unwatched();
    /// let save = battle.save();
    /// assert_eq!(Battle::load(&content, &save)?.turn(), battle.turn());
    /// assert!(matches!(Battle::load(&content, "not a save"), Err(LoadError::Unreadable { .. })));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn load(content: &Content, text: &str) -> Result<Self, LoadError> {
        Ok(Self::load_with_note(content, text)?.0)
    }

    /// The same, with the save's note, which is empty if it has none.
    pub fn load_with_note(content: &Content, text: &str) -> Result<(Self, String), LoadError> {
        let Loaded { engine, camp, note } = crate::save::read(content, text)?;
        let spare = || engine.world().course.map(|_| Self::empty(content).engine);
        Ok((
            Self { backstage: camp.or_else(spare).map(Box::new), engine, language: Default::default() },
            note,
        ))
    }

    /// Moves the battle onto new content, as a save and a load would. If that is refused, nothing has changed.
    pub fn reload(&mut self, content: &Content) -> Result<(), LoadError> {
        let mut reloaded = Self::load(content, &self.save())?;
        reloaded.engine.world_mut().take_sightings(self.engine.world_mut());
        // If the new content has lost this language, it is back in its own.
        _ = reloaded.set_language(self.language());
        *self = reloaded;
        Ok(())
    }
}
