//! Shares work among cores in the command's build. The results and their order are the same in every build.

#[cfg(feature = "cli")]
use rayon::iter::{IndexedParallelIterator, IntoParallelIterator, ParallelIterator};

/// More than the benchmark has pairs, so scoring it starts no thread.
#[cfg(feature = "cli")]
const BATCH: usize = 512;

/// `work` for each index up to `count`.
pub fn map<U: Send>(count: usize, work: impl Fn(usize) -> U + Sync) -> Vec<U> {
    #[cfg(feature = "cli")]
    if count >= BATCH {
        return (0..count).into_par_iter().with_min_len(BATCH).map(&work).collect();
    }
    (0..count).map(work).collect()
}

/// Hands `consume` the `work` of each item in order, until it fails. Only two batches are held at a time.
#[cfg(feature = "cli")]
pub fn pipe<T: Send, U: Send, E>(
    mut items: impl Iterator<Item = T>,
    work: impl Fn(T) -> U + Sync,
    mut consume: impl FnMut(U) -> Result<(), E>,
) -> Result<(), E> {
    let mut ready = Vec::new();
    loop {
        let batch: Vec<T> = items.by_ref().take(BATCH).collect();
        if batch.len() < BATCH {
            return ready.into_iter().chain(batch.into_iter().map(work)).try_for_each(consume);
        }
        let earlier = std::mem::take(&mut ready);
        rayon::in_place_scope(|scope| {
            scope.spawn(|_| ready = batch.into_par_iter().map(&work).collect());
            earlier.into_iter().try_for_each(&mut consume)
        })?;
    }
}

#[cfg(not(feature = "cli"))]
pub fn pipe<T, U, E>(
    items: impl Iterator<Item = T>,
    work: impl Fn(T) -> U,
    consume: impl FnMut(U) -> Result<(), E>,
) -> Result<(), E> {
    items.map(work).try_for_each(consume)
}

#[cfg(test)]
#[test]
fn keeps_the_order_and_stops_at_a_failure() {
    for count in [0, 1, 511, 512, 513, 2000, 3000] {
        let doubles = map(count, |index| index * 2);
        assert!(doubles.iter().copied().eq((0..count).map(|index| index * 2)));
        let mut seen = Vec::new();
        let outcome =
            pipe(0..count, |index| index * 2, |double| (double < 4000).then(|| seen.push(double)).ok_or(double));
        assert_eq!((&seen[..], outcome.err()), (&doubles[..count.min(2000)], (count > 2000).then_some(4000)));
    }
}
