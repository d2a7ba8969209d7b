//! A pair that nobody has labelled, in the list: a small picture of each side, and how many findings it has.

use yew::prelude::*;

use super::tile::paint;
use crate::text::counted;
use crate::web::page::Pictures;
use crate::web::page::hooks::Task;

/// A row that is scrolled past more quickly than this downloads nothing.
const SETTLE_MS: u32 = 120;
/// Twice the size in `.pair-row canvas`.
const PIXELS: [f64; 2] = [64.0, 88.0];

#[derive(Properties, PartialEq)]
pub struct ThumbnailProps {
    pub pictures: Pictures,
    pub pair: String,
    /// Whether to count the aligned diff's findings, since no run has any.
    pub counts_findings: bool,
}

#[function_component]
pub fn Thumbnail(props: &ThumbnailProps) -> Html {
    let canvases = [use_node_ref(), use_node_ref()];
    let findings = use_state_eq(String::new);
    let (targets, setter) = (canvases.clone(), findings.setter());
    use_effect_with((props.pictures.clone(), props.pair.clone(), props.counts_findings), move |wanted| {
        let (pictures, pair, counts_findings) = wanted.clone();
        setter.set(String::new());
        let task = Task::after(SETTLE_MS, async move {
            let loaded = pictures.thumbnails(&pair).await;
            let Ok([Some(a), Some(b)]) = &*loaded else { return };
            for (side, canvas) in [a, b].into_iter().zip(&targets) {
                canvas.cast().and_then(|canvas| paint(&canvas, &side.bitmap.0, [0.0, 0.0, 1.0, 1.0], PIXELS));
            }
            if counts_findings {
                let diff = pictures.diff([&a.image, &b.image]).await;
                setter.set(diff.map_or("not comparable".to_owned(), |diff| counted(diff.findings.len(), "finding")));
            }
        });
        move || drop(task)
    });
    html! {
        <>
            <span class="thumbnails" aria-hidden="true">{ for canvases.map(|canvas| html! { <canvas ref={canvas} width="0" /> }) }</span>
            <span class="findings">{ &*findings }</span>
        </>
    }
}
