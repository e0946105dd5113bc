//! A battle that is played by typing numbers, and that the editor can attach to.

use cardwave_host::shapes::{Action, ActionKind, Awaiting, EntityId, Thing};
use cardwave_host::{Content, Game};

/// Reads a number from each line of standard input. An empty line shows the battle again.
pub fn play_in_terminal(bundle: &str, setup: &str) -> anyhow::Result<()> {
    cardwave_host::open_link("Example Game")?;
    let mut game = Game::start(&Content::from_bundle(bundle)?, setup, 7)?;
    let mut lines = std::io::stdin().lines();
    loop {
        finish_wave(&mut game);
        show(&game);
        let Some(line) = lines.next().transpose()? else { return Ok(()) };
        let Ok(number) = line.trim().parse::<usize>() else { continue };
        let outcome = match game.actions().get(number) {
            Some(&action) => game.act(action),
            None => game.choose(&[number]),
        };
        if let Err(refusal) = outcome {
            println!("{refusal}");
        }
    }
}

fn finish_wave(game: &mut Game) {
    while !matches!(game.run(u64::MAX), Awaiting::Input | Awaiting::Choice) {
        game.tick(game.battle().time_left().unwrap_or_default());
    }
    game.clear_events();
}

fn show(game: &Game) {
    let state = game.state(Some(game.battle().player().into()));
    for (number, option) in state.choice.into_iter().flat_map(|choice| choice.options).flatten().enumerate() {
        println!("{number}. {}", option.name);
    }
    for (number, action) in game.actions().into_iter().enumerate() {
        println!("{number}. {}", describe(game, action));
    }
    println!(
        "{}",
        Vec::from_iter(state.units.iter().map(|unit| format!("{} has {} HP", unit.name, unit.hp))).join(", ")
    );
}

fn describe(game: &Game, action: Action) -> String {
    let name = |entity| match game.thing(None, entity, EntityId::NONE) {
        Some(Thing::Card(card)) => format!("{}: {}", card.name, card.text),
        Some(Thing::Item(item)) => format!("{}: {}", item.name, item.text),
        Some(Thing::Unit(unit)) => format!("({})", unit.name),
        _ => String::new(),
    };
    match action.kind {
        ActionKind::EndTurn => "End the turn".to_owned(),
        _ => format!("{} {}", name(action.subject), name(action.target)),
    }
}
