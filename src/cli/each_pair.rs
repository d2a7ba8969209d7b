//! Works through the screenshots of many pairs on all cores, with a progress bar.

use bytes::Bytes;
use rayon::iter::{ParallelBridge, ParallelIterator};

use super::terminal;
use crate::dataset::Loaded;
use crate::error::Result;
use crate::model::Side;
use crate::native::Machine;

/// `work` gets each pair with its two files, or with why they cannot be read. Its results are in the dataset's order.
pub fn each_pair<T: Send>(
    pairs: Vec<usize>,
    loaded: &Loaded,
    machine: &Machine,
    work: impl Fn(usize, Result<[Bytes; 2]>) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let bar = terminal::progress_bar("Comparing screenshots", pairs.len());
    let one = |pair: usize| {
        let read = |side: Side| machine.wait(loaded.required_screenshot(pair, side, machine));
        let done = work(pair, read(Side::A).and_then(|a| Ok([a, read(Side::B)?])))?;
        bar.inc(1);
        Ok((pair, done))
    };
    // A bridge hands out pairs in order, so the cores share the few shards that are in memory.
    let mut results: Vec<(usize, T)> = pairs.into_iter().par_bridge().map(one).collect::<Result<_>>()?;
    bar.finish_and_clear();
    results.sort_by_key(|(pair, _)| *pair);
    Ok(results.into_iter().map(|(_, done)| done).collect())
}
