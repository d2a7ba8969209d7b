//! The message that asks a model about a pair. It is built from the prompt and the screenshots alone, so nothing else
//! about the pair can reach the model.

use std::io::Cursor;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use image::ImageFormat;
use image::codecs::jpeg::JpegEncoder;
use image::imageops::FilterType;
use serde_json::{Value, json};

use super::images::upright;
use crate::dataset::Orientation;
use crate::error::{Error, Result};
use crate::model::Side;

const JPEG_QUALITY: u8 = 95;

/// A and B as a model gets them.
pub struct Images([Image; 2]);

struct Image {
    data_url: String,
    /// `None` if the file does not say.
    size: Option<[u32; 2]>,
}

impl Images {
    /// Every server takes an upright PNG or JPEG. Such a file is sent unchanged, unless a side is longer than `max_side`.
    pub fn new(files: [&[u8]; 2], max_side: Option<u32>) -> Result<Self> {
        let image = |side: Side| {
            Image::new(files[side as usize], max_side)
                .map_err(|error| error.at(format_args!("screenshot {}", side.letter())))
        };
        Ok(Self([image(Side::A)?, image(Side::B)?]))
    }

    pub fn sizes(&self) -> Option<[[u32; 2]; 2]> {
        Some([self.0[0].size?, self.0[1].size?])
    }

    pub fn longest_side(&self) -> u32 {
        self.0.iter().filter_map(|image| image.size).flatten().max().unwrap_or(0)
    }

    /// In the form of the chat completions API.
    pub fn messages(&self, prompt: &str) -> Value {
        let text = |text: &str| json!({ "type": "text", "text": text });
        let [a, b] =
            self.0.each_ref().map(|image| json!({ "type": "image_url", "image_url": { "url": image.data_url } }));
        let mut messages = json!([{ "role": "user" }]);
        messages[0]["content"] = Value::from([text(prompt), text("Image A:"), a, text("Image B:"), b]);
        messages
    }
}

impl Image {
    fn new(file: &[u8], max_side: Option<u32>) -> Result<Self> {
        let format = image::guess_format(file).map_err(|_| Error::input("not an image of a known format"))?;
        let max_side = max_side.unwrap_or(u32::MAX);
        let size = imagesize::blob_size(file).ok().map(|size| [size.width as u32, size.height as u32]);
        let fits = size.is_none_or(|[width, height]| width.max(height) <= max_side);
        if matches!(format, ImageFormat::Png | ImageFormat::Jpeg) && Orientation::of(file).0 == 1 && fits {
            return Ok(Self { data_url: data_url(format, file), size });
        }
        let mut picture = upright(file)?;
        if picture.width().max(picture.height()) > max_side {
            picture = picture.resize(max_side, max_side, FilterType::CatmullRom);
        }
        let mut bytes = Vec::new();
        let (format, written) = if format == ImageFormat::Jpeg {
            (format, picture.write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, JPEG_QUALITY)))
        } else {
            (ImageFormat::Png, picture.write_to(Cursor::new(&mut bytes), ImageFormat::Png))
        };
        written.map_err(|error| Error::input(error.to_string()))?;
        Ok(Self { data_url: data_url(format, &bytes), size: Some([picture.width(), picture.height()]) })
    }
}

fn data_url(format: ImageFormat, bytes: &[u8]) -> String {
    let mut url = format!("data:{};base64,", format.to_mime_type());
    STANDARD.encode_string(bytes, &mut url);
    url
}
