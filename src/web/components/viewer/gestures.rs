//! What a mouse, a wheel and fingers do on the stage.

use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::prelude::*;

use super::camera::Camera;
use super::{Mode, Scene};
use crate::model::Side;

/// A pointer that moves less than this is clicking.
const DRAG_PIXELS: f64 = 4.0;

/// The pointers that are down, each with where it is, and how things stood when the last one came or went.
#[derive(Default)]
pub struct Gesture {
    pointers: Vec<(i32, [f64; 2])>,
    start: Option<Start>,
}

struct Start {
    scene: Scene,
    pane: Pane,
    pointers: Vec<[f64; 2]>,
}

/// A pane as it lay on the screen, in pixels.
#[derive(Clone)]
struct Pane {
    element: Element,
    side: Side,
    middle: [f64; 2],
    /// The left, top, width and height of its screenshot.
    frame: [f64; 4],
}

impl Pane {
    fn at(event: &MouseEvent) -> Option<Self> {
        let element = event.target()?.dyn_into::<Element>().ok()?.closest(".pane").ok()??;
        let frame = element.first_element_child()?;
        let side = frame.get_attribute("data-side")?.parse().ok()?;
        let (pane, frame) = (element.get_bounding_client_rect(), frame.get_bounding_client_rect());
        let middle = [pane.left().midpoint(pane.right()), pane.top().midpoint(pane.bottom())];
        Some(Self {
            element,
            side,
            middle,
            frame: [frame.left(), frame.top(), frame.width().max(1.0), frame.height().max(1.0)],
        })
    }

    fn in_widths(&self, from: [f64; 2], to: [f64; 2]) -> [f64; 2] {
        [0, 1].map(|axis| (to[axis] - from[axis]) / self.frame[2])
    }

    /// A point of the screen as fractions of the screenshot, held inside it.
    fn fractions(&self, point: [f64; 2]) -> [f64; 2] {
        [0, 1].map(|axis| ((point[axis] - self.frame[axis]) / self.frame[axis + 2]).clamp(0.0, 1.0))
    }

    fn zoomed(&self, scene: &Scene, factor: f64, point: [f64; 2]) -> Camera {
        scene.zoomed_at(self.side, factor, self.in_widths(self.middle, point))
    }
}

fn position(event: &MouseEvent) -> [f64; 2] {
    ["clientX", "clientY"].map(|name| crate::web::page::browser::property(event, name).as_f64().unwrap_or_default())
}

fn distance(from: [f64; 2], to: [f64; 2]) -> f64 {
    (to[0] - from[0]).hypot(to[1] - from[1])
}

impl Gesture {
    pub fn press(&mut self, scene: &Scene, event: &PointerEvent) {
        if event.is_primary() {
            self.pointers.clear();
        }
        self.pointers.push((event.pointer_id(), position(event)));
        let pointers = self.pointers.iter().map(|&(_, at)| at).collect();
        self.start = Pane::at(event).map(|pane| Start { scene: scene.clone(), pane, pointers });
    }

    /// After a pinch, the finger that stays does nothing.
    pub fn release(&mut self) {
        *self = Self::default();
    }

    pub fn follow(&mut self, event: &PointerEvent) {
        let own = self.pointers.iter_mut().find(|(id, _)| *id == event.pointer_id()).filter(|_| event.buttons() != 0);
        let (Some((_, at)), Some(Start { scene, pane, pointers })) = (own, &self.start) else { return };
        *at = position(event);
        match (&pointers[..], &self.pointers[..]) {
            (&[from], &[(id, to)]) if distance(from, to) >= DRAG_PIXELS || pane.element.has_pointer_capture(id) => {
                // From here on the pane gets the pointer's events, so letting go clicks no box.
                let _ = pane.element.set_pointer_capture(id);
                if scene.mode == Mode::Swipe && scene.view().zoom == 1.0 {
                    scene.swipe.set(pane.fractions(to)[0]);
                }
                scene.camera.set(scene.view().panned(pane.in_widths(to, from)));
            }
            (&[first, second], &[(_, first_now), (_, second_now)]) => {
                let between = |a: [f64; 2], b: [f64; 2]| [a[0].midpoint(b[0]), a[1].midpoint(b[1])];
                let factor = distance(first_now, second_now) / distance(first, second).max(1.0);
                let zoomed = pane.zoomed(scene, factor, between(first, second));
                let moved = pane.in_widths(between(first_now, second_now), between(first, second));
                scene.camera.set(zoomed.panned(moved.map(|widths| widths * scene.view().zoom / zoomed.zoom)));
            }
            _ => {}
        }
    }
}

pub fn double_click(scene: &Scene, event: &MouseEvent) {
    if let Some(pane) = Pane::at(event) {
        scene.camera.set(pane.zoomed(scene, if scene.view().zoom > 1.0 { 0.0 } else { 3.0 }, position(event)));
    }
}

pub fn wheel(scene: &Scene, event: &WheelEvent) {
    let (Some(pane), view) = (Pane::at(event), scene.view()) else { return };
    let pixels = if event.delta_mode() == WheelEvent::DOM_DELTA_PIXEL { 1.0 } else { 16.0 };
    let by = [event.delta_x() * pixels, event.delta_y() * pixels];
    // A pinch on a touchpad arrives as a wheel with Ctrl.
    let moved = match (event.ctrl_key() || event.meta_key(), scene.layout().rests(view)) {
        (true, _) => pane.zoomed(scene, (-by[1].clamp(-40.0, 40.0) / 100.0).exp(), position(event)),
        (false, false) => view.panned(pane.in_widths([0.0; 2], by)),
        (false, true) => return,
    };
    event.prevent_default();
    scene.camera.set(moved);
}
