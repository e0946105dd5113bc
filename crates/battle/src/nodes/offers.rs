//! Asking a player for a response, or for the next trigger. The run of the last link does that for the chain.

use cardwave_runtime::{
    AsWord, ChoiceRequest, Entity, Exit, Field, Flow, Halt, List, Output, Question, Text, Type,
};

use super::Build;
use crate::rules::Wave;
use crate::rules::abilities::{chain, legality};
use crate::state::{BattleState, ChainRequest};
use crate::tables::AbilityId;
use crate::tables::names::ABILITY;

pub(super) const USE_TRIGGER: &str = "Use a triggered ability?";

pub(super) const DONE: Result<Flow, Halt> = Ok(Flow::Go(Exit::STOP));

/// What a link's node was interrupted in. Saves hold these numbers.
#[derive(Clone, Copy)]
pub(super) enum Wait {
    Nothing,
    Reactions,
    Targets,
    Host,
    Name,
    /// For which way a card is played.
    Way,
    /// For whether a replacement is used.
    Consent,
}

/// A response or a trigger that a player may pick.
struct Offer {
    host: Entity,
    player: Entity,
    ability: AbilityId,
    trigger: Option<u32>,
}

/// The questions that a link's node can ask.
pub(super) struct Asking {
    waits_for: Output<i64>,
    pub(super) entities: Question,
    names: Question,
}

impl Asking {
    pub(super) fn new(node: &mut Build<'_>) -> Self {
        Self {
            waits_for: node.progress("waits_for", &Type::Int),
            entities: node.question("thing", Type::ENTITY),
            names: node.question("name", Type::name(ABILITY)),
        }
    }

    #[inline]
    pub(super) fn wait(&self, wave: &mut Wave<'_>, wait: Wait, flow: Flow) -> Result<Flow, Halt> {
        wave.set(self.waits_for, wait as i64);
        Ok(flow)
    }

    /// What the node has waited for, which it then no longer does.
    #[inline]
    pub(super) fn take_wait(&self, wave: &mut Wave<'_>) -> Wait {
        let saved = wave.read(self.waits_for);
        if saved == Wait::Nothing as i64 {
            return Wait::Nothing;
        }
        wave.set(self.waits_for, Wait::Nothing as i64);
        let all = [Wait::Reactions, Wait::Targets, Wait::Host, Wait::Name, Wait::Way, Wait::Consent];
        all.into_iter().find(|&wait| saved == wait as i64).unwrap_or(Wait::Nothing)
    }

    pub(super) fn serve(
        &self,
        wave: &mut Wave<'_>,
        waited: Wait,
        request: ChainRequest,
    ) -> Result<Flow, Halt> {
        if !matches!(waited, Wait::Nothing | Wait::Way) && wave.answer_to(self.entities).is_empty() {
            return decline(wave, request);
        }
        wave.reusing(|wave, offers| self.offer(wave, offers, waited, request))
    }

    /// Asks a question that has no options, so that the other player cannot tell.
    fn offer_nothing(&self, wave: &mut Wave<'_>, waited: Wait, request: ChainRequest) -> Result<Flow, Halt> {
        if !matches!(waited, Wait::Nothing) {
            return decline(wave, request);
        }
        let (prompt, chooser) = if request == ChainRequest::Respond {
            (response_prompt(wave)?, responder(wave))
        } else {
            wave.query(|eval| {
                (
                    eval.text_of(USE_TRIGGER),
                    chain::first_triggers(eval).next().map(|link| link.player).unwrap_or_default(),
                )
            })?
        };
        let flow =
            wave.ask(self.entities, ChoiceRequest::new(List::default(), prompt, chooser).can_skip(true));
        self.wait(wave, Wait::Host, flow)
    }

    /// Asks for a card or unit, and then for one of its abilities if it offers several.
    fn offer(
        &self,
        wave: &mut Wave<'_>,
        offers: &mut Vec<Offer>,
        waited: Wait,
        request: ChainRequest,
    ) -> Result<Flow, Halt> {
        let tables = wave.content();
        offers.clear();
        wave.query(|eval| match request {
            ChainRequest::Respond => eval.reusing(|eval, responses| {
                chain::list_responses(eval, responses);
                offers.extend(responses.iter().map(|&(host, ability)| Offer {
                    host,
                    player: eval.world().controller_of(host),
                    ability,
                    trigger: None,
                }));
            }),
            _ => offers.extend(
                chain::first_triggers(eval).filter(|link| legality::holds_for_trigger(eval, link)).map(
                    |link| Offer {
                        host: link.host,
                        player: link.player,
                        ability: link.ability,
                        trigger: Some(link.ticket),
                    },
                ),
            ),
        })?;
        let Some(first) = offers.first() else {
            return self.offer_nothing(wave, waited, request);
        };
        let chooser = first.player;
        let are_optional = offers.iter().all(|offer| tables.ability(offer.ability).is_optional);
        let can_skip = request == ChainRequest::Respond || are_optional;
        let asking =
            |options, can_skip, prompt| ChoiceRequest::new(options, prompt, chooser).can_skip(can_skip);
        let host = first.host;
        let is_one_play = offers.len() > 1
            && wave.world().chain.awaits(host)
            && offers
                .iter()
                .all(|offer| offer.host == host && tables.ability(offer.ability).played.is_some());
        if matches!(waited, Wait::Nothing) && !is_one_play {
            let options = distinct(wave, offers, |state, offer| state.anchor(offer.host))?;
            let prompt = match (request, can_skip) {
                (ChainRequest::Respond, _) => response_prompt(wave)?,
                (_, true) => wave.query(|eval| eval.text_of(USE_TRIGGER))?,
                (_, false) => wave.query(|eval| eval.text_of("Which trigger goes on the chain first?"))?,
            };
            let flow = wave.ask(self.entities, asking(options, can_skip, prompt));
            return self.wait(wave, Wait::Host, flow);
        }
        let entities = wave.answer_to(self.entities);
        let holder = if is_one_play { host } else { wave.item(entities, 0) };
        let names = wave.answer_to(self.names);
        let name = matches!(waited, Wait::Name | Wait::Way).then(|| wave.item(names, 0));
        offers.retain(|offer| {
            wave.world().anchor(offer.host) == holder
                && name.is_none_or(|name| tables.ability(offer.ability).name == name)
        });
        let options = distinct(wave, offers, |_, offer| tables.ability(offer.ability).name)?;
        if options.len() > 1 {
            let prompt = prompt_or(wave, Text::default(), holder, "Choose an ability of")?;
            let flow = wave.ask(self.names, asking(options, false, prompt));
            return self.wait(wave, if is_one_play { Wait::Way } else { Wait::Name }, flow);
        }
        match offers.first() {
            Some(&Offer { trigger: Some(ticket), .. }) => chain::activate_trigger(wave, ticket),
            Some(&Offer { host, ability, .. }) => chain::activate(wave, host, ability),
            None => {}
        }
        DONE
    }
}

fn decline(wave: &mut Wave<'_>, request: ChainRequest) -> Result<Flow, Halt> {
    match request {
        ChainRequest::Respond => chain::pass(wave),
        _ => chain::decline_triggers(wave)?,
    }
    DONE
}

fn responder(wave: &Wave<'_>) -> Entity {
    wave.world().leader(wave.world().chain.progress.responder)
}

fn response_prompt(wave: &mut Wave<'_>) -> Result<Text, Halt> {
    match wave.world().chain.links.last().filter(|link| link.outer.is_some()).map(|link| link.ability) {
        Some(window) => {
            wave.query(|eval| eval.text_of_all(&["Respond to ", &eval.content().ability(window).title]))
        }
        None => prompt_or(wave, Text::default(), wave.field(Field::Host), "Respond to"),
    }
}

fn distinct<T: AsWord>(
    wave: &mut Wave<'_>,
    offers: &[Offer],
    item: impl Fn(&BattleState, &Offer) -> T,
) -> Result<List, Halt> {
    wave.query(|eval| {
        let state = eval.world();
        let all = eval.list_of(offers.iter().map(|offer| item(state, offer)));
        eval.distinct(all)
    })
}

/// The designer's prompt, or else some words and the name of a card or unit.
pub(super) fn prompt_or(wave: &mut Wave<'_>, prompt: Text, host: Entity, words: &str) -> Result<Text, Halt> {
    wave.query(|eval| {
        let tables = eval.content();
        let state = eval.world();
        match eval.length_of(prompt) {
            0 => eval.text_of_all(&[words, " ", &tables.info(state.entity(state.anchor(host)).graph).title]),
            _ => prompt,
        }
    })
}
