//! What the Ability node does each time control reaches it, or the chain takes its run up again.

use std::ops::RangeInclusive;

use cardwave_runtime::{ChoiceRequest, Entity, Exit, Field, Flow, Halt, List, Name, Output, Text};

use super::offers::{Asking, DONE, USE_TRIGGER, Wait, prompt_or};
use super::wiring::Wiring;
use super::{Build, amount, marks};
use crate::definition::Ruling;
use crate::rules::abilities::code::MOST_COSTS;
use crate::rules::abilities::{activation, bill, fights, replacing, target_groups};
use crate::rules::{Input, Wave};
use crate::state::{ChainRequest, GameEvent, Link};
use crate::tables::AbilityId;

pub(super) struct AbilityNode {
    own: AbilityId,
    keyword: Name,
    prompt: Input<Text>,
    parameter: Input<i64>,
    asking: Asking,
    targets: Output<List>,
    target: Output<Entity>,
    value: Output<i64>,
    cost: Exit,
    operation: Exit,
    negated: Exit,
    /// Of each More Targets, its place among the costs and its output.
    groups: Vec<(u8, Output<List>)>,
}

impl AbilityNode {
    pub(super) fn new(node: &mut Build<'_>, own: AbilityId) -> Self {
        Self {
            own,
            keyword: node.setting("keyword"),
            prompt: node.input("prompt"),
            parameter: node.input("parameter"),
            asking: Asking::new(node),
            targets: node.result("targets"),
            target: node.result("target"),
            value: node.result("value"),
            cost: node.exit("cost"),
            operation: node.exit("operation"),
            negated: node.exit("negated"),
            groups: groups_of(node),
        }
    }

    pub(super) fn run(&self, wave: &mut Wave<'_>) -> Result<Flow, Halt> {
        let waited = self.asking.take_wait(wave);
        let chain = &wave.world().chain;
        let request = chain.progress.request;
        let own_link = chain.links.last().filter(|link| link.ability == self.own);
        if request == ChainRequest::Gather
            && let Some(&Link { ticket, costs_reached: 0, .. }) = own_link
        {
            wave.world_mut().chain.progress.request = ChainRequest::None;
            wave.park(ticket)?;
            return Ok(Flow::Go(self.cost));
        }
        if !wave.is_resumed() {
            return self.trigger(wave);
        }
        if matches!(waited, Wait::Consent) {
            if !wave.answer_to(self.asking.entities).is_empty() {
                replacing::begin(wave, self.own)?;
            }
            return DONE;
        }
        if matches!(request, ChainRequest::Order | ChainRequest::Respond) {
            return self.asking.serve(wave, waited, request);
        }
        let Some(&link) = own_link else { return DONE };
        match (waited, request) {
            (Wait::Nothing, ChainRequest::Pay) => {
                if !link.is_copy {
                    activation::pay(wave, &link)?;
                }
                wave.clear(self.targets);
                self.asking.wait(wave, Wait::Reactions, Flow::Again)
            }
            (Wait::Reactions, _) => self.aim(wave, &link),
            (Wait::Targets, _) => self.take_answer(wave, &link),
            (_, ChainRequest::Resolve) => self.resolve(wave, &link),
            _ => DONE,
        }
    }

    #[inline(never)]
    fn trigger(&self, wave: &mut Wave<'_>) -> Result<Flow, Halt> {
        let code = wave.content().ability(self.own);
        if !code.replaces {
            activation::trigger(wave, self.own, self.keyword)?;
        } else if code.is_optional {
            return self.offer_replacement(wave);
        } else {
            replacing::begin(wave, self.own)?;
        }
        DONE
    }

    /// With no options, the question opens only in a project that always asks.
    fn offer_replacement(&self, wave: &mut Wave<'_>) -> Result<Flow, Halt> {
        let host = wave.field(Field::Host);
        let holder = replacing::is_legal(wave, self.own)?.then(|| wave.world().anchor(host));
        let (options, prompt) = wave.query(|eval| (eval.list_of(holder), eval.text_of(USE_TRIGGER)))?;
        let request = ChoiceRequest::new(options, prompt, wave.world().controller_of(host)).can_skip(true);
        let flow = wave.ask(self.asking.entities, request);
        self.asking.wait(wave, Wait::Consent, flow)
    }

    fn resolve(&self, wave: &mut Wave<'_>, link: &Link) -> Result<Flow, Halt> {
        let mut targets = wave.query(|eval| activation::final_targets(eval, link))?;
        if !self.groups.is_empty() && self.show_groups(wave, link)? {
            targets.get_or_insert_default();
        }
        if link.negated.is_some() {
            self.show_targets(wave, targets.unwrap_or_default());
            return Ok(Flow::Go(self.negated));
        }
        let Some(targets) = targets else {
            let links = &mut wave.world_mut().chain.links;
            let number = links.len();
            links[number - 1].has_fizzled = true;
            wave.emit(|| GameEvent::LinkFizzled { link: number, host: link.host });
            return DONE;
        };
        self.show_targets(wave, targets);
        Ok(Flow::Go(self.operation))
    }

    /// Gives each More Targets those that it still has. True if the link goes on for their sake.
    #[cold]
    fn show_groups(&self, wave: &mut Wave<'_>, link: &Link) -> Result<bool, Halt> {
        let mut has_any = false;
        for &(group, output) in &self.groups {
            let left = wave.query(|eval| target_groups::final_targets(eval, link, group))?;
            wave.set(output, left);
            has_any |= !left.is_empty();
        }
        Ok(has_any && !fights::is_called_off(wave.world(), wave.content(), link))
    }

    /// Asks for the targets: all at once, or the next if the set has a test.
    fn aim(&self, wave: &mut Wave<'_>, link: &Link) -> Result<Flow, Halt> {
        let code = wave.content().ability(self.own);
        let Some(aim) = &code.aim else { return self.go_without_targets(wave, link) };
        let most = amount(wave.get(&aim.count)?);
        let options = wave.query(|eval| bill::legal_targets(eval, code, link.host))?;
        if let Some(wanted) = activation::unasked_target(wave, link) {
            return self.aim_unasked(wave, link, options, most, wanted);
        }
        if aim.test.allows_all() {
            if most == 0
                || (options.len() <= aim.fewest(most) && !aim.is_optional() && !wave.must_ask_about(options))
            {
                return self.set_targets(wave, link, options.slice(0, most));
            }
            return self.ask(wave, link, options, aim.fewest(most)..=most, aim.is_optional());
        }
        let picked = wave.read(self.targets);
        let fewest = aim.fewest(most);
        let next = wave.query(|eval| aim.test.next_picks(eval, options, picked, fewest, most))?;
        let can_skip = if picked.is_empty() { aim.is_optional() } else { aim.up_to && next.can_stop };
        let must_ask = can_skip && picked.len() < most && wave.content().follows(Ruling::AlwaysAsk);
        if next.options.is_empty() && !must_ask {
            return self.set_targets(wave, link, picked);
        }
        self.ask(wave, link, next.options, 1..=1, can_skip)
    }

    /// Picks as many as it can: `wanted` if that may be picked, and the rest at random.
    #[cold]
    fn aim_unasked(
        &self,
        wave: &mut Wave<'_>,
        link: &Link,
        options: List,
        most: usize,
        wanted: Entity,
    ) -> Result<Flow, Halt> {
        let Some(aim) = &wave.content().ability(self.own).aim else { return DONE };
        let fewest = aim.fewest(most);
        loop {
            wave.charge(options.len() as u64)?;
            let picked = wave.read(self.targets);
            let next = wave.query(|eval| aim.test.next_picks(eval, options, picked, fewest, most))?.options;
            if next.is_empty() {
                return self.set_targets(wave, link, picked);
            }
            let place = wave.items::<Entity>(next).position(|option| option == wanted);
            let place = place.unwrap_or_else(|| wave.world_mut().dice.effects.below(next.len()));
            wave.append(self.targets, wave.item::<Entity>(next, place));
        }
    }

    fn ask(
        &self,
        wave: &mut Wave<'_>,
        link: &Link,
        options: List,
        picks: RangeInclusive<usize>,
        can_skip: bool,
    ) -> Result<Flow, Halt> {
        let prompt = wave.get(&self.prompt)?;
        let prompt = prompt_or(wave, prompt, link.host, "Choose a target for")?;
        let request = ChoiceRequest::new(options, prompt, link.player)
            .picks(*picks.start(), *picks.end())
            .can_skip(can_skip);
        let flow = wave.ask(self.asking.entities, request);
        self.asking.wait(wave, Wait::Targets, flow)
    }

    fn take_answer(&self, wave: &mut Wave<'_>, link: &Link) -> Result<Flow, Halt> {
        let answer = wave.answer_to(self.asking.entities);
        if wave.content().ability(self.own).aim.as_ref().is_none_or(|aim| aim.test.allows_all()) {
            return self.set_targets(wave, link, answer);
        }
        if answer.is_empty() {
            let picked = wave.read(self.targets);
            return self.set_targets(wave, link, picked);
        }
        wave.append(self.targets, wave.item::<Entity>(answer, 0));
        self.aim(wave, link)
    }

    fn go_without_targets(&self, wave: &mut Wave<'_>, link: &Link) -> Result<Flow, Halt> {
        if !self.groups.is_empty() || self.parameter.as_constant() != Some(0) {
            return self.set_targets(wave, link, List::default());
        }
        // It has no output to set, so its parked run will do as it is.
        activation::set_targets(wave, List::default());
        DONE
    }

    fn set_targets(&self, wave: &mut Wave<'_>, link: &Link, picked: List) -> Result<Flow, Halt> {
        activation::set_targets(wave, picked);
        if !self.groups.is_empty() {
            target_groups::aim(wave, link);
        }
        let aimed = wave.query(activation::remaining_targets)?;
        self.show_targets(wave, aimed);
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
}

fn groups_of(node: &mut Build<'_>) -> Vec<(u8, Output<List>)> {
    let wiring = Wiring::new(node.source_graph());
    let costs = (0..).zip(wiring.costs(node.node_id()).take(MOST_COSTS));
    let groups = costs.filter(|(_, cost)| wiring.is_marked(cost, marks::AIMS));
    groups.filter_map(|(place, cost)| Some((place, node.visit(cost, |it| it.result("targets"))?))).collect()
}
