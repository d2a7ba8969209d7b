//! A screenshot cut into its bands, each drawn where it lies over its counterpart.

use std::rc::Rc;

use wasm_bindgen::JsCast;
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement, ImageBitmap};
use yew::prelude::*;

use crate::model::Side;
use crate::picture::{Alignment, DRIFT, WIDTH};
use crate::web::decoding::Bitmap;
use crate::web::page::screenshots::Picture;

/// The largest canvas that every browser draws.
const MOST_PIXELS: f64 = 16e6;
const LONGEST_SIDE: f64 = 16_000.0;

#[derive(Clone, Properties, PartialEq)]
pub struct RedrawnProps {
    pub pictures: [Rc<Picture>; 2],
    pub alignment: Rc<Alignment>,
    pub side: Side,
}

#[function_component]
pub fn Redrawn(props: &RedrawnProps) -> Html {
    let node = use_node_ref();
    let canvas = node.clone();
    use_effect_with(props.clone(), move |props| {
        let props = props.clone();
        wasm_bindgen_futures::spawn_local(async move {
            if let Ok(Bitmap(bitmap)) = &Bitmap::decode(&props.pictures[props.side as usize].image.blob).await {
                canvas.cast().and_then(|canvas| draw(&canvas, bitmap, &props));
            }
        });
    });
    html! { <canvas ref={node} role="img" aria-label={format!("Screenshot {}, aligned", props.side.letter())} /> }
}

fn draw(
    canvas: &HtmlCanvasElement,
    bitmap: &ImageBitmap,
    RedrawnProps { pictures, alignment, side }: &RedrawnProps,
) -> Option<()> {
    let aspect = alignment.overlaid_height() as f64 / WIDTH as f64;
    let width =
        pictures[0].width.max(pictures[1].width).min((MOST_PIXELS / aspect).sqrt()).min(LONGEST_SIDE / aspect).floor();
    canvas.set_width(width as u32);
    canvas.set_height((width * aspect).round() as u32);
    let context: CanvasRenderingContext2d = canvas.get_context("2d").ok()??.unchecked_into();
    let (own, scale, mut top) = (*side as usize, width / WIDTH as f64, 0.0);
    let pixels = |points: f64, side: Side| points * width * pictures[side as usize].aspect / alignment.height(side);
    context.set_fill_style_str("white");
    for band in &alignment.bands {
        let (rows, room) = (band.height[own] as f64, band.room() as f64);
        let [right, down] = if *side == Side::B { band.shift.map(f64::from) } else { [0.0; 2] };
        // A drift is filled with the rows that follow. More room than that stays empty, and shows the hatching.
        let shown = if room - rows <= DRIFT as f64 { room } else { rows };
        let (from, to) = ((top * scale).round(), ((top + shown) * scale).round());
        let (x, y) = ((-right * scale).round(), (top * scale - pixels(band.top[own] as f64 + down, *side)).round());
        context.save();
        context.begin_path();
        context.rect(0.0, from, width, to - from);
        context.clip();
        context.fill_rect(0.0, from, width, to - from);
        // The first fills the edge that moving sideways lays bare.
        for x in [0.0, x].into_iter().skip(usize::from(x == 0.0)) {
            context
                .draw_image_with_image_bitmap_and_dw_and_dh(bitmap, x, y, width, width * pictures[own].aspect)
                .ok()?;
        }
        context.restore();
        top += room;
    }
    Some(())
}
