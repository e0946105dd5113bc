use cardwave_battle::authoring::catalog;
use cardwave_workbench::reference;

use crate::exit::Exit;

pub fn run() -> anyhow::Result<Exit> {
    anstream::print!("{}", reference::markdown(catalog().decls()));
    Ok(Exit::Success)
}
