//! The message that asks a model about a pair. It is built from the prompt and the screenshots alone, so nothing else
//! about the pair can reach the model.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use crate::error::{Error, Result};
use crate::model::Side;
use crate::text::FileKind;

/// A and B as data URLs.
pub type Images = [String; 2];

/// In the form of the chat completions API.
pub fn messages(prompt: &str, images: &Images) -> Value {
    let text = |text: &str| json!({ "type": "text", "text": text });
    let [a, b] = images.each_ref().map(|url| json!({ "type": "image_url", "image_url": { "url": url } }));
    let mut messages = json!([{ "role": "user" }]);
    messages[0]["content"] = Value::from([text(prompt), text("Image A:"), a, text("Image B:"), b]);
    messages
}

/// The media type comes from the bytes, since a server may refuse an image that is not what it is said to be.
pub fn image_url(bytes: &[u8], side: Side) -> Result<String> {
    let FileKind::Image { media_type, .. } = FileKind::of(bytes) else {
        return Err(Error::input(format!("screenshot {} is not an image of a known format", side.letter())));
    };
    let mut url = format!("data:{media_type};base64,");
    STANDARD.encode_string(bytes, &mut url);
    Ok(url)
}
