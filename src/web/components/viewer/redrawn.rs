//! A screenshot drawn again, so that each element lies over its counterpart.
//!
//! Elements are taken off their ground, the ground is stretched, and they are put back whole.

use std::rc::Rc;

use wasm_bindgen::JsCast;
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement, ImageBitmap};
use yew::prelude::*;

use crate::model::Side;
use crate::picture::{Alignment, Area};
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
    let aspect = alignment.overlaid_height();
    let width =
        pictures[0].width.max(pictures[1].width).min((MOST_PIXELS / aspect).sqrt()).min(LONGEST_SIDE / aspect).floor();
    canvas.set_width(width as u32);
    canvas.set_height((width * aspect).round() as u32);
    let context: CanvasRenderingContext2d = canvas.get_context("2d").ok()??.unchecked_into();
    let on_canvas = |area: Area| {
        let [left, top, right, bottom] =
            [area.left, area.top, area.right, area.bottom].map(|at| (f64::from(at) * width).round());
        [left, top, right - left, bottom - top]
    };
    let copy = |from: Area, to: Area| {
        let [left, top, across, down] =
            [from.left, from.top, from.width(), from.height()].map(|at| f64::from(at) * f64::from(bitmap.width()));
        let [x, y, w, h] = on_canvas(to);
        context
            .draw_image_with_image_bitmap_and_sw_and_sh_and_dx_and_dy_and_dw_and_dh(
                bitmap, left, top, across, down, x, y, w, h,
            )
            .ok()
    };
    context.set_fill_style_str("white");
    context.fill_rect(0.0, 0.0, width, width * aspect);
    for [from, to] in alignment.bands(*side) {
        copy(from, to)?;
    }
    let pieces = &alignment.pieces[*side as usize];
    for piece in pieces {
        let [x, y, w, h] = on_canvas(alignment.stretched(*side, piece.area));
        context.set_fill_style_str(&piece.ground.to_string());
        context.fill_rect(x, y, w, h);
    }
    pieces.iter().try_for_each(|piece| copy(piece.area, piece.overlaid))
}
