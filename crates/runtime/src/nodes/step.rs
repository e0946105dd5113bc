//! The Step node.

use crate::catalog::{Class, Control, Field, NodeDecl, NodeKind};
use crate::compile::{Asker, Build, Output, Picking};
use crate::eval::{Eval, Input, SetTest};
use crate::graph::Literal;
use crate::value::{AsWord, Entity, List, Text, Type, Word};
use crate::wave::{Halt, Question, Wave};
use crate::world::World;
use crate::{ChoiceRequest, Exit, Flow};

pub(super) fn step<W: World>() -> NodeKind<W> {
    NodeDecl::flow(
        "step",
        "Step",
        "One part of an effect: picks its targets, runs its effect on them, then goes on to the next step.",
    )
    .synonyms(&["you may", "up to", "if you do", "then"])
    .control(Control::Nests)
    .pauses()
    .inferred(Class::Item, Type::entity(W::ENTITY_KINDS[0]))
    .input("candidates", Type::Any.list(), "What may be targeted.")
    .unwired("no target")
    .input("count", Type::Int, "How many targets. With no more candidates than this, nobody is asked.")
    .default(1)
    .setting("up_to", Type::Bool, "Fewer will do, and so will none.")
    .setting("optional", Type::Bool, "The player may decline the step.")
    .setting(
        "required",
        Type::Bool,
        "Required to continue: if it is declined or has no target, the later steps do not run.",
    )
    .input("prompt", Type::Text, "What the player is asked.")
    .for_players()
    .input("chooser", Type::ENTITY, "Who decides.")
    .unwired("the source")
    .advanced()
    .setting("untargeted", Type::Bool, "It picks without targeting, so nothing can forbid a pick.")
    .advanced()
    .set_test()
    .exit("effect", "Runs once, to its end, unless the step was declined or has no target.")
    .exit("next", "The next step.")
    .output("targets", Type::Any.list(), "What was picked. Later steps can read it too.")
    .compiled(compile_step)
    .shaped(|shape| {
        let is_on = |setting| shape.literal(setting) == Some(&Literal::Bool(true));
        let has_targets = shape.is_wired("candidates") || shape.set_value("candidates").is_some();
        let pauses = has_targets || is_on("optional");
        let control = if is_on("required") { Control::MayStop } else { Control::Nests };
        shape.meaning_mut().pauses = pauses;
        shape.meaning_mut().control = control;
    })
}

struct Step<W: World> {
    candidates: Input<W, List>,
    has_targets: bool,
    is_entity: bool,
    is_untargeted: bool,
    count: Input<W, i64>,
    prompt: Input<W, Text>,
    chooser: Input<W, Entity>,
    up_to: bool,
    optional: bool,
    required: bool,
    set_test: SetTest<W>,
    question: Question,
    targets: Output<List>,
    has_run: Output<bool>,
    effect: Exit,
    next: Exit,
}

fn compile_step<W: World>(node: &mut Build<'_, W>) {
    let has_targets = node.is_given("candidates");
    let ty = node.type_of("candidates").item().clone();
    // With no target, the question is whether to go ahead, and its one option is whoever's step it is.
    let candidates = if has_targets {
        node.input("candidates")
    } else {
        Input::computed(|eval| eval.list_of([eval.field::<Word>(Field::Host)]))
    };
    let step = Step {
        candidates,
        has_targets,
        is_entity: has_targets && matches!(ty, Type::Entity(_)),
        is_untargeted: node.setting("untargeted"),
        count: node.input("count"),
        prompt: node.input("prompt"),
        chooser: node.entity_or("chooser", Field::Source),
        up_to: node.setting("up_to"),
        optional: node.setting("optional"),
        required: node.setting("required"),
        set_test: SetTest::new(node, "targets"),
        question: node.question("pick", if has_targets { ty } else { Type::ENTITY }),
        targets: node.result("targets"),
        has_run: node.progress("has_run", &Type::Bool),
        effect: node.exit("effect"),
        next: node.exit("next"),
    };
    let picking = Picking {
        options: step.candidates.clone(),
        count: step.count.clone(),
        can_skip: step.optional || (step.up_to && has_targets),
        picked: step.targets.slot,
    };
    node.mark_asker(Asker { chooser: step.chooser.clone(), picking: Some(picking) });
    node.step(move |wave| step.run(wave));
}

impl<W: World> Step<W> {
    /// Called on arrival, with each answer, and after the effect.
    fn run(&self, wave: &mut Wave<'_, W>) -> Result<Flow, Halt> {
        if !wave.is_resumed() {
            wave.set(self.has_run, false);
        } else if wave.read(self.has_run) {
            return Ok(Flow::Go(self.next));
        }
        if self.has_targets && !self.set_test.allows_all() {
            self.pick_one_by_one(wave)
        } else {
            self.pick_at_once(wave)
        }
    }

    fn pick_at_once(&self, wave: &mut Wave<'_, W>) -> Result<Flow, Halt> {
        if wave.is_resumed() {
            let picked = wave.answer_to(self.question);
            return Ok(self.take_effect(wave, picked));
        }
        let options = wave.query(|eval| self.options(eval))?;
        let most = usize::try_from(wave.get(&self.count)?).unwrap_or(0);
        let can_skip = self.optional || (self.up_to && self.has_targets);
        let hides_something = self.is_entity && wave.must_ask_about(options);
        if most > 0 && (can_skip || options.len() > most || hides_something) {
            let fewest = if self.up_to { 1 } else { most };
            let request = self.request(wave, options)?.picks(fewest, most).can_skip(can_skip);
            return Ok(wave.ask(self.question, request));
        }
        Ok(self.take_effect(wave, options.slice(0, most)))
    }

    fn pick_one_by_one(&self, wave: &mut Wave<'_, W>) -> Result<Flow, Halt> {
        if wave.is_resumed() {
            let answer = wave.answer_to(self.question);
            if answer.is_empty() {
                let picked = wave.read(self.targets);
                return Ok(self.take_effect(wave, picked));
            }
            wave.append(self.targets, wave.item::<Word>(answer, 0));
        } else {
            wave.clear(self.targets);
        }
        let picked = wave.read(self.targets);
        let most = usize::try_from(wave.get(&self.count)?).unwrap_or(0);
        let next = wave.query(|eval| {
            let options = self.options(eval);
            let options = eval.distinct(options);
            // If there is no full set, it takes as many as it can.
            let needs_all = !self.up_to && self.set_test.can_pass(eval, options, most, most);
            let fewest = if needs_all { most } else { usize::from(!self.up_to) };
            self.set_test.next_picks(eval, options, picked, fewest, most)
        })?;
        let can_stop = next.can_stop || (picked.is_empty() && next.options.is_empty());
        let can_skip = (picked.is_empty() && self.optional) || (self.up_to && can_stop);
        let must_ask = can_skip && picked.len() < most && W::always_asks(wave.content());
        if next.options.is_empty() && !must_ask {
            return Ok(self.take_effect(wave, picked));
        }
        let request = self.request(wave, next.options)?.can_skip(can_skip);
        Ok(wave.ask(self.question, request))
    }

    fn options(&self, eval: &mut Eval<'_, W>) -> List {
        let all = eval.get(&self.candidates);
        eval.filter(all, |eval, item: Word| {
            let entity = Entity::from_word(item);
            !self.is_entity
                || (eval.world().is_alive(entity) && (self.is_untargeted || W::may_target(eval, entity)))
        })
    }

    fn request(&self, wave: &mut Wave<'_, W>, options: List) -> Result<ChoiceRequest, Halt> {
        Ok(ChoiceRequest::new(options, wave.get(&self.prompt)?, wave.get(&self.chooser)?))
    }

    fn take_effect(&self, wave: &mut Wave<'_, W>, picked: List) -> Flow {
        wave.set(self.targets, if self.has_targets { picked } else { List::default() });
        wave.set(self.has_run, true);
        match picked.is_empty() {
            false => Flow::Nest(self.effect),
            true if self.required => Flow::Go(Exit::STOP),
            true => Flow::Go(self.next),
        }
    }
}
