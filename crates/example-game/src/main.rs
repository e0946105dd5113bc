use anyhow::Context;

fn main() -> anyhow::Result<()> {
    let mut arguments = std::env::args().skip(1);
    let (path, card) =
        arguments.next().zip(arguments.next()).context("usage: cardwave-example-game BUNDLE CARD [ENEMY]")?;
    let bundle = std::fs::read_to_string(&path).with_context(|| format!("cannot read {path}"))?;
    let played = cardwave_example_game::play(&bundle, &card, arguments.next().as_deref().unwrap_or("dummy"))?;
    for line in &played.story {
        println!("{line}");
    }
    println!("The enemy has {} HP", played.enemy_hp);
    Ok(())
}
