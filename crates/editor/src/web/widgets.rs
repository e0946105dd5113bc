//! Where each named widget is, since a test that drives a canvas has nothing else to go by.

use egui::{Context, FullOutput, Rect};
use js_sys::Array;
use wasm_bindgen::JsValue;

#[derive(Default)]
struct Listing(Vec<Widget>);

struct Widget {
    id: egui::accesskit::NodeId,
    name: String,
    value: String,
    /// In its own layer.
    rect: Rect,
}

impl egui::Plugin for Listing {
    fn debug_name(&self) -> &'static str {
        "widget listing"
    }

    fn output_hook(&mut self, _: &Context, output: &mut FullOutput) {
        let Some(tree) = output.platform_output.accesskit_update.take() else { return };
        let widget = |(id, node): &(_, egui::accesskit::Node)| {
            let bounds = node.bounds()?;
            Some(Widget {
                id: *id,
                name: node.label().or(node.value())?.to_owned(),
                value: node.value().unwrap_or_default().to_owned(),
                rect: Rect::from_x_y_ranges(
                    bounds.x0 as f32..=bounds.x1 as f32,
                    bounds.y0 as f32..=bounds.y1 as f32,
                ),
            })
        };
        self.0 = tree.nodes.iter().filter_map(widget).collect();
    }
}

pub(super) fn list(ctx: &Context) -> Array {
    ctx.enable_accesskit();
    ctx.add_plugin(Listing::default());
    ctx.request_repaint();
    let layers: std::collections::BTreeMap<_, _> = ctx.viewport(|viewport| {
        let widgets = viewport.prev_pass.widgets.layers().flat_map(|(_, widgets)| widgets);
        widgets.map(|widget| (widget.id.accesskit_id().0, widget.layer_id)).collect()
    });
    let row = |widget: &Widget| {
        let transform = layers.get(&widget.id.0).and_then(|&layer| ctx.layer_transform_to_global(layer));
        let rect = (transform.unwrap_or_default() * widget.rect) * ctx.zoom_factor();
        let texts = [&widget.name, &widget.value].map(JsValue::from);
        Array::from_iter(
            texts
                .into_iter()
                .chain([rect.left(), rect.top(), rect.width(), rect.height()].map(JsValue::from)),
        )
    };
    ctx.with_plugin(|listing: &mut Listing| listing.0.iter().map(row).collect()).unwrap_or_default()
}
