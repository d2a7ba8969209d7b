//! The selected issue enlarged on both sides, since most defects are the size of an icon.

use yew::prelude::*;

use super::Scene;
use super::marks::Mark;
use crate::model::{Rect, Side};
use crate::web::page::screenshots::Shot;

/// Width over height, as in `.crop svg`.
const SHAPE: f64 = 1.4;

pub(super) fn crops(scene: &Scene) -> Html {
    let Some(mark) = scene.mark(*scene.selected).filter(|mark| !areas(mark, scene).is_empty()) else {
        return html! { <p class="crops hint">{ "Select an issue or a box to see it enlarged on A and B." }</p> };
    };
    let crop = |(side, [x, y, w, h]): (Side, [f64; 4])| {
        let aspect = scene.shots.aspect(side);
        let outline = |shown: &Mark| {
            let [x, y, w, h] = in_widths(shown.issue.boxes[side as usize]?, aspect).map(|length| length.to_string());
            Some(
                html! { <rect class={classes!(shown.issue.status.name(), (shown.id.0 != 'K').then_some("dashed"))} {x} {y} width={w} height={h} /> },
            )
        };
        let related = scene.marks.iter().filter(|other| other.id == mark.id || mark.partners.contains(&other.id));
        html! {
            <figure class="crop" data-crop={side.name()}>
                <svg viewBox={format!("{x} {y} {w} {h}")} role="img" aria-label={format!("{} enlarged on {}", mark.id, side.letter())}>
                    if let Shot::Ready(picture) = scene.shots.of(side) {
                        <image href={picture.url.clone()} width="1" height={aspect.to_string()} preserveAspectRatio="none" />
                    }
                    { for related.filter_map(outline) }
                </svg>
                <figcaption>{ side.letter() }</figcaption>
            </figure>
        }
    };
    html! { <div class="crops">{ for Side::BOTH.into_iter().zip(areas(mark, scene)).map(crop) }</div> }
}

/// What to show of A and of B, at one scale, in screenshot widths. A side without a box shows the corresponding place.
/// Empty for an issue with no box.
fn areas(mark: &Mark, scene: &Scene) -> Vec<[f64; 4]> {
    let boxes = scene.followed().map_or(mark.issue.boxes, |alignment| alignment.completed(mark.issue.boxes));
    let [a, b] = Side::BOTH.map(|side| boxes[side as usize].map(|rect| in_widths(rect, scene.shots.aspect(side))));
    let Some((a, b)) = a.or(b).zip(b.or(a)) else { return Vec::new() };
    let width = (a[2].max(b[2]).max(a[3].max(b[3]) * SHAPE) + 0.08).max(0.2);
    [a, b].map(|[x, y, w, h]| [x + (w - width) / 2.0, y + (h - width / SHAPE) / 2.0, width, width / SHAPE]).into()
}

fn in_widths(rect: Rect, aspect: f64) -> [f64; 4] {
    let [x, y, w, h] = rect.xywh();
    [x, y * aspect, w, h * aspect]
}
