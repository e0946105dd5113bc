use egui::emath::TSTransform;
use egui::{Event, MouseWheelUnit, Pos2, Rangef, Rect, Ui, Vec2, vec2};

use super::Geometry;

/// Text goes soft past its own size, so enlarging is left to the interface's scale.
pub(super) const ZOOM: Rangef = Rangef { min: 0.02, max: 1.0 };
/// A graph is opened no smaller than this, so that it can be read.
const OPENING_ZOOM: f32 = 0.7;
const MARGIN: f32 = 28.0;

/// A change of view. It waits for the next frame, when the canvas's size is known.
enum Request {
    Open,
    /// Everything, if none.
    Fit(Option<Rect>),
    Reveal(String),
}

pub(super) struct Camera {
    /// Also holds the nodes' positions, which `egui_graph` moves during a drag.
    pub view: egui_graph::View,
    transform: TSTransform,
    area: Rect,
    requests: Vec<Request>,
    /// A wheel zooms, and a touchpad pans.
    has_wheel: bool,
}

impl Camera {
    pub fn new(geometry: &Geometry) -> Self {
        let mut camera = Self {
            view: egui_graph::View::default(),
            transform: TSTransform::default(),
            area: Rect::ZERO,
            requests: vec![Request::Open],
            has_wheel: false,
        };
        camera.place(geometry);
        camera
    }

    pub fn place(&mut self, geometry: &Geometry) {
        self.view.layout = geometry.nodes.iter().map(|node| (node.key, node.rect.min)).collect();
    }

    pub fn zoom(&self) -> f32 {
        self.transform.scaling
    }

    pub fn transform(&self) -> TSTransform {
        self.transform
    }

    pub fn visible(&self) -> Rect {
        self.transform.inverse() * self.area
    }

    pub fn to_graph(&self, at: Pos2) -> Pos2 {
        self.transform.inverse() * at
    }

    pub fn to_screen(&self, at: Pos2) -> Pos2 {
        self.transform * at
    }

    pub fn fit(&mut self, bounds: Option<Rect>) {
        self.requests.push(Request::Fit(bounds));
    }

    pub fn reveal(&mut self, node: String) {
        self.requests.push(Request::Reveal(node));
    }

    pub fn pan(&mut self, by: Vec2) {
        self.view.scene_rect = self.view.scene_rect.translate(by);
    }

    pub fn update(&mut self, ui: &Ui, area: Rect, geometry: &Geometry, is_pulling: bool) {
        // `egui_graph` keeps the zoom through a resize itself, from the size that it last saw.
        let size = if self.area == Rect::ZERO { area.size() } else { self.area.size() };
        for request in std::mem::take(&mut self.requests) {
            self.apply(request, size, geometry);
        }
        // A graph reads from its top left, so that is the corner which a resize must leave in place.
        let mut zoom = ZOOM.clamp((size / self.view.scene_rect.size()).min_elem());
        self.pan((area.size() - size) / 2.0 / zoom);
        if let Some(pointer) = ui.input(|input| input.pointer.latest_pos()) {
            if ui.rect_contains_pointer(area) {
                let closer = ZOOM.clamp(zoom * self.take_wheel(ui));
                // The point under the pointer stays where it is.
                let pivot = self.to_graph(pointer);
                let centre = pivot + (self.view.scene_rect.center() - pivot) * zoom / closer;
                self.view.scene_rect = Rect::from_center_size(centre, size / closer);
                zoom = closer;
            }
            // A wire that is pulled to the edge pans the view, so that it can reach a node out of sight.
            let beyond = pointer - area.shrink(16.0).clamp(pointer);
            if is_pulling && beyond != Vec2::ZERO {
                self.pan(beyond.clamp(Vec2::splat(-60.0), Vec2::splat(60.0)) * 0.25 / zoom);
                ui.ctx().request_repaint();
            }
        }
        self.area = area;
        self.transform =
            TSTransform::new(area.center().to_vec2() - zoom * self.view.scene_rect.center().to_vec2(), zoom);
    }

    /// The factor to zoom by.
    fn take_wheel(&mut self, ui: &Ui) -> f32 {
        ui.input_mut(|input| {
            for event in &input.events {
                if let Event::MouseWheel { unit, modifiers, .. } = event {
                    self.has_wheel = *unit != MouseWheelUnit::Point && modifiers.is_none();
                }
            }
            if self.has_wheel {
                // Taken, so that the same scroll does not also pan.
                (std::mem::take(&mut input.smooth_scroll_delta).y * 0.003).exp()
            } else {
                1.0
            }
        })
    }

    fn apply(&mut self, request: Request, size: Vec2, geometry: &Geometry) {
        let fitting =
            |bounds: Rect| ZOOM.clamp(((size - Vec2::splat(2.0 * MARGIN)) / bounds.size()).min_elem());
        let seen = self.view.scene_rect;
        self.view.scene_rect = match request {
            Request::Open => {
                let bounds = geometry.bounds();
                // An empty graph has no finite bounds.
                let bounds = if bounds.is_finite() { bounds } else { Rect::ZERO };
                let room = size / fitting(bounds).max(OPENING_ZOOM);
                let spare = (room - bounds.size()) / 2.0;
                Rect::from_min_size(bounds.min - vec2(spare.x.clamp(MARGIN, 60.0), spare.y.max(MARGIN)), room)
            }
            Request::Fit(bounds) => {
                let bounds = bounds.unwrap_or_else(|| geometry.bounds());
                if bounds.is_finite() {
                    Rect::from_center_size(bounds.center(), size / fitting(bounds))
                } else {
                    seen
                }
            }
            Request::Reveal(id) => match geometry.index(&id).map(|index| geometry.nodes[index].rect) {
                Some(node) if size.x / seen.width() < super::FAR => {
                    Rect::from_center_size(node.center(), size / OPENING_ZOOM)
                }
                Some(node) if !seen.contains_rect(node.expand(12.0)) => {
                    Rect::from_center_size(node.center(), seen.size())
                }
                _ => seen,
            },
        };
    }
}
