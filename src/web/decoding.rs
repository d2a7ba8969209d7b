//! Has the browser decode a picture, off the page's own thread.

use js_sys::Promise;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, ImageBitmap, OffscreenCanvas, OffscreenCanvasRenderingContext2d};

use super::page::browser::object;

/// Safari refuses a canvas of more than 16 megapixels, so a picture is read in strips.
const STRIP_PIXELS: u32 = 4 << 20;

#[wasm_bindgen]
extern "C" {
    /// The global one, which a window and a worker both have.
    #[wasm_bindgen(js_name = createImageBitmap)]
    fn create_image_bitmap(image: &Blob, options: &JsValue) -> Promise;
}

/// Its memory is given back when it is dropped, and not only at the next collection.
pub struct Bitmap(pub ImageBitmap);

impl Drop for Bitmap {
    fn drop(&mut self) {
        self.0.close();
    }
}

impl Bitmap {
    /// A colour profile is passed over, as it is in the command.
    pub async fn decode(image: &Blob) -> Result<Self, JsValue> {
        let options = object(&[("colorSpaceConversion", "none".into())]);
        Ok(Self(JsFuture::from(create_image_bitmap(image, &options)).await?.unchecked_into()))
    }
}

/// Red, green, blue and alpha, on white; and the width and the height.
pub async fn samples(image: &Blob) -> Result<(Vec<u8>, [u32; 2]), JsValue> {
    let Bitmap(bitmap) = &Bitmap::decode(image).await?;
    let (width, height) = (bitmap.width(), bitmap.height());
    let strip = (STRIP_PIXELS / width.max(1)).clamp(1, height.clamp(1, 16_384));
    let options = object(&[("willReadFrequently", true.into())]);
    let context = OffscreenCanvas::new(width, strip)?.get_context_with_context_options("2d", &options)?;
    let context: OffscreenCanvasRenderingContext2d = context.ok_or(JsValue::NULL)?.unchecked_into();
    context.set_fill_style_str("white");
    let mut samples = Vec::new();
    for top in (0..height).step_by(strip as usize) {
        let (width, rows) = (f64::from(width), f64::from(strip.min(height - top)));
        context.fill_rect(0.0, 0.0, width, rows);
        context.draw_image_with_image_bitmap(bitmap, 0.0, -f64::from(top))?;
        let read = context.get_image_data(0.0, 0.0, width, rows)?.data().0;
        if samples.is_empty() { samples = read } else { samples.extend(read) }
    }
    Ok((samples, [width, height]))
}
