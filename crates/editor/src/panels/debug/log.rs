//! What has happened, in plain words.

use cardwave_battle::{Battle, Event, GameEvent};
use cardwave_workbench::debugger::{History, Moment};
use cardwave_workbench::scenario::narrate_event;
use egui::{RichText, ScrollArea, Ui};

use crate::action::{Actions, sentence};
use crate::model::Model;
use crate::sandbox::{Order, Question};
use crate::theme::{self, icon};
use crate::widgets::{named, row, strong};

const MOST_LINES: usize = 500;
/// Events that are looked through for those, since most are traces.
const MOST_SEARCHED: usize = 20_000;

/// Newest first, each with its event.
fn latest_lines<'a>(
    history: &'a History,
    battle: &Battle,
    shows_all: bool,
) -> Vec<(&'a (Moment, Event), String)> {
    let events = history.events(history.began().before(), history.now()).rev().take(MOST_SEARCHED);
    events
        .filter(|(_, event)| shows_all || !is_minor(event))
        .filter_map(|entry @ (_, event)| Some((entry, narrate_event(battle, event)?)))
        .take(MOST_LINES)
        .collect()
}

fn is_minor(event: &Event) -> bool {
    matches!(
        event,
        Event::Game(GameEvent::CardMoved { .. } | GameEvent::Shuffled { .. } | GameEvent::StatChanged { .. })
    )
}

#[derive(Default)]
pub struct Log {
    shows_all: bool,
}

impl Log {
    pub fn show(&mut self, ui: &mut Ui, model: &Model, out: &mut Actions) {
        let Some((history, battle)) = super::history(ui, model) else { return };
        super::timeline(ui, history, out);
        ui.checkbox(&mut self.shows_all, "Card moves and stats too");
        let lines = latest_lines(history, battle, self.shows_all);
        let colours = theme::colours(ui);
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical().auto_shrink(false).stick_to_bottom(true).show_rows(
            ui,
            20.0,
            lines.len(),
            |ui, rows| {
                // The lines were gathered newest first.
                for (entry, words) in rows.map(|row| &lines[lines.len() - 1 - row]) {
                    let (moment, event) = entry;
                    let has_reasons = matches!(
                        event,
                        Event::Game(
                            GameEvent::Damaged { .. }
                                | GameEvent::BlockGained { .. }
                                | GameEvent::Healed { .. }
                        )
                    );
                    let text = match event {
                        _ if has_reasons => {
                            RichText::new(format!("{words}  {}", icon::QUESTION)).color(colours.accent)
                        }
                        Event::Game(
                            GameEvent::TurnStarted { .. }
                            | GameEvent::FightBegan { .. }
                            | GameEvent::FightEnded { .. }
                            | GameEvent::Ended(_),
                        ) => strong(sentence(words)),
                        _ if is_minor(event) => RichText::new(words).weak(),
                        Event::Fault(_) => RichText::new(words).color(colours.bad),
                        _ => RichText::new(words),
                    };
                    let hint = if has_reasons {
                        "Click to see why; double-click to go back to it"
                    } else {
                        "Double-click to go back to it"
                    };
                    let response = named(row(ui, false, text), words).on_hover_text(hint);
                    if response.double_clicked() {
                        out.order(Order::Seek(*moment));
                    } else if response.clicked() && has_reasons {
                        // By address, since one step can give two events that are equal.
                        let nth = history
                            .events(moment.before(), *moment)
                            .position(|other| std::ptr::eq(other, *entry));
                        out.order(Order::Explain(nth.map(|nth| Question::Event(*moment, nth))));
                    }
                }
            },
        );
    }
}

#[cfg(test)]
mod tests {
    use cardwave_battle::Content;
    use cardwave_workbench::scenario::parse_line;

    use super::*;

    fn lines_after(logs: usize) -> usize {
        let bundle = format!(
            r#"Bundle(format: 1, project: (format: 1), definitions: [Card(format: 1, id: "it", graph: (
                nodes: {{"play": (kind: "on_play"), "all": (kind: "loop", set: {{"count": {logs}}}), "say": (kind: "log")}},
                wires: [("play.out", "all.in"), ("all.body", "say.in")],
            ))])"#
        );
        let mut history = History::new(Content::from_bundle(&bundle).unwrap(), Default::default());
        for line in ["stage dummy", "add hand it", "play it"] {
            history.execute(parse_line(line).unwrap().unwrap()).unwrap();
            while history.forward() {}
        }
        latest_lines(&history, history.battle().unwrap(), true).len()
    }

    #[test]
    fn the_latest_500_lines_are_shown() {
        let others = lines_after(0);
        assert_eq!([499, 500, 501].map(|lines| lines_after(lines - others)), [499, 500, 500]);
    }
}
