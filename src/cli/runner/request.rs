//! The body of a chat request. It is built from the screenshots alone, so nothing else about a pair can reach it.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Map, Value, json};

use super::options::{RunOptions, TokenField};
use super::record::Identity;
use crate::error::{Error, Result};
use crate::model::{Convention, Side};
use crate::report::TaskKit;
use crate::text::{FileKind, short_hash};

/// What is the same for every pair.
pub struct Question {
    model: String,
    prompt: String,
    max_tokens: Option<u32>,
    chosen_token_field: Option<TokenField>,
    /// The schema and the user's own fields.
    settings: Map<String, Value>,
}

/// A and B as data URLs.
pub type Images = [String; 2];

impl Question {
    pub fn new(kit: TaskKit, options: &RunOptions) -> Self {
        let mut settings = Map::new();
        if options.schema {
            let schema: Value = serde_json::from_str(&kit.schema).unwrap_or_default();
            let format = json!({ "name": "design_review", "strict": true, "schema": schema });
            settings.insert("response_format".into(), json!({ "type": "json_schema", "json_schema": format }));
        }
        settings.extend(options.extra.clone().unwrap_or_default());
        Self {
            model: options.model.clone(),
            prompt: kit.prompt,
            max_tokens: options.max_tokens.map(u32::from),
            chosen_token_field: options.token_field,
            settings,
        }
    }

    pub fn body(&self, images: &Images, token_field: TokenField) -> Value {
        let text = |text: &str| json!({ "type": "text", "text": text });
        let [a, b] = images.each_ref().map(|url| json!({ "type": "image_url", "image_url": { "url": url } }));
        let content = Value::from([text(&self.prompt), text("Image A:"), a, text("Image B:"), b]);
        let mut body = json!({ "model": self.model, "messages": [{ "role": "user" }] });
        body["messages"][0]["content"] = content;
        if let Some(limit) = self.max_tokens {
            body[token_field.name()] = limit.into();
        }
        for (name, value) in &self.settings {
            body[name] = value.clone();
        }
        body
    }

    pub fn identity(&self, server: &str, convention: Convention) -> Identity {
        let hash = |text: &str| short_hash(text.as_bytes());
        let mut settings = Value::from(self.settings.clone());
        settings.sort_all_objects();
        Identity {
            model: self.model.clone(),
            prompt_hash: hash(&self.prompt),
            settings_hash: hash(&settings.to_string()),
            limit_hash: Some(hash(
                &json!([self.max_tokens, self.chosen_token_field.map(TokenField::name)]).to_string(),
            )),
            server_hash: Some(hash(server)),
            convention,
        }
    }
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
