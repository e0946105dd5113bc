//! Limits that are checked before play.

use cardwave_battle::authoring::Definition;
use cardwave_battle::{Battle, Content, Setup};
use cardwave_runtime::Code;
use cardwave_workbench::platform::native;
use cardwave_workbench::project::ProjectFiles;

use super::{
    assert_limit, bundle, card, chain, check, costing, formula, load, logging, play, repeated, staged,
};

#[test]
fn bytes_in_a_file() {
    let padded = |text: String, size: usize| format!("{text}//{}\n", "x".repeat(size - text.len() - 3));
    assert_limit(64 << 20, Code::TooLarge, |size| load(&padded(bundle("", ""), size)));
    let battle = staged(&bundle("", ""));
    assert_limit(64 << 20, true, |size| {
        let loaded = Battle::load(&battle.content(), &padded(battle.save(), size));
        loaded.map(drop).map_err(|error| error.to_string().contains("64 MB"))
    });
    let file = tempfile::NamedTempFile::new().unwrap();
    assert_limit(64 << 20, true, |size| {
        std::fs::write(file.path(), "x".repeat(size)).unwrap();
        native().store.read_text(file.path()).map(drop).map_err(|error| error.to_string().contains("64 MB"))
    });
}

#[test]
fn nodes_in_a_graph() {
    assert_limit(20_000, Code::TooLarge, |count| {
        check(&card(&repeated(count - 1, |n| format!(r#""n{n}": (kind: "not"),"#)), ""))
    });
}

#[test]
fn ports_of_a_node() {
    let node =
        |kind: &str, set: String| check(&card(&format!(r#""n": (kind: "{kind}", set: {{{set}}})"#), ""));
    assert_limit(1_000, Code::TooLarge, |count| node("sequence", format!(r#""outputs": {count}"#)));
    assert_limit(1_000, Code::TooLarge, |count| node("make_list", format!(r#""items": {count}"#)));
    assert_limit(1_000, Code::TooLarge, |count| {
        node("switch", format!(r#""on": 1, "cases": [{}]"#, repeated(count, |n| format!("{n},"))))
    });
}

#[test]
fn cost_nodes_of_an_ability() {
    assert_limit(16, Code::TooLarge, |count| {
        let nodes = repeated(count, |n| format!(r#""pay{n}": (kind: "pay_stat"),"#));
        let wires = repeated(count - 1, |n| format!(r#"("pay{n}.out", "pay{}.in"),"#, n + 1));
        check(&card(
            &format!(r#""ability": (kind: "ability"), {nodes}"#),
            &format!(r#"("play.out", "ability.in"), ("ability.cost", "pay0.in"), {wires}"#),
        ))
    });
}

#[test]
fn inputs_of_a_pure_function() {
    assert_limit(16, Code::TooLarge, |count| {
        let inputs = repeated(count, |n| format!(r#""x{n}": 0,"#));
        check(&format!(
            r#"Function(format: 1, id: "f", pure: true, inputs: {{{inputs}}}, graph: (nodes: {{"end": (kind: "return")}}))"#
        ))
    });
}

#[test]
fn value_nodes_in_a_chain() {
    let chained = |count| {
        let (nodes, wires) = chain(count);
        logging("last.result", &nodes, &wires)
    };
    assert_limit(500, Code::TooLarge, |count| check(&chained(count)));
    assert_eq!(play(&chained(500)), Ok(()));
}

#[test]
fn value_nodes_for_one_input() {
    assert_limit(100_000, Code::TooLarge, |cost| {
        let (nodes, wires) = costing(cost);
        check(&logging(&format!("cost{cost}.result"), &nodes, &wires))
    });
}

#[test]
fn cards_in_a_starting_deck() {
    assert_limit(50_000, Code::TooLarge, |count| {
        check(&format!(r#"{} Unit(format: 1, id: "u", deck: {{"it": {count}}}, graph: ())"#, card("", "")))
    });
    let content = Content::from_bundle(&bundle("", &card("", ""))).unwrap();
    assert_limit(50_000, (), |count| Setup::new(&content).add_cards("it", count).map(drop).map_err(drop));
}

#[test]
fn starting_enemies_and_allies() {
    let encounter = |enemies: usize, allies: usize| {
        let [enemies, allies] = [enemies, allies].map(|count| r#""dummy","#.repeat(count));
        check(&format!(r#"Encounter(format: 1, id: "e", enemies: [{enemies}], allies: [{allies}])"#))
    };
    assert_limit(10_000, Code::TooLarge, |count| encounter(count, 0));
    assert_limit(10_000, Code::TooLarge, |count| encounter(1, count));
    let content = Content::from_bundle(&bundle("", "")).unwrap();
    assert_limit(10_000, (), |count| {
        let mut setup = Setup::new(&content);
        (0..count).try_for_each(|_| setup.add_enemy("dummy").map(drop)).map_err(drop)
    });
}

#[test]
fn zones_in_a_set_of_rules() {
    assert_limit(100, Code::TooLarge, |count| {
        let zones = repeated(count, |n| format!(r#""zone{n}": (),"#));
        check(&format!(r#"Rules(format: 1, id: "r", zones: {{{zones}}}, graph: ())"#))
    });
}

#[test]
fn brackets_in_a_file() {
    assert_limit(40, Code::TooLarge, |depth| {
        // The card and its map of variables are two.
        let list = "[".repeat(depth - 2) + &"]".repeat(depth - 2);
        let text = format!(r#"Card(format: 1, id: "it", own_variables: {{"x": {list}}}, graph: ())"#);
        Definition::from_ron(&text).map(drop).map_err(|problem| problem.code)
    });
}

#[test]
fn terms_brackets_and_characters_in_a_formula() {
    assert_limit(200, Code::BadFormula, |terms| formula(&vec!["x"; terms].join("+")));
    assert_limit(199, Code::BadFormula, |pairs| {
        formula(&format!("{}x{}", "(".repeat(pairs), ")".repeat(pairs)))
    });
    assert_limit(4_000, Code::BadFormula, |length| formula(&"é".repeat(length)));
}

#[test]
fn characters_in_an_id_and_a_typed_text() {
    assert_limit(100, Code::BadId, |length| {
        check(&format!(r#"Card(format: 1, id: "{}", graph: ())"#, "é".repeat(length)))
    });
    assert_limit(100_000, Code::TooLarge, |length| {
        check(&card(&format!(r#""say": (kind: "log", set: {{"text": "{}"}})"#, "é".repeat(length)), ""))
    });
}

#[test]
fn the_range_of_the_step_limit() {
    let with_guard = |steps: usize| load(&bundle(&format!("guard: {steps}"), ""));
    assert_limit(1_000_000_000, Code::BadValue, with_guard);
    assert_eq!([with_guard(1), with_guard(0)], [Ok(()), Err(Code::BadValue)]);
}

#[test]
fn problems_that_are_listed_and_looked_up() {
    let file = tempfile::NamedTempFile::new().unwrap();
    for count in [100, 101] {
        let text =
            bundle("", &repeated(count, |n| format!(r#"Card(format: 1, id: "c{n}", cost: -1, graph: ()),"#)));
        assert_eq!(Content::from_bundle(&text).unwrap_err().problems.len(), 100);
        std::fs::write(file.path(), text).unwrap();
        let found = ProjectFiles::open(native(), file.path()).unwrap().check().diagnostics;
        assert_eq!(found.len(), count);
        assert_eq!(found.iter().filter(|it| it.line > 0).count(), 100);
    }
}
