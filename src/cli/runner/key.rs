//! The API key. It has neither `Debug` nor `Display`, so it cannot be printed by accident.

use serde_json::Value;
use ureq::http::Uri;

use crate::error::{Error, Result};

/// Each provider's host, and the variable in which its own tools expect the key. Such a key goes to no other host.
const USUAL_VARIABLES: &[(&str, &str)] = &[
    ("api.openai.com", "OPENAI_API_KEY"),
    (ANTHROPIC, "ANTHROPIC_API_KEY"),
    ("generativelanguage.googleapis.com", "GEMINI_API_KEY"),
    ("openrouter.ai", "OPENROUTER_API_KEY"),
    ("api.mistral.ai", "MISTRAL_API_KEY"),
    ("api.groq.com", "GROQ_API_KEY"),
    ("api.together.xyz", "TOGETHER_API_KEY"),
    ("api.x.ai", "XAI_API_KEY"),
    ("router.huggingface.co", "HF_TOKEN"),
];
pub const ANTHROPIC: &str = "api.anthropic.com";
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
    pub fn from_environment(variable: Option<&str>, url: &Uri) -> Result<Self> {
        let Some(name) = variable.or_else(|| usual_variable(url)) else { return Ok(Self::default()) };
        let secret = std::env::var_os(name).unwrap_or_default().to_string_lossy().trim().to_owned();
        if secret.is_empty() && variable.is_some() {
            return Err(Error::input("the variable that --api-key-env names is not set. Give its name, not the key"));
        }
        if !secret.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(Error::input(format!("the key in {name} holds a space or a character that no key has")));
        }
        Ok(Self { secret, variable: name.to_owned() })
    }

    /// What to do when the server refuses the request for its key.
    pub fn advice(&self) -> String {
        match (self.secret.is_empty(), self.variable.as_str()) {
            (true, "") => {
                "No key was sent, since a variable such as OPENAI_API_KEY goes only to its own provider. Name the \
                variable that holds this server's key with --api-key-env"
                    .to_owned()
            }
            (true, usual) => format!("No key was sent. Set {usual}, or name another variable with --api-key-env"),
            (false, variable) => format!("Check the key in {variable}, or name another variable with --api-key-env"),
        }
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

fn usual_variable(url: &Uri) -> Option<&'static str> {
    let host = format!(".{}", url.host()?.to_ascii_lowercase());
    let (_, variable) = USUAL_VARIABLES.iter().find(|(provider, _)| host.ends_with(&format!(".{provider}")))?;
    if url.scheme_str() == Some("https") { Some(variable) } else { None }
}

#[cfg(test)]
#[test]
fn a_usual_variable_goes_only_to_its_provider() {
    for (url, expected) in [
        ("https://api.openai.com/v1", Some("OPENAI_API_KEY")),
        ("https://EU.api.openai.com/v1", Some("OPENAI_API_KEY")),
        ("https://api.anthropic.com/v1", Some("ANTHROPIC_API_KEY")),
        ("http://api.openai.com/v1", None),
        ("https://api.openai.com.example.test/v1", None),
        ("https://myopenrouter.ai/v1", None),
        ("https://localhost/api.openai.com", None),
    ] {
        assert_eq!(usual_variable(&url.parse().unwrap()), expected, "{url}");
    }
}
