//! A simulation's figures, for a person to read.

use std::collections::BTreeMap;

use cardwave_workbench::lab::{CampaignFigures, MOST_INPUTS, MOST_TURNS, Report, warning, with_margin};

use crate::output::{counted, outln};

const BAR: f64 = 30.0;

pub fn print(reports: &[Report]) {
    match reports {
        [only] => alone(only),
        _ => side_by_side(reports),
    }
    if let Some(warning) = warning(reports) {
        outln!("\n{warning}");
    }
    let unfinished = format!("did not end within {MOST_TURNS} turns or {MOST_INPUTS} inputs");
    for report in reports {
        let label = if report.label.is_empty() { String::new() } else { format!("{}: ", report.label) };
        cards(report, &label);
        if let Some(figures) = &report.campaign {
            campaign(figures, &label, report.battles);
        }
        if reports.len() > 1 && report.draws > 0 {
            outln!("\n{label}{} drawn", report.draws);
        }
        for (trouble, what) in [
            (&report.unfinished, unfinished.as_str()),
            (&report.faulted, "faulted: a limit stopped a wave or a question"),
        ] {
            if trouble.battles > 0 {
                outln!("\n{label}{} {what}; first seeds: {:?}", trouble.battles, trouble.seeds);
            }
        }
    }
    // Only the first variant can be recorded.
    match reports.iter().rposition(|report| report.unfinished.battles + report.faulted.battles > 0) {
        Some(0) => outln!(
            "To look into one, add `--seed SEED --battles 1 --record FILE`, and open that file in the editor."
        ),
        Some(_) => {
            outln!("To look into one, simulate that variant alone, or open its seed in the editor's Lab.")
        }
        None => {}
    }
}

fn alone(report: &Report) {
    let [low, high] = report.win_rate_interval.map(|bound| 100.0 * bound);
    outln!("{:<10}{}", if report.campaign.is_some() { "campaigns" } else { "battles" }, report.battles);
    outln!("win rate  {:.2}%  (95% interval {low:.2} to {high:.2})", 100.0 * report.win_rate);
    if report.draws > 0 {
        outln!("draws     {:.2}%", 100.0 * report.draws as f64 / report.battles as f64);
    }
    outln!("HP left   {:.2}  (sd {:.1}; 0 unless won)", report.mean_hp, report.sd_hp);
    outln!("turns     {:.3}", report.mean_turns);
    outln!("plays     {:.2}", report.mean_plays);
    histogram("HP left", &report.hp_histogram, report.battles);
    histogram("turns", &report.turn_histogram, report.battles);
}

fn histogram(title: &str, counts: &BTreeMap<i64, u64>, battles: u64) {
    let (width, bins) = cardwave_workbench::lab::binned(counts, 10);
    let most = bins.values().copied().max().unwrap_or(1) as f64;
    outln!("\n{title}");
    for (first, count) in bins {
        let span = if width == 1 {
            first.to_string()
        } else {
            format!("{first}–{}", first.saturating_add(width - 1))
        };
        let line = format!(
            "{span:>9} {:5.1}% {}",
            100.0 * count as f64 / battles as f64,
            "█".repeat((BAR * count as f64 / most).round() as usize)
        );
        outln!("{}", line.trim_end());
    }
}

fn side_by_side(reports: &[Report]) {
    let width = reports.iter().map(|report| report.label.chars().count()).max().unwrap_or(0);
    outln!(
        "{} each",
        counted(
            reports[0].battles as usize,
            if reports[0].campaign.is_some() { "campaign" } else { "battle" }
        )
    );
    outln!("{:width$}  win rate (95% interval)       difference   HP left     difference   turns", "");
    for it in reports {
        let [low, high] = it.win_rate_interval.map(|bound| 100.0 * bound);
        let show = |value, interval, scale| with_margin(value, interval, scale, 2);
        let wins = it
            .difference
            .as_ref()
            .map(|more| show(more.win_rate, more.win_rate_interval, 100.0))
            .unwrap_or_default();
        let hp = it
            .difference
            .as_ref()
            .map(|more| show(more.mean_hp, more.mean_hp_interval, 1.0))
            .unwrap_or_default();
        let rate = format!("{:.2}% ({low:.2} to {high:.2})", 100.0 * it.win_rate);
        let bar = "█".repeat((BAR / 1.5 * it.win_rate).round() as usize);
        outln!(
            "{:width$}  {rate:<26}{wins:>14}{:>10.2}{hp:>15}{:>8.2}  {bar}",
            it.label,
            it.mean_hp,
            it.mean_turns
        );
    }
}

fn cards(report: &Report, label: &str) {
    let Some(width) = report.cards.iter().map(|card| card.name.chars().count().max(4)).max() else { return };
    outln!(
        "\n{label}{}{:width$}  plays a battle  played in  won when played  damage a play  block a play",
        if label.is_empty() { "" } else { "\n" },
        "card"
    );
    for it in &report.cards {
        let share = 100.0 * it.played_in;
        let won = 100.0 * it.win_rate_when_played;
        outln!(
            "{:width$}{:>16.2}{share:>10.1}%{won:>16.1}%{:>15.2}{:>14.2}",
            it.name,
            it.plays_per_battle,
            it.damage_per_play,
            it.block_per_play
        );
    }
}

fn campaign(figures: &CampaignFigures, label: &str, played: u64) {
    let percent = |part: u64, whole: u64| 100.0 * part as f64 / whole as f64;
    if !label.is_empty() {
        outln!("\n{}", label.trim_end());
    }
    outln!("\nfight   reached  ended there  HP going in");
    for it in &figures.fights {
        let reached = percent(it.reached, played);
        let ended = percent(it.ended, played);
        outln!("{:>5}{reached:>9.1}%{ended:>12.1}%{:>13.1}", it.fight, it.mean_hp);
    }
    let width = figures.encounters.iter().map(|it| it.id.chars().count()).fold("encounter".len(), usize::max);
    outln!("\n{:width$}    fought  ended the campaign", "encounter");
    for it in &figures.encounters {
        outln!("{:width$}{:>10}{:>19.1}%", it.id, it.fought, percent(it.ended, it.fought));
    }
    let Some(width) = figures.gains.iter().map(|it| it.name.chars().count().max(6)).max() else { return };
    outln!("\n{:width$}  kind   gained in  change in win rate, in points", "gained");
    for it in &figures.gains {
        let change = with_margin(it.win_rate_change, it.win_rate_change_interval, 100.0, 1);
        outln!("{:width$}  {:<6}{:>9.1}%{change:>16}", it.name, it.kind, percent(it.gained, played));
    }
}
