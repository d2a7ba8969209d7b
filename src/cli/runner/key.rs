//! The API key. It has neither `Debug` nor `Display`, so it cannot be printed by accident.

use serde_json::Value;

use crate::error::{Error, Result};

const USUAL_VARIABLE: &str = "OPENAI_API_KEY";
const HIDDEN: &str = "[key]";
/// Local servers take any word as a key, such as `EMPTY`, and a model may use that word in an answer.
const SHORTEST_IN_ANSWERS: usize = 12;
const SHORTEST_IN_ERRORS: usize = 3;

#[derive(Default)]
pub struct ApiKey {
    /// Empty where there is no key.
    secret: String,
    pub variable: String,
}

impl ApiKey {
    /// No message repeats `variable`, where the key itself is easily typed by mistake.
    pub fn from_environment(variable: Option<&str>) -> Result<Self> {
        let name = variable.unwrap_or(USUAL_VARIABLE);
        let secret = std::env::var_os(name).unwrap_or_default().to_string_lossy().trim().to_owned();
        if secret.is_empty() && variable.is_some() {
            return Err(Error::input("the variable that --api-key-env names is not set. Give its name, not the key"));
        }
        if !secret.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(Error::input(format!("the key in {name} holds a space or a character that no key has")));
        }
        Ok(Self { secret, variable: name.to_owned() })
    }

    pub fn authorization(&self) -> Option<String> {
        (!self.secret.is_empty()).then(|| format!("Bearer {}", self.secret))
    }

    /// Servers and proxies echo keys in their errors.
    pub fn hide_in_error(&self, text: &str) -> String {
        if self.secret.len() < SHORTEST_IN_ERRORS { text.to_owned() } else { text.replace(&self.secret, HIDDEN) }
    }

    /// Works on parsed JSON, where no escape can disguise the key.
    pub fn hide_in_reply(&self, value: &mut Value) {
        match value {
            _ if self.secret.len() < SHORTEST_IN_ANSWERS => {}
            Value::String(text) => *text = text.replace(&self.secret, HIDDEN),
            Value::Array(items) => items.iter_mut().for_each(|item| self.hide_in_reply(item)),
            Value::Object(fields) => fields.values_mut().for_each(|field| self.hide_in_reply(field)),
            _ => {}
        }
    }
}
