//! What the Ability node does each time control reaches it, or the chain takes its run up again.

use cardwave_runtime::{
    AsWord, ChoiceRequest, Entity, Exit, Field, Flow, Halt, List, Name, Output, Question, Text, Type,
};

use super::{Build, amount};
use crate::rules::abilities::{activation, bill, chain};
use crate::rules::{Input, Wave};
use crate::state::{BattleState, ChainRequest, Link};
use crate::tables::AbilityId;
use crate::tables::names::ABILITY;

const DONE: Result<Flow, Halt> = Ok(Flow::Go(Exit::STOP));

/// What the node was interrupted in. Saves hold these numbers.
#[derive(Clone, Copy)]
enum Wait {
    Nothing,
    Reactions,
    Targets,
    Host,
    Name,
}

pub(super) struct AbilityNode {
    own: AbilityId,
    keyword: Name,
    prompt: Input<Text>,
    parameter: Input<i64>,
    waits_for: Output<i64>,
    entities: Question,
    names: Question,
    targets: Output<List>,
    target: Output<Entity>,
    value: Output<i64>,
    cost: Exit,
    operation: Exit,
}

/// A response or a trigger that a player may pick.
struct Offer {
    host: Entity,
    ability: AbilityId,
    trigger: Option<u32>,
}

impl AbilityNode {
    pub(super) fn new(node: &mut Build<'_>, own: AbilityId) -> Self {
        Self {
            own,
            keyword: node.setting("keyword"),
            prompt: node.input("prompt"),
            parameter: node.input("parameter"),
            waits_for: node.progress("waits_for", &Type::Int),
            entities: node.question("thing", Type::ENTITY),
            names: node.question("name", Type::name(ABILITY)),
            targets: node.result("targets"),
            target: node.result("target"),
            value: node.result("value"),
            cost: node.exit("cost"),
            operation: node.exit("operation"),
        }
    }

    pub(super) fn run(&self, wave: &mut Wave<'_>) -> Result<Flow, Halt> {
        let request = wave.world().chain.progress.request;
        let last = wave.world().chain.links.last().copied();
        let waited = [Wait::Reactions, Wait::Targets, Wait::Host, Wait::Name]
            .into_iter()
            .find(|&wait| wave.read(self.waits_for) == wait as i64);
        wave.set(self.waits_for, Wait::Nothing as i64);
        match (waited.unwrap_or(Wait::Nothing), request, last.filter(|link| link.ability == self.own)) {
            (_, ChainRequest::Gather, Some(link)) if link.costs_reached == 0 => {
                wave.world_mut().chain.progress.request = ChainRequest::None;
                wave.park(link.ticket)?;
                Ok(Flow::Go(self.cost))
            }
            _ if !wave.is_resumed() => {
                activation::trigger(wave, self.own, self.keyword)?;
                DONE
            }
            (waited, ChainRequest::Order | ChainRequest::Respond, _) => {
                wave.reusing(|wave, offers| self.offer(wave, offers, waited, request))
            }
            (Wait::Nothing, ChainRequest::Pay, Some(link)) => {
                activation::pay(wave, &link)?;
                self.wait(wave, Wait::Reactions, Flow::Again)
            }
            (Wait::Reactions, _, Some(link)) => self.aim(wave, &link),
            (Wait::Targets, _, Some(link)) => {
                let picked = wave.answer_to(self.entities);
                self.set_targets(wave, &link, picked)
            }
            (_, ChainRequest::Resolve, Some(_)) => {
                let targets = wave.query(activation::remaining_targets)?;
                self.show_targets(wave, targets);
                Ok(Flow::Go(self.operation))
            }
            _ => DONE,
        }
    }

    fn wait(&self, wave: &mut Wave<'_>, wait: Wait, flow: Flow) -> Result<Flow, Halt> {
        wave.set(self.waits_for, wait as i64);
        Ok(flow)
    }

    fn aim(&self, wave: &mut Wave<'_>, link: &Link) -> Result<Flow, Halt> {
        let code = wave.content().ability(self.own);
        let Some(aim) = &code.aim else { return self.set_targets(wave, link, List::default()) };
        let most = amount(wave.get(&aim.count)?);
        let options = wave.query(|eval| bill::legal_targets(eval, code, link.host))?;
        if most == 0 || (options.len() <= most && !aim.up_to) {
            return self.set_targets(wave, link, options.slice(0, most));
        }
        let prompt = wave.get(&self.prompt)?;
        let prompt = prompt_or(wave, prompt, link.host, "Choose a target for")?;
        let flow = wave.ask(
            self.entities,
            ChoiceRequest::new(options, prompt, link.player)
                .picks(if aim.up_to { 1 } else { most }, most)
                .can_skip(aim.up_to),
        );
        self.wait(wave, Wait::Targets, flow)
    }

    fn set_targets(&self, wave: &mut Wave<'_>, link: &Link, picked: List) -> Result<Flow, Halt> {
        activation::set_targets(wave, picked);
        self.show_targets(wave, picked);
        let value = wave.get(&self.parameter)?;
        wave.set(self.value, value);
        if let Some(link) = wave.world_mut().chain.links.last_mut() {
            link.parameter = value;
        }
        // Parked again, so that the operation sees the outputs just set.
        wave.park(link.ticket)?;
        DONE
    }

    fn show_targets(&self, wave: &mut Wave<'_>, targets: List) {
        wave.set(self.target, wave.item(targets, 0));
        wave.set(self.targets, targets);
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
            ChainRequest::Respond => offers.extend(chain::responses(eval).map(|(host, ability)| Offer {
                host,
                ability,
                trigger: None,
            })),
            _ => offers.extend(chain::first_triggers(eval).map(|link| Offer {
                host: link.host,
                ability: link.ability,
                trigger: Some(link.ticket),
            })),
        })?;
        let Some(first) = offers.first() else { return DONE };
        let chooser = wave.world().controller_of(first.host);
        let can_skip = request == ChainRequest::Respond || tables.ability(first.ability).is_optional;
        let asking =
            |options, can_skip, prompt| ChoiceRequest::new(options, prompt, chooser).can_skip(can_skip);
        if matches!(waited, Wait::Nothing) {
            let options = distinct(wave, offers, |state, offer| state.anchor(offer.host))?;
            let prompt = match (request, can_skip) {
                (ChainRequest::Respond, _) => {
                    prompt_or(wave, Text::default(), wave.field(Field::Host), "Respond to")?
                }
                (_, true) => wave.query(|eval| eval.text_of("Use a triggered ability?"))?,
                (_, false) => wave.query(|eval| eval.text_of("Which trigger goes on the chain first?"))?,
            };
            let flow = wave.ask(self.entities, asking(options, can_skip, prompt));
            return self.wait(wave, Wait::Host, flow);
        }
        let entities = wave.answer_to(self.entities);
        let names = wave.answer_to(self.names);
        if entities.is_empty() {
            match request {
                ChainRequest::Respond => chain::pass(wave),
                _ => {
                    for ticket in offers.iter().filter_map(|offer| offer.trigger) {
                        chain::drop_trigger(wave, ticket);
                    }
                }
            }
            return DONE;
        }
        offers.retain(|offer| {
            wave.world().anchor(offer.host) == wave.item(entities, 0)
                && (matches!(waited, Wait::Host) || tables.ability(offer.ability).name == wave.item(names, 0))
        });
        let options = distinct(wave, offers, |_, offer| tables.ability(offer.ability).name)?;
        if options.len() > 1 {
            let prompt = prompt_or(wave, Text::default(), wave.item(entities, 0), "Choose an ability of")?;
            let flow = wave.ask(self.names, asking(options, false, prompt));
            return self.wait(wave, Wait::Name, flow);
        }
        match offers.first() {
            Some(&Offer { trigger: Some(ticket), .. }) => chain::activate_trigger(wave, ticket),
            Some(&Offer { host, ability, .. }) => chain::activate(wave, host, ability),
            None => {}
        }
        DONE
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
