use anyhow::Context;

const USAGE: &str = "usage: cardwave-example-game BUNDLE CARD [ENEMY]";

fn main() -> anyhow::Result<()> {
    let mut arguments = std::env::args().skip(1);
    let path = arguments.next().context(USAGE)?;
    let card = arguments.next().context(USAGE)?;
    let enemy = arguments.next().unwrap_or_else(|| "dummy".to_owned());

    let bundle = std::fs::read_to_string(&path).with_context(|| format!("cannot read {path}"))?;
    let played = cardwave_example_game::play(&bundle, &card, &enemy)?;
    for line in &played.story {
        println!("{line}");
    }
    println!("The enemy has {} HP", played.enemy_hp);
    Ok(())
}
