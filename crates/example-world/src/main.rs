use anyhow::{Context, bail};
use cardwave_example_world::{catalogue, play};

const DAYS: usize = 4;

fn main() -> anyhow::Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    match &arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["catalogue"] => print!("{}", catalogue()?),
        ["play", path, cards @ ..] => {
            let bundle = std::fs::read_to_string(path).with_context(|| format!("cannot read {path}"))?;
            for line in &play(&bundle, cards, DAYS)? {
                println!("{line}");
            }
        }
        _ => bail!("usage: cardwave-example-world catalogue | play BUNDLE CARD…"),
    }
    Ok(())
}
