//! Reports for programs and spreadsheets.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{CampaignFigures, Report};

/// The first variant's figures, with the others under `variants`.
pub fn json(reports: &[Report]) -> String {
    #[derive(Serialize)]
    struct All<'a> {
        #[serde(flatten)]
        first: &'a Report,
        #[serde(skip_serializing_if = "<[Report]>::is_empty")]
        variants: &'a [Report],
    }
    let text = reports
        .split_first()
        .and_then(|(first, variants)| serde_json::to_string_pretty(&All { first, variants }).ok());
    text.unwrap_or_default() + "\n"
}

/// A row for each variant, and after it one for each of its cards, or of its campaigns' fights and gains.
pub fn csv(reports: &[Report]) -> String {
    const COLUMNS: &str = "variant,battles,win_rate,win_rate_low,win_rate_high,mean_hp,sd_hp,mean_turns,mean_plays,unfinished,faulted,\
        win_rate_difference,win_rate_difference_low,win_rate_difference_high,\
        mean_hp_difference,mean_hp_difference_low,mean_hp_difference_high,battles_changed,\
        card_id,card_name,plays_per_battle,played_in,win_rate_when_played,damage_per_play,block_per_play,draws";
    const CAMPAIGN_COLUMNS: &str = "fight,reached,ended,fight_hp,\
        gain_kind,gain_id,gain_name,gained,win_rate_change,win_rate_change_low,win_rate_change_high";
    let mut columns: Vec<_> = COLUMNS.split(',').collect();
    let battle_columns = columns.len();
    if reports.iter().any(|report| report.campaign.is_some()) {
        columns.extend(CAMPAIGN_COLUMNS.split(','));
    }
    let mut out = csv::Writer::from_writer(Vec::new());
    let mut rows = vec![columns.iter().map(|&name| name.to_owned()).collect::<Vec<_>>()];
    for it in reports {
        let [low, high] = it.win_rate_interval;
        let counts = [it.unfinished.battles as f64, it.faulted.battles as f64];
        let figures =
            [it.battles as f64, it.win_rate, low, high, it.mean_hp, it.sd_hp, it.mean_turns, it.mean_plays]
                .into_iter()
                .chain(counts);
        let figures = figures.chain(it.difference.iter().flat_map(|more| {
            let [rate_low, rate_high] = more.win_rate_interval;
            let [hp_low, hp_high] = more.mean_hp_interval;
            [more.win_rate, rate_low, rate_high, more.mean_hp, hp_low, hp_high, more.battles_changed as f64]
        }));
        let cell = |figure: f64| if figure.is_finite() { figure.to_string() } else { String::new() };
        let mut row: Vec<_> = [text(&it.label)].into_iter().chain(figures.map(cell)).collect();
        row.resize(battle_columns - 1, String::new());
        row.push(it.draws.to_string());
        rows.push(row);
        for cells in it.campaign.iter().flat_map(campaign_cells) {
            let mut row = vec![text(&it.label)];
            row.resize(battle_columns, String::new());
            row.extend(cells);
            rows.push(row);
        }
        for card in &it.cards {
            let mut row = vec![text(&it.label)];
            // A card's row leaves the variant's columns empty.
            row.resize(columns.iter().take_while(|&&name| name != "card_id").count(), String::new());
            row.extend([text(&card.id), text(&card.name)]);
            row.extend(
                [
                    card.plays_per_battle,
                    card.played_in,
                    card.win_rate_when_played,
                    card.damage_per_play,
                    card.block_per_play,
                ]
                .map(|figure| figure.to_string()),
            );
            rows.push(row);
        }
    }
    for mut row in rows {
        row.resize(columns.len(), String::new());
        // Writing to memory cannot fail.
        out.write_record(row).ok();
    }
    String::from_utf8_lossy(&out.into_inner().unwrap_or_default()).into_owned()
}

/// The last columns of a row for each fight, and of one for each gain.
fn campaign_cells(campaign: &CampaignFigures) -> Vec<Vec<String>> {
    const FIGHT_COLUMNS: usize = 4;
    let mut rows = Vec::new();
    for it in &campaign.fights {
        rows.push(vec![
            it.fight.to_string(),
            it.reached.to_string(),
            it.ended.to_string(),
            it.mean_hp.to_string(),
        ]);
    }
    for it in &campaign.gains {
        let [low, high] = it.win_rate_change_interval;
        let mut row = vec![String::new(); FIGHT_COLUMNS];
        row.extend([it.kind.to_owned(), text(&it.id), text(&it.name), it.gained.to_string()]);
        row.extend([it.win_rate_change, low, high].map(|figure| figure.to_string()));
        rows.push(row);
    }
    rows
}

/// A spreadsheet would take some first characters for the start of a formula.
pub(super) fn text(words: &str) -> String {
    let is_risky =
        words.starts_with(['\t', '\r', '\n']) || words.trim_start().starts_with(['=', '+', '-', '@']);
    if is_risky { format!("'{words}") } else { words.to_owned() }
}

/// A difference as `+1.50 ± 0.25`. One battle gives no interval for HP.
pub fn with_margin(value: f64, [low, high]: [f64; 2], scale: f64, places: usize) -> String {
    let margin = scale * (high - value).max(value - low);
    let value = scale * value;
    if margin.is_finite() {
        format!("{value:+.places$} ± {margin:.places$}")
    } else {
        format!("{value:+.places$}")
    }
}

/// A histogram in at most about `most` bins of a round width, empty ones included, each under its first value.
pub fn binned(counts: &BTreeMap<i64, u64>, most: i64) -> (i64, BTreeMap<i64, u64>) {
    let (Some((&low, _)), Some((&high, _))) = (counts.first_key_value(), counts.last_key_value()) else {
        return (1, BTreeMap::new());
    };
    let mut widths = (0..19).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_i64.pow(power)));
    let width = widths.find(|width| high / width - low / width < most).unwrap_or(i64::MAX);
    let mut bins: BTreeMap<_, _> = (low / width..=high / width).map(|bin| (bin * width, 0)).collect();
    for (value, count) in counts.iter() {
        *bins.entry(value / width * width).or_default() += count;
    }
    (width, bins)
}
