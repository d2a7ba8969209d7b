//! `baseline`: runs that need no model.

mod picture;
mod pixel_diff;

use rayon::iter::{ParallelBridge, ParallelIterator};
use serde_json::json;

use super::args::Baseline;
use super::terminal;
use crate::analysis::Control;
use crate::dataset::Loaded;
use crate::error::{Kind, Result};
use crate::model::{Benchmark, Dataset, Issue, Side};
use crate::native::Machine;
use crate::run::baseline_record;
use crate::text::quoted;

const PIXEL_DIFF: &str = "pixel-diff";

pub fn baseline(baseline: Baseline, source: Option<&str>) -> Result<()> {
    let machine = terminal::machine();
    let loaded = machine.open(source, &Benchmark::built_in())?;
    match baseline {
        Baseline::Empty => control(Control::Empty, &loaded.dataset),
        Baseline::FullScreen => control(Control::FullScreen, &loaded.dataset),
        Baseline::Grid => control(Control::Grid, &loaded.dataset),
        Baseline::PixelDiff => pixel_diff(&loaded, &machine),
    }
}

fn control(control: Control, dataset: &Dataset) -> Result<()> {
    terminal::say("note: this static control looks at no screenshot. It is ours, not the paper's");
    let mut answers = dataset.pairs.iter().zip(control.run(dataset).answers);
    answers.try_for_each(|(pair, answer)| {
        terminal::print(&(baseline_record(control.name(), &pair.id, answer.issues()) + "\n"))
    })
}

fn pixel_diff(loaded: &Loaded, machine: &Machine) -> Result<()> {
    super::require_screenshots(loaded)?;
    terminal::say("note: pixels cannot name a defect, so this baseline claims every tag and measures location only");
    let pairs = &loaded.dataset.pairs;
    let bar = terminal::progress_bar("Comparing screenshots", pairs.len());
    let record = |pair: usize| {
        let id = &pairs[pair].id;
        let line = match differences(loaded, pair, machine) {
            Ok(issues) => baseline_record(PIXEL_DIFF, id, &issues),
            Err(error) if error.kind() == Kind::Unreachable => return Err(error),
            Err(error) => {
                bar.suspend(|| terminal::say(&format!("note: {} is written as failed: {error}", quoted(id))));
                json!({ "id": id, "error": error.to_string(), "scry_eval_baseline": PIXEL_DIFF }).to_string()
            }
        };
        bar.inc(1);
        Ok((pair, line + "\n"))
    };
    // A bridge hands out pairs in order, so the cores share the few shards that are in memory.
    let mut lines: Vec<(usize, String)> = (0..pairs.len()).par_bridge().map(record).collect::<Result<_>>()?;
    bar.finish_and_clear();
    lines.sort();
    lines.iter().try_for_each(|(_, line)| terminal::print(line))
}

fn differences(loaded: &Loaded, pair: usize, machine: &Machine) -> Result<Vec<Issue>> {
    // Each screenshot shrinks before the next is decoded, so a core holds one large picture at most.
    let read = |side: Side| {
        let bytes = machine.wait(loaded.required_screenshot(pair, side, machine))?;
        picture::decode(&bytes).map_err(|error| error.at(format_args!("screenshot {}", side.letter())))
    };
    let mut tags = loaded.dataset.tags.clone();
    tags.sort();
    Ok(pixel_diff::issues(&read(Side::A)?, &read(Side::B)?, &tags))
}
