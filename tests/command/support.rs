//! A scratch folder to run the command in, and small datasets to put there.

use std::fs;
use std::io::Cursor;
use std::path::PathBuf;
use std::process::Command;

use image::{ImageFormat, Rgb, RgbImage};
use serde_json::{Value, json};

/// Holds the demo's runs as `careful.jsonl` and `eager.jsonl`.
pub struct Desk(tempfile::TempDir);

#[derive(Debug)]
pub struct Finished {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Desk {
    pub fn new() -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        desk.write("careful.jsonl", include_str!("../../www/demo/runs/careful.jsonl"));
        desk.write("eager.jsonl", include_str!("../../www/demo/runs/eager.jsonl"));
        desk
    }

    /// Also holds `own/`: the pairs `shop__1` to `shop__N`, each with the issue of [`known_issue`].
    pub fn with_pairs(count: usize) -> Self {
        let desk = Self::new();
        desk.own_pairs(&(1..=count).map(|number| format!("shop__{number}")).collect::<Vec<_>>());
        desk
    }

    /// A is a blank PNG. B is a JPEG, though not by its name, with a block where the issue is.
    pub fn own_pairs(&self, ids: &[impl AsRef<str>]) {
        self.write("own/shots/a.png", screenshot(ImageFormat::Png, 200, false));
        self.write("own/shots/b.png", screenshot(ImageFormat::Jpeg, 200, true));
        let pair = |id: &str| {
            json!({
                "id": id, "split": "single_issue", "ground_truth_issues": [known_issue()],
                "image_a": "shots/a.png", "image_b": "shots/b.png",
            })
        };
        self.write_lines("own/pairs.jsonl", ids.iter().map(|id| pair(id.as_ref())));
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn write_lines(&self, name: &str, records: impl IntoIterator<Item = Value>) {
        self.write(name, records.into_iter().map(|record| record.to_string() + "\n").collect::<String>());
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn records(&self, name: &str) -> Vec<Value> {
        records(&self.read(name))
    }

    pub fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<String> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// The arguments are split at spaces. Nothing is inherited, so no key or proxy reaches the command, and its Hub is
    /// no address, so the default dataset cannot be fetched.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_scry-eval"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path()).env_clear();
        command.env("HOME", self.0.path()).env("HF_ENDPOINT", "no@hub");
        command
    }

    pub fn run(&self, arguments: &str) -> Finished {
        self.run_with(arguments, &[])
    }

    pub fn run_with(&self, arguments: &str, variables: &[(&str, &str)]) -> Finished {
        let mut command = self.command(arguments);
        command.envs(variables.iter().copied());
        finish(command, "")
    }
}

pub fn finish(command: Command, input: &str) -> Finished {
    let mut command = assert_cmd::Command::from_std(command);
    let output = command.write_stdin(input).timeout(std::time::Duration::from_mins(2)).output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Finished { status: output.status.code(), stdout, stderr }
}

impl Finished {
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{}", self.stderr);
        self
    }

    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(self.stderr.contains(words), "expected {words:?} in:\n{}", self.stderr);
        self
    }

    /// Exit status 2, these words, and no result.
    #[track_caller]
    pub fn refuses(self, words: &str) -> Self {
        assert_eq!(self.stdout, "");
        self.exits(2).says(words)
    }

    #[track_caller]
    pub fn json(self) -> Value {
        serde_json::from_str(&self.exits(0).stdout).unwrap()
    }

    /// The first run of a report in JSON.
    #[track_caller]
    pub fn scored(self) -> Value {
        self.json()["runs"][0].take()
    }
}

pub fn records(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

pub fn known_issue() -> Value {
    json!({ "labels": ["Brand"], "note": "The logo is a block", "box_b": { "x": 0.25, "y": 0.375, "w": 0.5, "h": 0.25 } })
}

/// Five times as wide as high, which keeps unoptimized image code quick.
pub fn screenshot(format: ImageFormat, width: u32, has_block: bool) -> Vec<u8> {
    let height = width / 5;
    let picture = RgbImage::from_fn(width, height, |x, y| {
        let is_inside = (width / 4..width * 3 / 4).contains(&x) && (height * 3 / 8..height * 5 / 8).contains(&y);
        Rgb([if has_block && is_inside { 0 } else { 255 }; 3])
    });
    let mut bytes = Cursor::new(Vec::new());
    picture.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}
