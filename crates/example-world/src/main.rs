use anyhow::{Context, bail};
use cardwave_example_world::{catalogue, packets, play, tend};

const DAYS: usize = 4;

fn main() -> anyhow::Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    match &arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["catalogue"] => print!("{}", catalogue()?),
        ["packets", path] => println!("{}", packets(&read(path)?)?.join("\n")),
        ["tend", path] => tend(&read(path)?)?,
        ["play", path, cards @ ..] => println!("{}", play(&read(path)?, cards, DAYS)?.join("\n")),
        _ => bail!(
            "usage: cardwave-example-world catalogue | packets BUNDLE | tend BUNDLE | play BUNDLE CARD…"
        ),
    }
    Ok(())
}

fn read(path: &str) -> anyhow::Result<String> {
    std::fs::read_to_string(path).with_context(|| format!("cannot read {path}"))
}
