//! What a node declares: the ports that it may ask for, and the meaning that the checker goes by.

use cardwave_runtime::*;

use crate::world::{self, Lighthouse};

type Kind = NodeKind<Lighthouse>;

fn dimmer() -> NodeDecl {
    NodeDecl::action("dim", "Dim", "Dims the lamps.")
        .input("by", Type::Int, "How much.")
        .setting("slowly", Type::Bool, "Takes its time.")
        .output("level", Type::Int, "What is left.")
}

fn refusal(kind: Kind) -> String {
    Catalog::try_new([kind], ()).err().expect("a refusal").to_string()
}

fn asks_for(port: &str) -> String {
    format!("the node \"dim\" asks for the {port}, which it does not declare")
}

fn with(kind: Kind) -> Vec<Kind> {
    world::nodes().into_iter().chain([kind]).collect()
}

fn compile(catalog: &Catalog<Lighthouse>, text: &str) -> Result<Program<Lighthouse>, CompileError> {
    let graph = world::graph(text);
    let source = Source::new("panel", "front", &graph);
    let checked = check(catalog, &Schema::default(), &source);
    Program::compile(catalog, &Schema::default(), &[(source, checked)], ())
}

fn codes(kind: Kind, text: &str) -> Vec<Code> {
    let catalog = Catalog::try_new(with(kind), ()).expect("sound nodes");
    let graph = world::graph(text);
    let checked = check(&catalog, &Schema::default(), &Source::new("panel", "front", &graph));
    checked.problems().iter().map(|problem| problem.code).collect()
}

fn misspelt_input() -> Kind {
    dimmer().compiled(|node| {
        let by = node.input::<i64>("bye");
        node.action(move |wave| {
            let by = wave.get(&by)?;
            wave.log(|_| by.to_string());
            Ok(())
        });
    })
}

#[test]
fn a_misspelt_input_exit_output_or_setting_is_refused() {
    assert_eq!(refusal(misspelt_input()), asks_for("input or setting \"bye\""));
    let exit = dimmer().compiled(|node| {
        node.exit("uot");
    });
    assert_eq!(refusal(exit), asks_for("exit \"uot\""));
    let output = dimmer().compiled(|node| {
        node.result::<i64>("lever");
    });
    assert_eq!(refusal(output), asks_for("output \"lever\""));
    let setting = dimmer().compiled(|node| {
        node.setting::<bool>("slow");
    });
    assert_eq!(refusal(setting), asks_for("input or setting \"slow\""));
}

#[test]
fn a_port_of_another_sort_does_not_count() {
    let kind = dimmer().compiled(|node| {
        node.input::<i64>("level");
    });
    assert_eq!(refusal(kind), asks_for("input or setting \"level\""));
}

#[test]
fn a_port_that_only_one_setting_asks_for_is_found() {
    let kind = dimmer().compiled(|node| {
        if node.setting("slowly") {
            node.exit("later");
        }
    });
    assert_eq!(refusal(kind), asks_for("exit \"later\""));
}

#[test]
fn a_meaning_or_a_shaper_may_name_only_declared_ports() {
    let meaning = dimmer().response("dim", Some("amount")).compiled(|_| {});
    assert_eq!(refusal(meaning), asks_for("input or setting \"amount\""));
    let shaper = dimmer().compiled(|_| {}).shaped(|shape| shape.hide_if(true, "bye"));
    assert_eq!(refusal(shaper), asks_for("port \"bye\""));
}

#[test]
fn a_port_that_only_a_wire_asks_for_is_refused_with_that_graph() {
    let kind = dimmer().compiled(|node| {
        if node.is_wired("by") {
            node.exit("later");
        }
    });
    let catalog = Catalog::try_new(with(kind), ()).expect("nothing amiss on trial");
    assert!(compile(&catalog, "dim = dim").is_ok());
    let error = compile(&catalog, "dim = dim; two = value; two.result > dim.by").err().expect("a refusal");
    assert_eq!(error.to_string(), asks_for("exit \"later\""));
}

#[test]
fn under_the_plain_constructor_a_missing_port_still_reads_as_a_default() {
    let catalog = Catalog::new(with(misspelt_input()));
    let program =
        compile(&catalog, r#"press = on_press; dim = dim {"by": 3}; press > dim"#).expect("a program");
    let mut engine = Engine::new(program.into(), Lighthouse::default());
    engine.start(world::Task::Press).unwrap();
    assert_eq!(world::log(&world::finish(&mut engine, u64::MAX, false)), "0");
}

#[test]
fn the_checker_goes_by_what_a_games_own_node_declares() {
    let overtaken =
        "press = on_press; seq = sequence; dim = dim; a = log; press > seq; seq.step0 > dim; seq.step1 > a";
    assert_eq!(codes(dimmer().compiled(|_| {}), overtaken), []);
    assert_eq!(codes(dimmer().pauses().compiled(|_| {}), overtaken), [Code::SequenceOvertakes]);

    let sweep =
        || NodeDecl::flow("sweep", "Sweep", "Turns.").exit("each", "A turn.").exit("after", "The end.");
    let looping = || sweep().control(Control::Loops).compiled(|_| {});
    let breaking = |exit: &str| {
        format!("press = on_press; sweep = sweep; stop = break; press > sweep; sweep.{exit} > stop")
    };
    assert_eq!(codes(sweep().compiled(|_| {}), &breaking("each")), [Code::NoLoop]);
    assert_eq!(codes(looping(), &breaking("each")), []);
    assert_eq!(codes(looping(), &breaking("after")), [Code::NoLoop]);
}

#[test]
fn settings_settle_the_meaning() {
    let meaning =
        |text: &str| world::checked(&world::graph(text)).shape(0).expect("a known node").meaning.clone();
    assert_eq!(meaning("n = sequence").control, Control::Sequence { overtakes: true });
    assert_eq!(
        meaning(r#"n = sequence {"wait_for_steps": true}"#).control,
        Control::Sequence { overtakes: false }
    );
    assert_eq!(meaning("n = step").control, Control::Nests);
    assert_eq!(meaning(r#"n = step {"required": true}"#).control, Control::MayStop);
    assert!(meaning("n = wait").pauses);
    assert!(!meaning(r#"n = wait {"seconds": 0}"#).pauses);
}

#[test]
fn a_catalogue_file_has_a_meaning_only_where_one_is_declared() {
    #[derive(serde::Deserialize)]
    struct Catalogue {
        declares: Declarations,
    }
    let export = |decl: NodeDecl| {
        Catalog::<Lighthouse>::new([decl.compiled(|_| {})]).export("lamps", &Names::default())
    };
    assert!(!export(dimmer()).contains("meaning"));

    let declared = dimmer()
        .control(Control::Sequence { overtakes: true })
        .rolls_dice()
        .response("dim", Some("by"))
        .marked("dark");
    let read: Catalogue = format::read(&export(declared.clone()), 1).expect("a catalogue");
    assert_eq!(read.declares.nodes, [declared]);
}
