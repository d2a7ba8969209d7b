//! Ctrl-C and kills, in `run` and `pack`.
#![cfg(unix)]

use std::io::{BufRead, BufReader, Read};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, ChildStderr, Command, Stdio};
use std::sync::{Arc, OnceLock};

use serde_json::json;

use crate::endpoint::{Endpoint, Reply};
use crate::support::Desk;

const SIGINT: i32 = 2;

struct Running(Child, BufReader<ChildStderr>);

impl Running {
    fn start(desk: &Desk, arguments: &str) -> Self {
        let mut child = desk.command(arguments).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let stderr = BufReader::new(child.stderr.take().unwrap());
        Self(child, stderr)
    }

    fn press_ctrl_c(&self) {
        assert!(Command::new("sh").args(["-c", &format!("kill -INT {}", self.0.id())]).status().unwrap().success());
    }

    fn await_words(&mut self, words: &str) {
        assert!(self.1.by_ref().lines().any(|line| line.unwrap().contains(words)), "it never said {words:?}");
    }

    fn ends_by_ctrl_c(mut self) {
        assert_eq!(self.0.wait().unwrap().signal(), Some(SIGINT));
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[test]
fn the_first_ctrl_c_waits_for_the_answers_under_way() {
    let gate = Arc::new(OnceLock::new());
    let opened = gate.clone();
    let slow = Endpoint::start(move |call| {
        if call.number > 0 {
            opened.wait();
        }
        Reply::right()
    });
    let desk = Desk::with_pairs(7);
    let mut running = Running::start(&desk, &slow.arguments("--concurrency 2"));
    slow.await_calls(3);
    running.press_ctrl_c();
    running.await_words("Waiting for the answers under way");
    gate.set(()).unwrap();
    running.await_words("interrupted. The same command");
    running.ends_by_ctrl_c();
    assert_eq!((slow.calls().len(), desk.records("run.jsonl").len()), (3, 3));
    assert_eq!(desk.run(&slow.arguments("")).scored()["coverage"]["answered"], 7);
    assert_eq!(slow.calls().len(), 7);
}

#[test]
fn the_second_ctrl_c_stops_at_once() {
    let stalling = Endpoint::start(|call| if call.number == 1 { Reply::Silence } else { Reply::right() });
    let desk = Desk::with_pairs(3);
    let mut running = Running::start(&desk, &stalling.arguments("--concurrency 1 --timeout 60"));
    stalling.await_calls(2);
    running.press_ctrl_c();
    running.await_words("Press Ctrl-C again");
    running.press_ctrl_c();
    running.ends_by_ctrl_c();
    desk.run(&stalling.arguments("")).exits(0).says("already has 1 pair");
}

#[test]
fn ctrl_c_does_not_wait_for_a_rate_limit() {
    let (desk, limited) = (Desk::with_pairs(1), Endpoint::start(|_| Reply::with_header(429, "Retry-After: 60")));
    let mut running = Running::start(&desk, &limited.arguments(""));
    running.await_words("again in 60 s");
    running.press_ctrl_c();
    running.ends_by_ctrl_c();
    assert_eq!(limited.calls().len(), 1);
}

/// Adds `own/stalling.jsonl`, where each pair's second screenshot never comes.
fn stall_screenshots(desk: &Desk) -> Endpoint {
    let (host, mut pairs) = (Endpoint::start(|_| Reply::Silence), desk.records("own/pairs.jsonl"));
    for pair in &mut pairs {
        pair["image_b"] = json!(format!("{}/b.png", host.origin));
    }
    desk.write_lines("own/stalling.jsonl", pairs);
    host
}

#[test]
fn ctrl_c_leaves_nothing_hidden_and_kills_pile_nothing_up() {
    let cases = [
        ("pack out --images", ".packing", &["annotations.jsonl", "images", "pack.json"][..]),
        ("run --requests-only --model m --out out/requests.jsonl", ".requests.jsonl.writing", &["requests.jsonl"]),
    ];
    for (command, hidden, finished) in cases {
        let desk = Desk::with_pairs(2);
        let host = stall_screenshots(&desk);
        let [stalling, sound] = ["stalling", "pairs"].map(|name| format!("{command} --dataset own/{name}.jsonl"));
        let running = Running::start(&desk, &stalling);
        host.await_calls(1);
        desk.run(&sound).refuses("another scry-eval is writing here");
        running.press_ctrl_c();
        running.ends_by_ctrl_c();
        assert_eq!(desk.list("out"), [""; 0]);

        for calls in 2..=3 {
            let killed = Running::start(&desk, &stalling);
            host.await_calls(calls);
            drop(killed);
            assert_eq!(desk.list("out"), [hidden]);
            assert_eq!(desk.list(&format!("out/{hidden}/files")).len(), 1);
            desk.write(&format!("out/{hidden}/files/stale"), "");
        }
        desk.run("score careful.jsonl --dataset out").exits(2);
        desk.run(&sound).exits(0);
        assert_eq!(desk.list("out"), finished);
        assert_eq!(desk.list(""), ["careful.jsonl", "eager.jsonl", "out", "own"]);
    }
}
