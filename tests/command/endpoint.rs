//! A server on loopback that answers as a test tells it to: a chat endpoint, a Hub or a proxy.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::support::known_issue;
use crate::tunnel;

pub struct Endpoint {
    pub origin: String,
    calls: Arc<Mutex<Vec<Call>>>,
}

#[derive(Clone)]
pub struct Call {
    /// From 0, in order of arrival.
    pub number: usize,
    pub time: Instant,
    /// Such as `POST /v1/chat/completions HTTP/1.1`.
    pub line: String,
    pub headers: HashMap<String, String>,
    pub body: Value,
    /// What it was asked for as a proxy.
    pub tunnel: Option<String>,
}

#[derive(Clone)]
pub enum Reply {
    /// A status, a line of headers or none, and a body.
    Http(u16, String, String),
    /// Keeps the connection open and says nothing.
    Silence,
    HangUp,
}

impl Reply {
    /// An answer that finds the known issue.
    pub fn right() -> Self {
        Self::text(&json!({ "issues": [known_issue()] }).to_string(), "stop")
    }

    pub fn text(text: &str, finish_reason: &str) -> Self {
        Self::message(&json!({ "role": "assistant", "content": text }), finish_reason)
    }

    pub fn message(message: &Value, finish_reason: &str) -> Self {
        let usage = json!({ "prompt_tokens": 1200, "completion_tokens": 40 });
        let body = json!({ "choices": [{ "message": message, "finish_reason": finish_reason }], "usage": usage });
        Self::Http(200, String::new(), body.to_string())
    }

    pub fn error(status: u16, message: &str) -> Self {
        Self::Http(status, String::new(), json!({ "error": { "message": message } }).to_string())
    }

    pub fn with_header(status: u16, header: &str) -> Self {
        Self::Http(status, format!("{header}\r\n"), String::new())
    }
}

impl Endpoint {
    pub fn start(answer: impl Fn(&Call) -> Reply + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let endpoint = Self { origin: format!("http://{}", listener.local_addr().unwrap()), calls: Arc::default() };
        let (calls, answer) = (endpoint.calls.clone(), Arc::new(answer));
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (calls, answer) = (calls.clone(), answer.clone());
                thread::spawn(move || serve(stream, &calls, &*answer));
            }
        });
        endpoint
    }

    pub fn right() -> Self {
        Self::start(|_| Reply::right())
    }

    /// It answers as `first` does for so many calls, and rightly from then on.
    pub fn right_after(calls: usize, first: impl Fn(&Call) -> Reply + Send + Sync + 'static) -> Self {
        Self::start(move |call| if call.number < calls { first(call) } else { Reply::right() })
    }

    /// The arguments that run the model `m` on `own/` into `run.jsonl`, and print the score as JSON.
    pub fn arguments(&self, more: &str) -> String {
        format!("run --base-url {}/v1 --model m --out run.jsonl --dataset own --format json {more}", self.origin)
    }

    pub fn calls(&self) -> Vec<Call> {
        self.calls.lock().unwrap().clone()
    }

    pub fn await_calls(&self, count: usize) {
        let start = Instant::now();
        while self.calls().len() < count {
            assert!(start.elapsed() < Duration::from_mins(1), "{count} calls never came");
            thread::sleep(Duration::from_millis(10));
        }
    }
}

/// Fails where the command has been killed, which is no fault.
fn serve(stream: TcpStream, calls: &Mutex<Vec<Call>>, answer: impl Fn(&Call) -> Reply) -> Option<()> {
    let (stream, tunnel) = tunnel::accept(stream)?;
    let mut reader = BufReader::new(stream);
    let mut lines = reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty());
    let line = lines.next()?;
    let header = |line: String| line.split_once(": ").map(|(name, value)| (name.to_lowercase(), value.to_owned()));
    let headers: HashMap<String, String> = lines.filter_map(header).collect();
    let mut body = vec![0; headers.get("content-length").map_or(0, |length| length.parse().unwrap())];
    reader.read_exact(&mut body).ok()?;
    let body = serde_json::from_slice(&body).unwrap_or_default();
    let call = {
        let mut calls = calls.lock().unwrap();
        let call = Call { number: calls.len(), time: Instant::now(), line, headers, body, tunnel };
        calls.push(call.clone());
        call
    };
    match answer(&call) {
        Reply::Http(status, header, body) => {
            let head = format!("HTTP/1.1 {status} Mock\r\n{header}Connection: close\r\nContent-Length: {}", body.len());
            write!(reader.get_mut(), "{head}\r\n\r\n{body}").ok()
        }
        Reply::Silence => reader.read_exact(&mut [0]).ok(),
        Reply::HangUp => None,
    }
}
