use cardwave_host::shapes::{Action, EntityId};
use cardwave_host::{Content, Decimal, Game, Refusal};
use godot::prelude::*;

use crate::variants::{error_text, to_variant};
use crate::{CardwaveContent, NO_BUNDLE};

#[derive(GodotClass)]
#[class(init, tool, base = RefCounted)]
struct CardwaveGame {
    game: Option<Game>,
    /// That of the last refusal.
    #[var]
    refusal_code: GString,
}

const NO_BATTLE: &str = "no battle has begun";

fn content_of(content: &Gd<CardwaveContent>) -> Result<Content, String> {
    content.bind().content.clone().ok_or_else(|| NO_BUNDLE.to_owned())
}

/// 0 sees everything.
fn viewing(viewer: u32) -> Option<EntityId> {
    (viewer != 0).then_some(EntityId(viewer))
}

impl CardwaveGame {
    fn begin<E: ToString>(
        &mut self,
        content: &Gd<CardwaveContent>,
        begin: impl FnOnce(&Content) -> Result<Game, E>,
    ) -> String {
        let begun =
            content_of(content).and_then(|content| begin(&content).map_err(|error| error.to_string()));
        error_text(begun.map(|game| self.game = Some(game)))
    }

    fn give(&mut self, input: impl FnOnce(&mut Game) -> Result<(), Refusal>) -> String {
        let outcome = self.game.as_mut().map(input);
        self.refusal_code =
            outcome.as_ref().and_then(|it| it.as_ref().err()).map_or("", Refusal::code).into();
        match (outcome, &self.game) {
            (Some(outcome), Some(game)) => error_text(outcome.map_err(|refusal| game.explain(&refusal))),
            _ => NO_BATTLE.to_owned(),
        }
    }

    /// Null if no battle has begun.
    fn ask<T: serde::Serialize>(&mut self, question: impl FnOnce(&mut Game) -> T) -> Variant {
        to_variant(&self.game.as_mut().map(question))
    }
}

#[godot_api]
impl CardwaveGame {
    #[func]
    fn start(&mut self, content: Gd<CardwaveContent>, setup: String, seed: i64) -> String {
        self.begin(&content, |content| Game::start(content, &setup, seed as u64))
    }

    #[func]
    fn load_save(&mut self, content: Gd<CardwaveContent>, save: String) -> String {
        self.begin(&content, |content| Game::load(content, &save))
    }

    #[func]
    fn reload(&mut self, content: Gd<CardwaveContent>) -> String {
        let Some(game) = &mut self.game else { return NO_BATTLE.to_owned() };
        content_of(&content).map_or_else(|error| error, |content| error_text(game.reload(&content)))
    }

    #[func]
    fn set_language(&mut self, language: String) -> String {
        self.game.as_mut().map_or(NO_BATTLE.to_owned(), |game| error_text(game.set_language(&language)))
    }

    #[func]
    fn save(&mut self) -> String {
        self.game.as_mut().map(Game::save).unwrap_or_default()
    }

    #[func]
    fn recording(&mut self) -> String {
        self.game.as_mut().and_then(Game::recording).unwrap_or_default()
    }

    /// Lets time pass, runs the wave, and gives what it awaits.
    #[func]
    fn run(&mut self, seconds: f64) -> Variant {
        self.ask(|game| {
            game.tick(Decimal::from_f64(seconds).unwrap_or_default());
            game.run(u64::MAX)
        })
    }

    #[func]
    fn take_events(&mut self, viewer: u32) -> Variant {
        self.ask(|game| {
            let events = game.events(viewing(viewer));
            game.clear_events();
            events
        })
    }

    #[func]
    fn state(&mut self, viewer: u32) -> Variant {
        self.ask(|game| game.state(viewing(viewer)))
    }

    #[func]
    fn entity(&mut self, viewer: u32, entity: u32, target: u32) -> Variant {
        self.ask(|game| game.thing(viewing(viewer), EntityId(entity), EntityId(target)))
    }

    #[func]
    fn deck(&mut self, viewer: u32) -> Variant {
        self.ask(|game| game.deck(EntityId(viewer)))
    }

    #[func]
    fn actions(&mut self) -> Variant {
        self.ask(|game| game.actions())
    }

    #[func]
    fn preview(&mut self, subject: u32, target: u32) -> Variant {
        self.ask(|game| game.preview(EntityId(subject), EntityId(target)).ok())
    }

    #[func]
    fn think(&mut self, budget: u32, slice: u32) -> Variant {
        self.ask(|game| game.think(budget, slice).ok())
    }

    #[func]
    fn carry_over(&mut self) -> Variant {
        self.ask(|game| game.battle().carry_over().ok())
    }

    /// `action` is JSON. Here and in `choose`, a `player` of 0 is whoever is to decide.
    #[func]
    fn act(&mut self, action: String, player: u32) -> String {
        match (serde_json::from_str::<Action>(&action), viewing(player)) {
            (Ok(action), Some(player)) => self.give(|game| game.act_as(player, action)),
            (Ok(action), None) => self.give(|game| game.act(action)),
            (Err(error), _) => {
                self.refusal_code = GString::new();
                format!("that is no action: {error}")
            }
        }
    }

    #[func]
    fn choose(&mut self, picks: PackedInt32Array, player: u32) -> String {
        let picks =
            Vec::from_iter(picks.as_slice().iter().map(|&pick| usize::try_from(pick).unwrap_or(usize::MAX)));
        self.give(|game| match viewing(player) {
            Some(player) => game.choose_as(player, &picks),
            None => game.choose(&picks),
        })
    }

    #[func]
    fn concede(&mut self, player: u32) -> String {
        self.give(|game| game.concede(EntityId(player)))
    }

    #[func]
    fn discard_potion(&mut self, potion: u32) -> String {
        self.give(|game| game.discard_potion(EntityId(potion)))
    }

    #[func]
    fn move_item(&mut self, item: u32, place: u32) -> String {
        self.give(|game| game.move_item(EntityId(item), place as usize))
    }

    #[func]
    fn hold(&mut self, gate: String) {
        self.ask(|game| game.hold(&gate));
    }

    #[func]
    fn release(&mut self, gate: String) {
        self.ask(|game| game.release(&gate));
    }
}
