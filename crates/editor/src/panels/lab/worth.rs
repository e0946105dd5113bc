//! A ranking as pictures: worth against cost, and a map of the pairs.

use cardwave_workbench::lab::studies::{Pair, Ranking, Worth};
use cardwave_workbench::lab::with_margin;
use egui::{Align2, FontId, Rect, Sense, Stroke, StrokeKind, Ui, vec2};
use egui_plot::{PlotPoint, Points, Text};

use super::charts;
use crate::theme;
use crate::widgets::heading;

const HEIGHT: f32 = 230.0;
/// Cards on the map.
const MOST_MAPPED: usize = 14;
const NAME_WIDTH: f32 = 120.0;

pub(super) fn charts(ui: &mut Ui, ranking: &Ranking) {
    ui.columns(if ranking.pairs.is_empty() { 1 } else { 2 }, |columns| {
        against_cost(&mut columns[0], ranking);
        if let Some(ui) = columns.get_mut(1) {
            map(ui, &ranking.pairs);
        }
    });
}

fn against_cost(ui: &mut Ui, ranking: &Ranking) {
    let colours = theme::colours(ui);
    let mut costs = Vec::from_iter(ranking.worths.iter().map(|it| it.cost.clone()));
    costs.sort_by_key(|cost| (cost.parse::<i64>().unwrap_or(i64::MAX), cost.is_empty(), cost.clone()));
    costs.dedup();
    let place = |it: &Worth| {
        let column = costs.iter().position(|cost| *cost == it.cost).unwrap_or(0) as f64;
        // Spread a little, so that equal cards do not hide each other.
        [column + 0.09 * ((it.rank_for_cost + 1) % 5) as f64 - 0.18, it.hp]
    };
    let name_of_column =
        |mark: egui_plot::GridMark, _: &_| match costs.get(mark.value as usize).map(String::as_str) {
            _ if mark.value < 0.0 || mark.value.fract() != 0.0 => String::new(),
            Some("") => "relic".to_owned(),
            Some("Unplayable") => "none".to_owned(),
            cost => cost.unwrap_or_default().to_owned(),
        };
    let plot = charts::plot(ui, "HP that it adds, by cost")
        .height(HEIGHT)
        .set_margin_fraction(vec2(0.02, 0.12))
        .include_x(-0.6)
        .include_x(costs.len() as f64 - 0.4)
        .x_grid_spacer(|axis| charts::round_marks(&axis, 24.0))
        .x_axis_formatter(name_of_column)
        .y_axis_formatter(|mark, _| mark.value.to_string());
    let shown = plot.show(ui, |plot| {
        for it in &ranking.worths {
            let colour = if it.is_outlier { colours.warning } else { colours.accent };
            let [x, y] = place(it);
            plot.points(Points::new(&it.name, vec![[x, y]]).color(colour).radius(3.5));
            if it.is_outlier {
                let anchor = if it.rank_for_cost % 2 == 1 { Align2::RIGHT_BOTTOM } else { Align2::RIGHT_TOP };
                plot.text(
                    Text::new("", PlotPoint::new(x, y), format!("{}  ", it.name))
                        .color(colour)
                        .anchor(anchor),
                );
            }
        }
    });
    let Some(pointer) = shown.response.hover_pos() else { return };
    let distance = |it: &&Worth| shown.transform.position_from_point(&place(it).into()).distance(pointer);
    let nearest = ranking.worths.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)));
    if let Some(it) = nearest.filter(|it| distance(it) < 16.0) {
        shown.response.on_hover_text_at_pointer(format!(
            "{}: {} HP",
            it.name,
            with_margin(it.hp, it.hp_interval, 1.0, 2)
        ));
    }
}

/// The cards of the best pairs, each against each. A confirmed pair has an outline.
fn map(ui: &mut Ui, pairs: &[Pair]) {
    let colours = theme::colours(ui);
    heading(ui, "Pairs: the stronger the colour, the more together");
    let mut mapped: Vec<(&String, &String)> = Vec::new();
    for piece in pairs.iter().flat_map(|pair| pair.ids.iter().zip(&pair.names)) {
        if mapped.len() < MOST_MAPPED && !mapped.contains(&piece) {
            mapped.push(piece);
        }
    }
    let (area, response) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::hover());
    let rows = (mapped.len() + 1) as f32;
    let size = vec2(((area.width() - NAME_WIDTH) / rows).clamp(4.0, 26.0), HEIGHT / rows);
    let cell = |row: usize, column: usize| {
        let corner = area.min + vec2(NAME_WIDTH + size.x * column as f32, size.y * row as f32);
        Rect::from_min_size(corner, size).shrink(1.0)
    };
    let painter = ui.painter_at(area);
    let font = FontId::proportional(11.0);
    for (place, (_, name)) in mapped.iter().enumerate() {
        let label = format!("{name}  {}", place + 1);
        painter.text(
            cell(place, 0).left_center() - vec2(6.0, 0.0),
            Align2::RIGHT_CENTER,
            label,
            font.clone(),
            colours.text,
        );
        painter.text(
            cell(mapped.len(), place).center(),
            Align2::CENTER_CENTER,
            place + 1,
            font.clone(),
            colours.weak,
        );
    }
    let place_of = |id: &String| mapped.iter().position(|it| it.0 == id);
    let on_map = Vec::from_iter(
        pairs.iter().filter_map(|it| Some((it, place_of(&it.ids[0])?, place_of(&it.ids[1])?))),
    );
    let strongest = on_map.iter().map(|(it, ..)| it.synergy.abs()).fold(f64::MIN_POSITIVE, f64::max);
    for (pair, first, second) in on_map {
        let [low, high] = pair.synergy_interval;
        // What may be chance is faint.
        let certainty = if low > 0.0 || high < 0.0 { 1.0 } else { 0.3 };
        let colour = if pair.synergy > 0.0 { colours.good } else { colours.bad };
        let fill = colour.gamma_multiply(0.06 + 0.94 * certainty * (pair.synergy.abs() / strongest) as f32);
        let outline = if pair.is_confirmed { Stroke::new(1.0, colours.text) } else { Stroke::NONE };
        for rect in [cell(first, second), cell(second, first)] {
            painter.rect(rect, 2.0, fill, outline, StrokeKind::Inside);
            if response.hover_pos().is_some_and(|pointer| rect.contains(pointer)) {
                let synergy = with_margin(pair.synergy, pair.synergy_interval, 1.0, 2);
                response
                    .clone()
                    .on_hover_text_at_pointer(format!("{}: {synergy} HP", pair.names.join(" and ")));
            }
        }
    }
}
