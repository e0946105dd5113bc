//! Checking a project, as it grows and as its problems do.

use anyhow::{Result, ensure};
use cardwave_battle::Content;
use cardwave_workbench::platform::native;
use cardwave_workbench::project::ProjectFiles;
use serde::{Deserialize, Serialize};

use crate::meter::{Meter, Work, Workload};

/// What there are many of.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Many {
    /// Cards that each make a card which does not exist.
    MissingCards,
    /// Cards that each have a tag, and listen for another that nothing has.
    UnmatchedTags,
    /// Cards that each bring a battle variable, and misspell it.
    MissingVariables,
    /// Wires of one graph that each name a missing node.
    MissingNodes,
    /// Statuses that were each renamed, and name themselves in a setting.
    Renames,
    /// Triggers of one graph that all lead into one long line of nodes.
    Triggers,
}

impl Many {
    const ALL: [Self; 6] = [
        Self::MissingCards,
        Self::UnmatchedTags,
        Self::MissingVariables,
        Self::MissingNodes,
        Self::Renames,
        Self::Triggers,
    ];

    fn has_errors(self) -> bool {
        matches!(self, Self::MissingCards | Self::MissingVariables | Self::MissingNodes)
    }

    fn definitions(self, size: usize) -> String {
        let each = |item: &dyn Fn(usize) -> String| (0..size).map(item).collect::<String>();
        match self {
            Self::MissingCards => each(&|n| {
                let node = format!(r#"(kind: "create_cards", set: {{"cards": ["crad_{n}"]}})"#);
                card(n, "", &played(&node), PLAYED_WIRE)
            }),
            Self::UnmatchedTags => each(&|n| {
                let node = format!(r#""hear": (kind: "on_drawn", set: {{"tag": "other_{n}"}})"#);
                card(n, &format!(r#"tags: ["tribe_{n}"],"#), &node, "")
            }),
            Self::MissingVariables => each(&|n| {
                let node = format!(r#"(kind: "change_var", set: {{"name": "cuont_{n}"}})"#);
                card(n, &format!(r#"battle_variables: {{"count_{n}": 0}},"#), &played(&node), PLAYED_WIRE)
            }),
            Self::MissingNodes => {
                let nodes = each(&|n| format!(r#""say_{n}": (kind: "log"),"#));
                card(0, "", &nodes, &each(&|n| format!(r#"("say_{n}.out", "sya_{n}.in"),"#)))
            }
            Self::Renames => each(&|n| {
                format!(
                    r#"Status(format: 1, id: "new_{n}", former_ids: ["old_{n}"], graph: (
                        nodes: {{"hear": (kind: "on_status_applied", set: {{"status": "new_{n}"}})}},
                    )),"#
                )
            }),
            Self::Triggers => {
                let nodes = each(&|n| format!(r#""play_{n}": (kind: "on_play"), "say_{n}": (kind: "log"),"#));
                let wires = each(&|n| {
                    format!(r#"("play_{n}.out", "say_0.in"), ("say_{n}.out", "say_{}.in"),"#, n + 1)
                });
                card(0, "", &format!(r#"{nodes} "say_{size}": (kind: "log")"#), &wires)
            }
        }
    }
}

const PLAYED_WIRE: &str = r#"("play.out", "act.in")"#;

fn played(node: &str) -> String {
    format!(r#""play": (kind: "on_play"), "act": {node}"#)
}

fn card(number: usize, fields: &str, nodes: &str, wires: &str) -> String {
    format!(
        r#"Card(format: 1, id: "card_{number}", {fields} graph: (nodes: {{{nodes}}}, wires: [{wires}])),"#
    )
}

/// Content with errors is checked as `cardwave check` does it, and the rest is loaded as a game does.
pub fn work(many: Many, size: usize) -> Result<Work> {
    let bundle =
        format!("Bundle(format: 1, project: (format: 1), definitions: [{}])", many.definitions(size));
    if !many.has_errors() {
        return Ok(Box::new(move |_| {
            Content::from_bundle(&bundle)?;
            Ok(())
        }));
    }
    let file = tempfile::NamedTempFile::new()?;
    std::fs::write(file.path(), bundle)?;
    Ok(Box::new(move |_| {
        let found = ProjectFiles::open(native(), file.path())?.check().diagnostics;
        // Finding suggestions is the costly part, so a run that skipped them would measure nothing.
        let suggested = found.iter().filter(|it| it.problem.mend.starts_with("did you mean")).count();
        ensure!(suggested == size, "{suggested} of {size} typos got a suggestion");
        Ok(())
    }))
}

pub fn report(meter: Meter) -> Result<()> {
    for many in Many::ALL {
        let few = meter.measure(Workload::Checking(many, 300))?;
        let lots = meter.measure(Workload::Checking(many, 3_000))?;
        println!("{many:?}: {few:.0} {} for 300; {:.1}× that for 3,000", meter.unit(), lots / few);
    }
    Ok(())
}
