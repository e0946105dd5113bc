//! Twenty planted combinations, each beside a near miss that differs from it in one thing.

use cardwave_battle::Content;
use cardwave_workbench::lab::studies::{Find, Findings, Flaw, Hunt};
use cardwave_workbench::scenario::Lineup;

const BACK: &str = r#"kind: "set_destination", set: {"zone": "hand"}"#;
const GONE: &str = r#"kind: "set_destination", set: {"zone": "removed"}"#;

/// Its nodes run in a line.
pub(super) fn card(id: &str, cost: i64, nodes: &[&str]) -> String {
    let (nodes, wires) = line("on_play", nodes);
    format!(
        r#"Card(format: 1, id: "{id}", cost: {cost}, target: Enemy, graph: (nodes: {{{nodes}}}, wires: [{wires}]))"#
    )
}

fn line(trigger: &str, nodes: &[&str]) -> (String, String) {
    let mut all = format!(r#""n0": (kind: "{trigger}"),"#);
    let mut wires = String::new();
    for (place, node) in nodes.iter().enumerate() {
        all += &format!(r#""n{}": ({node}),"#, place + 1);
        wires += &format!(r#"("n{place}.out", "n{}.in"),"#, place + 1);
    }
    (all, wires)
}

/// A card that gives a status, whose nodes run on a trigger.
fn power(id: &str, trigger: &str, nodes: &[&str]) -> String {
    let (nodes, wires) = line(trigger, nodes);
    let give = format!(r#"kind: "gain_status", set: {{"status": "{id}_on"}}"#);
    let card = card(id, 1, &[&give, GONE]);
    format!(
        r#"{card}, Status(format: 1, id: "{id}_on", stacking: Larger, graph: (nodes: {{{nodes}}}, wires: [{wires}]))"#
    )
}

fn relic(id: &str, trigger: &str, nodes: &[&str]) -> String {
    let (nodes, wires) = line(trigger, nodes);
    format!(r#"Relic(format: 1, id: "{id}", graph: (nodes: {{{nodes}}}, wires: [{wires}]))"#)
}

fn node(kind: &str, port: &str, value: i64) -> String {
    format!(r#"kind: "{kind}", set: {{"{port}": {value}}}"#)
}

fn energy(amount: i64) -> String {
    node("change_stat", "amount", amount)
}

fn draw(count: i64) -> String {
    node("draw", "count", count)
}

fn block(amount: i64) -> String {
    node("gain_block", "amount", amount)
}

fn hit(amount: i64) -> String {
    node("damage", "amount", amount)
}

fn make(card: &str) -> String {
    format!(r#"kind: "create_cards", set: {{"cards": ["{card}"], "to": "hand"}}"#)
}

fn gain(status: &str, stacks: i64) -> String {
    format!(r#"kind: "gain_status", set: {{"status": "{status}", "stacks": {stacks}}}"#)
}

fn modifier(id: &str, node: &str) -> String {
    format!(r#"Status(format: 1, id: "{id}", graph: (nodes: {{"it": ({node})}}, wires: []))"#)
}

/// `miss` is 0 for the planted combination and 1 for its near miss.
fn cases(miss: i64) -> Vec<(Flaw, Vec<String>)> {
    use Flaw::*;
    let pick = |planted: &str, missed: &str| if miss == 0 { planted.to_owned() } else { missed.to_owned() };
    let nothing = block(0);
    let bleed = r#"kind: "change_stat", set: {"stat": "hp", "amount": -1}"#;
    let heal = node("heal", "amount", 1);
    let double = modifier("fury", r#"kind: "modify_damage_dealt", set: {"stage": "multiply", "value": 2}"#);
    let cheaper = modifier("thrift", r#"kind: "modify_cost", set: {"whose": "owner", "value": -1}"#);
    let counted = |uses: i64| {
        format!(
            r#"Card(format: 1, id: "a", own_variables: {{"uses": 0}}, graph: (nodes: {{
                "play": (kind: "on_play"), "count": (kind: "change_var", set: {{"name": "uses"}}), "uses": (kind: "get_var", set: {{"name": "uses"}}),
                "few": (kind: "compare", set: {{"op": "<", "b": {uses}}}), "if": (kind: "gate"), "back": ({BACK}),
            }}, wires: [("play.out", "count.in"), ("count.out", "if.in"), ("uses.value", "few.a"), ("few.result", "if.allow"), ("if.out", "back.in")]))"#
        )
    };
    let modal = |refund: i64| {
        format!(
            r#"Card(format: 1, id: "a", cost: 1, graph: (nodes: {{
                "play": (kind: "on_play"), "ask": (kind: "choose_mode", set: {{"modes": ["Guard", "Again"]}}),
                "guard": ({}), "refund": ({}), "draw": ({}),
            }}, wires: [("play.out", "ask.in"), ("ask.mode1", "guard.in"), ("ask.mode2", "refund.in"), ("refund.out", "draw.in")]))"#,
            block(3),
            energy(refund),
            draw(1)
        )
    };
    vec![
        (EndlessDraw, vec![card("a", miss, &[&draw(1)])]),
        (EndlessDraw, vec![card("a", 0, &[&draw(1), &pick(&nothing, GONE)])]),
        (EndlessEnergy, vec![card("a", 1, &[&energy(2 - 2 * miss), &draw(1)])]),
        (EndlessDraw, vec![card("a", 1, &[&draw(2)]), card("b", 0, &[&energy(1), &pick(&nothing, GONE)])]),
        (EndlessEnergy, vec![card("a", 3 + 2 * miss, &[&draw(2)]), card("b", 0, &[&energy(4 - 2 * miss)])]),
        (
            EndlessLoop,
            vec![card("a", 1, &[&make("b"), GONE]), card("b", 0, &[&energy(1 - miss), &make("a"), GONE])],
        ),
        (
            EndlessLoop,
            vec![
                card("a", 1, &[&make("b"), GONE]),
                card("b", 1, &[&make("c"), GONE]),
                card("c", 0, &[&energy(2 - miss), &make("a"), GONE]),
            ],
        ),
        (
            EndlessLoop,
            vec![
                card("a", 1 + miss, &[&block(2), BACK]),
                power("b", "on_block_gained", &[&energy(1), &pick(&energy(0), bleed)]),
            ],
        ),
        (
            EndlessLoop,
            vec![card("a", 1, &[&block(2), BACK]), relic("b", "on_block_gained", &[&energy(1 - miss)])],
        ),
        (EndlessDraw, vec![card("a", miss, &[&block(1)]), power("b", "on_block_gained", &[&draw(1)])]),
        (
            EndlessLoop,
            vec![card("a", 0, &[bleed, BACK]), power("b", "on_card_played", &[&pick(&heal, &nothing)])],
        ),
        (EndlessLoop, vec![counted(if miss == 0 { i64::MAX } else { 300 })]),
        (EndlessDraw, vec![modal(1 - miss)]),
        (
            EndlessLoop,
            vec![
                card("a", 1 + 3 * miss, &[&hit(1), BACK]),
                card("b", 2, &[&gain("thrift", 1), GONE]),
                cheaper,
            ],
        ),
        (
            EndlessLoop,
            vec![
                card("a", 1, &[&block(1), GONE]),
                relic("b", "on_block_gained", &[&energy(1 - miss)]),
                relic("c", "on_block_gained", &[&make("a")]),
            ],
        ),
        (FirstTurnKill, vec![card("a", 1, &[&gain("fury", 1)]), card("b", 2, &[&hit(50 - miss)]), double]),
        (FirstTurnKill, vec![card("a", 0, &[&energy(2 - miss), GONE]), card("b", 6, &[&hit(100)])]),
        (FirstTurnKill, vec![card("a", 1, &[&hit(34 - miss)])]),
        (Fault, vec![power("a", "on_block_gained", &[&pick(&block(1), &heal)]), card("b", 1, &[&block(1)])]),
        (
            Fault,
            vec![
                power("a", "on_block_gained", &[&heal]),
                power("b", "on_healed", &[bleed, &pick(&block(1), &energy(0))]),
                card("c", 1, &[bleed, &block(1)]),
            ],
        ),
    ]
}

fn finds(definitions: &[String]) -> (Content, Vec<Find>) {
    let content = Content::from_bundle(&crate::bundle_of(definitions))
        .unwrap_or_else(|error| panic!("{error}\n{definitions:?}"));
    let Findings::Hunt(report) = super::finished(Hunt::new(&content, &Lineup::default()).expect("cards"))
    else {
        panic!()
    };
    assert_eq!(report.sets_tried, report.sets);
    (content, report.finds)
}

#[test]
fn every_planted_combination_is_found_with_a_scenario_that_passes() {
    let cases = cases(0);
    assert_eq!(cases.len(), 20);
    for (place, (flaw, definitions)) in cases.into_iter().enumerate() {
        let (content, finds) = finds(&definitions);
        assert!(finds.iter().any(|find| find.flaw == flaw), "case {place} gave {finds:#?}");
        for find in finds {
            assert!(find.scenario.lines().count() <= 16, "{}", find.scenario);
            super::assert_passes(&content, &find.scenario);
        }
    }
}

#[test]
fn no_near_miss_is_reported() {
    for (place, (_, definitions)) in cases(1).into_iter().enumerate() {
        assert_eq!(finds(&definitions).1, [], "case {place}");
    }
}

#[test]
fn a_find_has_no_card_that_it_does_not_need() {
    let (_, finds) = finds(&[card("idle", 0, &[]), card("spring", 0, &[&energy(1), BACK])]);
    let expected = "# Endless energy: spring\nbattle dummy deck=\nadd hand spring\nset enemy1 hp 1000000000000\n\
        play spring enemy1\nplay spring enemy1\nexpect player energy 5\n";
    assert_eq!(Vec::from_iter(finds.iter().map(|find| &find.scenario)), [expected]);
}

#[test]
fn what_happens_at_a_battles_start_counts() {
    let at_start = |id: &str, node: &str| {
        relic(id, "on_phase", &[node]).replace(r#""on_phase""#, r#""on_phase", set: {"phase": "after_draw"}"#)
    };
    let (_, finds) = finds(&[at_start("spark", &energy(1)), card("doom", 4, &[&hit(100)])]);
    assert_eq!(Vec::from_iter(finds.iter().map(Find::title)), ["First-turn kill: doom, spark"]);
}

#[test]
fn a_loop_that_needs_a_wounded_player_is_found() {
    let desperate = format!(
        r#"Card(format: 1, id: "desperate", graph: (nodes: {{
            "play": (kind: "on_play"), "hp": (kind: "stat"), "low": (kind: "compare", set: {{"op": "<", "b": 30}}),
            "if": (kind: "gate"), "back": ({BACK}),
        }}, wires: [("play.out", "if.in"), ("hp.value", "low.a"), ("low.result", "if.allow"), ("if.out", "back.in")]))"#
    );
    let (content, finds) = finds(&[desperate]);
    assert_eq!(Vec::from_iter(finds.iter().map(Find::title)), ["Endless loop: desperate"]);
    super::assert_passes(&content, &finds[0].scenario);
}
