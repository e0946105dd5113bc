//! The Before nodes, and the actions that change what they were offered.

use cardwave_runtime::tooling::secrets;
use cardwave_runtime::{
    Category, ChoiceRequest, Entity, Field, Flow, Halt, Name, NodeDecl, Options, Question, Text, Trigger,
    Type, World,
};

use super::hearing::{About, Filter, Hearing, Whose, always, hear, matching, of_kind, tagged};
use super::offers::{DONE, prompt_or};
use super::triggers::{applied_filter, with_applier};
use super::wiring::Wiring;
use super::{Build, Node, ZONE, marks};
use crate::definition::Ruling;
use crate::rules::{Wave, moving, pending, replacement_order};
use crate::state::signal::Signal;
use crate::state::{BattleState, Negation, PendingAction, args};
use crate::tables::names::{CARD, UNIT};

pub(super) fn all() -> Vec<Node> {
    vec![
        before_damage(),
        before_gain(Signal::BeforeHeal, "before_heal", "Before Heal", "A unit is about to be healed."),
        before_gain(Signal::BeforeBlock, "before_block", "Before Block", "A unit is about to gain block."),
        before_status(),
        before_move(),
        before_death(),
        before_negation(),
        before_defeat(),
        cancel(),
        edit(),
        redirect(),
    ]
}

fn replacing(decl: NodeDecl) -> NodeDecl {
    decl.category(Category::Replacements)
        .marked(marks::REPLACES)
        .synonyms(&["instead", "prevent", "would"])
        .hearing(Whose::Own)
}

fn replacement(decl: NodeDecl, signal: Signal, about: About, filter: fn(&mut Build<'_>) -> Filter) -> Node {
    replacing(decl).compiled(move |node| {
        let filter = filter(node);
        let trigger = hear(node, signal.channel(), about, filter);
        listen(node, trigger);
    })
}

/// Where players order replacements, a Before node has a step of its own, in which it may be the one to ask.
fn listen(node: &mut Build<'_>, trigger: Trigger<BattleState>) {
    if node.content().follows(Ruling::PlayersOrderReplacements) {
        node.begin_with_step();
        let question = node.question("first", Type::ENTITY);
        let out = node.exit("out");
        node.step(move |wave| match pending::disputed(wave) {
            Some(action) => ask_for_order(wave, question, &action),
            None => Ok(Flow::Go(out)),
        });
    }
    node.listen(trigger);
}

fn ask_for_order(wave: &mut Wave<'_>, question: Question, action: &PendingAction) -> Result<Flow, Halt> {
    if wave.is_resumed() {
        let answer = wave.answer_to(question);
        let picked = wave.item(answer, 0);
        replacement_order::settle_dispute(wave, action, picked);
        return DONE;
    }
    let options = replacement_order::open_dispute(wave, action)?;
    let subject = action.subject();
    let prompt = if wave.world().is_secret(wave.content(), subject) {
        wave.query(|eval| eval.text_of("Choose what applies first"))?
    } else {
        prompt_or(wave, Text::default(), subject, "Choose what applies first to")?
    };
    let chooser = wave.world().controller_of(subject);
    Ok(wave.ask(question, ChoiceRequest::new(options, prompt, chooser)))
}

fn before_damage() -> Node {
    let decl = NodeDecl::entry(
        "before_damage",
        "Before Damage",
        "A unit is about to take damage. Each replacement gets one turn at an action.",
    )
    .kind_filter("any")
    .unit("Who would take it.")
    .context("attacker", Field::Target, UNIT, "Who would deal it.")
    .context("amount", args::Damage::AMOUNT, Type::Int, "How much, after modifiers and before block.")
    .context("card", Field::Card, CARD, "The card that would deal it, if any.")
    .advanced();
    replacement(decl, Signal::BeforeDamage, About::Unit, |node| of_kind(node, args::Damage::KIND))
}

fn before_gain(signal: Signal, id: &'static str, title: &'static str, help: &'static str) -> Node {
    let decl = NodeDecl::entry(id, title, help).unit("Who would gain it.").context(
        "amount",
        args::Gain::AMOUNT,
        Type::Int,
        "How much, after modifiers.",
    );
    replacement(decl, signal, About::Unit, |_| always())
}

fn before_status() -> Node {
    let decl = NodeDecl::entry("before_status", "Before Status", "A status is about to be applied.");
    replacement(with_applier(decl), Signal::BeforeStatus, About::Card, applied_filter)
}

fn before_move() -> Node {
    let decl = NodeDecl::entry(
        "before_move",
        "Before Move",
        "A card is about to be moved, drawn, made to sit out, or put away after play. Being played or summoned, \
         coming back, or a unit's sitting out without `as_new`, is no such move.",
    )
    .setting("from", ZONE, "Only when it leaves this zone.")
    .unwired("any")
    .setting("to", ZONE, "Only when it is bound for this zone.")
    .unwired("any")
    .setting("only_draws", Type::Bool, "Only when it is being drawn.")
    .advanced()
    .tag_filter()
    .unit("Whose zone it is bound for.")
    .context("card", Field::Card, CARD, "The card.");
    replacing(decl).compiled(|node| {
        let is_draw =
            if node.setting("only_draws") { Filter::when(|eval| pending::is_draw(eval)) } else { always() };
        let filter = matching(node, "to", args::PendingMove::TO)
            .and(matching(node, "from", args::PendingMove::FROM))
            .and(is_draw)
            .and(tagged(node));
        let mut trigger = hear(node, Signal::BeforeMove.channel(), About::Card, filter);
        let wiring = Wiring::new(node.source_graph());
        let may_divert = |id: &str| wiring.is_marked(id, marks::REDIRECTS) || wiring.callee(id).is_some();
        if wiring.downstream([node.node_id()]).into_iter().any(may_divert) {
            trigger.detail = moving::DIVERTS;
        }
        listen(node, trigger);
    })
}

fn before_death() -> Node {
    let decl = NodeDecl::entry(
        "before_death",
        "Before Death",
        "A unit at 0 HP is about to die. Healing saves it; cancelling leaves it at least 1 HP.",
    )
    .unit("Who would die.")
    .context("killer", Field::Target, UNIT, "Who brought it down.");
    replacement(decl, Signal::BeforeDeath, About::Unit, |_| always())
}

fn before_negation() -> Node {
    let decl = NodeDecl::entry(
        "before_negation",
        "Before Negation",
        "A link is about to be negated. Cancelling lets it resolve.",
    )
    .synonyms(&["cannot be countered", "cannot be negated"])
    .one_of("what", &["any", "effect", "activation"], "Only for this kind of negation.")
    .tag_filter()
    .unit("The unit that has the ability, or whose card has.")
    .context("card", Field::Card, CARD, "The card that has it, or that its unit stands for.")
    .context("negator", Field::Target, UNIT, "Who would negate it.")
    .context("id", args::Negating::ID, Type::Int, "The link, for a `link` pin.");
    replacement(decl, Signal::BeforeNegation, About::Card, |node| {
        let what = node.literal("what").and_then(|what| Negation::parse(what.as_text()?));
        what.map_or_else(always, |what| Filter::slot(args::Negating::WHAT, what as i64)).and(tagged(node))
    })
}

fn before_defeat() -> Node {
    NodeDecl::entry(
        "before_defeat",
        "Before Defeat",
        "A side is about to lose, by a death or by End Battle. Cancelling saves it, and leaves \
             a dying unit 1 HP.",
    )
    .category(Category::Replacements)
    .marked(marks::REPLACES)
    .synonyms(&["cannot lose", "win instead", "would lose"])
    .unit("The unit that is dying, or else the side's leader.")
    .context("by_death", args::Defeat::BY_DEATH, Type::Bool, "Whether it is by that unit's death.")
    .hearing(Whose::Ally)
    .compiled(|node| {
        let trigger = hear(node, Signal::BeforeDefeat.channel(), About::Unit, always());
        listen(node, trigger);
    })
}

fn cancel() -> Node {
    NodeDecl::action(
        "cancel_action",
        "Cancel Action",
        "In a run that a Before node began: stops the action for this target.",
    )
    .category(Category::Replacements)
    .synonyms(&["prevent", "negate", "immune"])
    .input(
        "targets",
        Type::ENTITY.list(),
        "Stops it for these instead, of those that Event Info says are `threatened`.",
    )
    .unwired("this target")
    .advanced()
    .output("cancelled", Type::Bool, "Whether it stopped the action, which may be `unstoppable`.")
    .advanced()
    .compiled(|node| {
        let result = node.optional_result("cancelled");
        if node.is_given("targets") {
            let targets = node.input("targets");
            return node.action(move |wave| {
                let targets = wave.get(&targets)?;
                let cancelled = pending::cancel_for(wave, targets)?;
                wave.set(result, cancelled);
                Ok(())
            });
        }
        node.action(move |wave| {
            let cancelled = pending::cancel(wave);
            wave.set(result, cancelled);
            Ok(())
        });
    })
}

fn edit() -> Node {
    NodeDecl::action(
        "edit_action",
        "Edit Action",
        "In a run that a Before node began: changes the action's amount.",
    )
    .category(Category::Replacements)
    .input("amount", Type::Int, "The new damage, healing, block or stacks.")
    .compiled(|node| {
        secrets::mark_emitter(node, secrets::WAITING_ACTION, 0);
        let amount = node.input("amount");
        node.action(move |wave| {
            let amount = wave.get(&amount)?;
            pending::edit(wave, amount);
            Ok(())
        });
    })
}

fn redirect() -> Node {
    NodeDecl::action(
        "redirect_action",
        "Redirect Action",
        "In a run that a Before node began: sends the action to another unit, or the \
         card to another zone.",
    )
    .category(Category::Replacements)
    .marked(marks::REDIRECTS)
    .synonyms(&["bodyguard", "reflect"])
    .input("unit", UNIT, "The new target.")
    .unwired("the same")
    .input("zone", ZONE, "For a move, the new zone.")
    .unwired("the same")
    .compiled(|node| {
        secrets::mark_emitter(node, secrets::WAITING_ACTION, 0);
        let unit = node.input::<Entity>("unit");
        let zone = node.input::<Name>("zone");
        node.action(move |wave| {
            let unit = wave.get(&unit)?;
            let zone = wave.get(&zone)?;
            pending::redirect(wave, unit, zone);
            Ok(())
        });
    })
}
