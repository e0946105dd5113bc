//! The Response Window node.

use cardwave_runtime::{
    Category, Control, Entity, Exit, Flow, Halt, List, Name, NodeDecl, Output, SetTest, Type,
};

use super::offers::{Asking, DONE};
use super::{Build, Node, marks};
use crate::rules::abilities::code::{AbilityCode, Admits, Aim, CategoryPart, Playing};
use crate::rules::abilities::windows;
use crate::rules::{Input, Wave};
use crate::state::ChainRequest;
use crate::tables::AbilityId;
use crate::tables::names::{ABILITY, CATEGORY, UNIT};

pub(super) fn node() -> Node {
    NodeDecl::flow(
        "response_window",
        "Response Window",
        "Waits here while triggers resolve and players respond, until both pass. They see it as a link, \
         which they can redirect or negate.",
    )
    .marked(marks::GIVES_NAMES)
    .category(Category::Abilities)
    .control(Control::MayStop)
    .pauses()
    .synonyms(&["priority", "block step", "counter step", "blocker", "before damage", "settle deaths"])
    .setting("name", Type::Text, "What players are asked to respond to.")
    .for_players()
    .unwired("its id")
    .setting("categories", Type::name(CATEGORY).list(), "What Chain Link says of it, such as `block_step`.")
    .input("amount", Type::Int, "The amount of each of those categories.")
    .advanced()
    .input("aimed_at", UNIT.list(), "Its targets.")
    .input("candidates", UNIT.list(), "Whom it may be redirected to.")
    .unwired("any unit")
    .advanced()
    .input("first", UNIT, "Who is asked first.")
    .unwired("the other side")
    .advanced()
    .options::<Admits>(
        "admits",
        "With `triggers`, deaths are settled and triggers resolve, but nobody responds. With \
             `responses`, triggers that were already waiting go on waiting. With `one_chain`, it closes once a chain has resolved above it. With `at_once`, only Abilities with that setting respond, as for making energy before a payment.",
    )
    .advanced()
    .exit("out", "Runs once both have passed.")
    .exit("negated", "Runs instead if it was negated.")
    .output("targets", UNIT.list(), "Its targets after any redirects, less any that have gone.")
    .output("target", UNIT, "The first of them.")
    .compiled(compile)
}

/// Which copy of the run this is, and how far it has come. Saves hold these numbers.
#[derive(Clone, Copy)]
enum Role {
    /// It waits for paths that paused before it, since one of them may have a window open.
    Queueing,
    /// The parked copy, which asks for responses.
    Link,
    /// The run itself, which waits for the window to close.
    Waiting,
}

struct Window {
    own: AbilityId,
    aimed_at: Input<List>,
    first: Input<Entity>,
    asking: Asking,
    role: Output<i64>,
    link: Output<i64>,
    targets: Output<List>,
    target: Output<Entity>,
    out: Exit,
    negated: Exit,
}

fn compile(node: &mut Build<'_>) {
    let id = node.node_id();
    let own = AbilityId(node.content().abilities.len() as u32);
    let title = node
        .literal("name")
        .map(|name| name.plain())
        .filter(|name| !name.is_empty())
        .unwrap_or_else(|| id.to_owned());
    let amount = node.input("amount");
    let categories: Vec<Name> = node.setting_items("categories");
    let candidates = if node.is_given("candidates") {
        node.input("candidates")
    } else {
        Input::computed(|eval| eval.list_of(eval.world().lines.iter().flatten().copied()))
    };
    let test = SetTest::allowing_all(node, "targets");
    let code = AbilityCode {
        id: own,
        graph: node.graph(),
        node: id.to_owned(),
        name: node.name(ABILITY, &title),
        title,
        played: None,
        activated: None,
        keyword: None,
        plays: Playing::No,
        price: None,
        ends_in: None,
        is_immediate: false,
        is_unanswerable: false,
        replaces: false,
        has_negated_exit: false,
        can_miss_timing: false,
        is_secret: false,
        admits: node.option("admits"),
        speed: 1,
        is_optional: false,
        is_battle: false,
        pays_by_effect: false,
        is_oath: false,
        limit: None,
        most_uses: Input::constant(0),
        condition: Input::constant(true),
        costs: Vec::new(),
        has_price_node: false,
        discounting_cost: None,
        cost_conditions: Vec::new(),
        aim: Some(Aim {
            first_candidate: None,
            candidates,
            count: Input::constant(1),
            up_to: true,
            at_least: 0,
            test,
            chosen_cost: None,
            paid_cost: None,
        }),
        sources: Vec::new(),
        has_short_bill: false,
        reads_amounts: false,
        requires: Input::constant(true),
        parameter: None,
        categories: categories
            .into_iter()
            .map(|category| CategoryPart::new(category, amount.clone()))
            .collect(),
    };
    node.content_mut().add_ability(code);
    let window = Window {
        own,
        aimed_at: node.input("aimed_at"),
        first: node.input("first"),
        asking: Asking::new(node),
        role: node.progress("role", &Type::Int),
        link: node.progress("link", &Type::Int),
        targets: node.result("targets"),
        target: node.result("target"),
        out: node.exit("out"),
        negated: node.exit("negated"),
    };
    node.step(move |wave| window.run(wave));
}

impl Window {
    fn run(&self, wave: &mut Wave<'_>) -> Result<Flow, Halt> {
        let role = wave.read(self.role);
        if !wave.is_resumed() || role == Role::Queueing as i64 {
            return self.open(wave);
        }
        if role == Role::Waiting as i64 {
            return self.close(wave);
        }
        let waited = self.asking.take_wait(wave);
        match wave.world().chain.progress.request {
            request @ (ChainRequest::Order | ChainRequest::Respond) => {
                self.asking.serve(wave, waited, request)
            }
            _ => DONE,
        }
    }

    fn open(&self, wave: &mut Wave<'_>) -> Result<Flow, Halt> {
        if wave.world().turn.outcome.is_some() || wave.is_silenced() {
            return Ok(Flow::Go(self.out));
        }
        wave.after_pauses();
        if wave.is_interrupted() {
            wave.set(self.role, Role::Queueing as i64);
            return Ok(Flow::Again);
        }
        let aimed_at = wave.get(&self.aimed_at)?;
        let aimed_at = wave.query(|eval| eval.distinct(aimed_at))?;
        let first = wave.get(&self.first)?;
        wave.set(self.role, Role::Link as i64);
        let link = windows::open(wave, self.own, aimed_at, first)?;
        wave.set(self.role, Role::Waiting as i64);
        wave.set(self.link, link);
        Ok(Flow::Again)
    }

    fn close(&self, wave: &mut Wave<'_>) -> Result<Flow, Halt> {
        let link = wave.read(self.link);
        let closed = windows::close(wave, link)?;
        let targets = closed.unwrap_or_default();
        wave.set(self.target, wave.item(targets, 0));
        wave.set(self.targets, targets);
        // The rules must go on even if a fault has cut the window short.
        Ok(Flow::Go(if closed.is_some() || wave.is_silenced() { self.out } else { self.negated }))
    }
}
