//! The screenshots and their boxes. The style sheet does the geometry from a few variables.

use gloo::events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::prelude::*;

use super::camera::Camera;
use super::marks::Mark;
use super::{Mode, Scene};
use crate::model::{Rect, Side};
use crate::sorting;
use crate::web::components::banners::with_code;
use crate::web::components::parts::button;
use crate::web::page::screenshots::Shot;

/// A pointer that moves less than this is clicking.
const DRAG_PIXELS: f64 = 4.0;

#[derive(Properties, PartialEq)]
pub(super) struct StageProps {
    pub scene: Scene,
}

#[function_component]
pub(super) fn Stage(StageProps { scene }: &StageProps) -> Html {
    let (node, grip) = (use_node_ref(), use_mut_ref(|| None::<([f64; 2], Camera)>));
    let current = use_mut_ref(|| scene.clone());
    *current.borrow_mut() = scene.clone();
    use_effect_with(node.clone(), move |node| {
        // Not passive, so that it can keep the page from zooming or scrolling instead.
        let options = EventListenerOptions::enable_prevent_default();
        let on_wheel = move |event: &Event| {
            let scene = current.borrow().clone();
            wheel(&scene, event.unchecked_ref());
        };
        let listener = node.get().map(|node| EventListener::new_with_options(&node, "wheel", options, on_wheel));
        move || drop(listener)
    });

    let onpointerdown = {
        let (grip, camera) = (grip.clone(), *scene.camera);
        move |event: PointerEvent| *grip.borrow_mut() = Some((pointer(&event), camera))
    };
    let dragged = scene.clone();
    let onpointermove = move |event: PointerEvent| {
        let held = *grip.borrow();
        if let Some((from, camera)) = held.filter(|_| event.buttons() == 1) {
            drag(&dragged, &event, from, camera);
        }
    };
    let clicked = scene.clone();
    let ondblclick = move |event: MouseEvent| {
        let anchor = Geometry::at(&event).map_or([0.0; 2], |geometry| geometry.anchor(&event));
        clicked.camera.set(if clicked.camera.zoom > 1.0 {
            Camera::default()
        } else {
            clicked.camera.zoomed(3.0, anchor)
        });
    };

    let Camera { zoom, offset: [x, y] } = *scene.camera;
    let style = format!("--zoom:{zoom};--x:{x};--y:{y};--tallest:{};--swipe:{}", scene.shots.tallest(), *scene.swipe);
    let class = classes!(
        "stage",
        scene.mode.name(),
        (zoom > 1.0).then_some("zoomed"),
        scene.mark(*scene.selected).map(|_| "has-selection")
    );
    let pane = |title: &str, sides: &[Side]| {
        html! {
            <div class="pane-column">
                <p class="pane-title">{ title }</p>
                <div class="pane">{ for sides.iter().map(|&side| frame(scene, side)) }<div class="overlay" /></div>
            </div>
        }
    };
    html! {
        <div ref={node} {class} {style} {onpointerdown} {onpointermove} {ondblclick}>
            { match scene.mode {
                Mode::SideBySide => html! { <>{ pane("A · reference", &[Side::A]) }{ pane("B · implementation", &[Side::B]) }</> },
                Mode::Swipe => pane("A on the left · B on the right", &Side::BOTH),
                Mode::Difference => pane("A minus B · black where they agree", &Side::BOTH),
            } }
        </div>
    }
}

fn frame(scene: &Scene, side: Side) -> Html {
    let mut boxed: Vec<(&Mark, Rect)> =
        scene.marks.iter().filter_map(|mark| Some((mark, mark.issue.boxes[side as usize]?))).collect();
    // The smallest last, so that each can be pointed at.
    let area = |rect: Rect| rect.xywh()[2] * rect.xywh()[3];
    sorting::sort_by(&mut boxed, |a, b| area(b.1).total_cmp(&area(a.1)));
    let picture = match scene.shots.of(side) {
        Shot::Ready(picture) => {
            html! { <img src={picture.url.clone()} alt={format!("Screenshot {}", side.letter())} draggable="false" /> }
        }
        Shot::Loading => html! { <p class="blank loading">{ "Loading…" }</p> },
        Shot::Absent => {
            html! { <p class="blank">{ "No screenshot. Drop the dataset's shards or folder to see it." }</p> }
        }
        Shot::Failed(cause) => html! {
            <div class="blank failed" role="alert">
                <p>{ with_code(cause) }</p>{ button("", &format!("Retry {}", side.letter()), scene.shots.retry.reform(move |_| side)) }
            </div>
        },
    };
    html! {
        <div class="frame" data-side={side.name()} style={format!("--aspect:{}", scene.shots.aspect(side))}>
            { picture }{ for boxed.into_iter().map(|(mark, rect)| drawn(scene, mark, rect)) }
        </div>
    }
}

/// The list beside the stage says the same to a keyboard and a screen reader.
fn drawn(scene: &Scene, mark: &Mark, rect: Rect) -> Html {
    let [x, y, w, h] = rect.xywh().map(|fraction| fraction * 100.0);
    let [onclick, onmouseenter, onmouseleave] = scene.handlers(mark.id);
    let kind = if mark.id.0 == 'K' { "known" } else { "predicted" };
    html! {
        <div class={classes!("box", (mark.id.0 == 'Q').then_some("second"), scene.emphasis(mark))} data-box={kind} data-label={mark.id.to_string()}
            style={format!("left:{x}%;top:{y}%;width:{w}%;height:{h}%")} title={mark.issue.tags.join(", ")} aria-hidden="true" {onclick} {onmouseenter} {onmouseleave} />
    }
}

/// Where the pane under the pointer and its screenshot are, in pixels.
struct Geometry {
    pane: Element,
    frame_left: f64,
    frame_width: f64,
}

impl Geometry {
    fn at(event: &MouseEvent) -> Option<Self> {
        let pane = event.target()?.dyn_into::<Element>().ok()?.closest(".pane").ok()??;
        let frame = pane.first_element_child()?.get_bounding_client_rect();
        Some(Self { frame_left: frame.left(), frame_width: frame.width().max(1.0), pane })
    }

    /// The pointer's distance from the middle of the pane, in screenshot widths.
    fn anchor(&self, event: &MouseEvent) -> [f64; 2] {
        let (pane, [x, y]) = (self.pane.get_bounding_client_rect(), pointer(event));
        [x - pane.left().midpoint(pane.right()), y - pane.top().midpoint(pane.bottom())]
            .map(|pixels| pixels / self.frame_width)
    }
}

fn pointer(event: &MouseEvent) -> [f64; 2] {
    [event.client_x(), event.client_y()].map(f64::from)
}

fn drag(scene: &Scene, event: &PointerEvent, from: [f64; 2], camera: Camera) {
    let to = pointer(event);
    let moved = [from[0] - to[0], from[1] - to[1]];
    let Some(geometry) = Geometry::at(event).filter(|_| moved[0].hypot(moved[1]) >= DRAG_PIXELS) else { return };
    // From here on the pane gets the pointer's events, so letting go clicks no box.
    let _ = geometry.pane.set_pointer_capture(event.pointer_id());
    if scene.mode == Mode::Swipe && camera.zoom == 1.0 {
        scene.swipe.set(((to[0] - geometry.frame_left) / geometry.frame_width).clamp(0.0, 1.0));
    } else {
        scene.camera.set(camera.panned(moved.map(|pixels| pixels / geometry.frame_width), scene.shots.tallest()));
    }
}

fn wheel(scene: &Scene, event: &WheelEvent) {
    let (Some(geometry), camera) = (Geometry::at(event), *scene.camera) else { return };
    let pixels = if event.delta_mode() == WheelEvent::DOM_DELTA_PIXEL { 1.0 } else { 16.0 };
    let by = [event.delta_x() * pixels, event.delta_y() * pixels];
    // A pinch on a touchpad arrives as a wheel with Ctrl.
    let moved = match (event.ctrl_key() || event.meta_key(), camera.zoom > 1.0) {
        (true, _) => camera
            .zoomed((-by[1].clamp(-40.0, 40.0) / 100.0).exp(), geometry.anchor(event))
            .panned([0.0; 2], scene.shots.tallest()),
        (false, true) => camera.panned(by.map(|pixels| pixels / geometry.frame_width), scene.shots.tallest()),
        (false, false) => return,
    };
    event.prevent_default();
    scene.camera.set(moved);
}
