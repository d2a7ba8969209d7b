//! Whether an answer is about the screenshots that its pair has now.

use super::{Loaded, Measured};
use crate::model::{Seen, Side, short_hash};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Freshness {
    /// The screenshots are the same, or there is nothing to check.
    Current,
    OutOfDate,
    /// The pair's hashes must be measured first.
    Unmeasured,
}

impl Loaded {
    /// What a record should state if its answer is about these files of A and B.
    pub fn seen(&self, screenshots: [&[u8]; 2]) -> Seen {
        Seen {
            screenshots: Some(screenshots.map(short_hash)),
            dataset_commit: self.commit_of_screenshots().map(str::to_owned),
            ..Seen::default()
        }
    }

    /// A local file can change at any time, so only its content counts. For a remote one, a pack's hash or an equal
    /// commit saves the download.
    pub fn freshness(&self, pair: usize, seen: &Seen, measured: &Measured) -> Freshness {
        let verdict = |is_same| if is_same { Freshness::Current } else { Freshness::OutOfDate };
        let Some(then) = &seen.screenshots else {
            return verdict(seen.file_sizes.is_none_or(|sizes| self.could_have_sizes(pair, sizes)));
        };
        let [Some(a), Some(b)] = Side::BOTH.map(|side| self.place_of(pair, side)) else { return Freshness::Current };
        if self.is_remote(a) && self.is_remote(b) {
            if let [Some(a), Some(b)] = &self.rows[pair].hashes {
                return verdict([a, b] == then.each_ref());
            }
            if seen.dataset_commit.is_some() && seen.dataset_commit == self.dataset.provenance.revision {
                return Freshness::Current;
            }
        }
        match measured.hashes.get(&pair) {
            Some(Some(now)) => verdict(now == then),
            Some(None) => Freshness::Current,
            None => Freshness::Unmeasured,
        }
    }

    fn could_have_sizes(&self, pair: usize, sizes: [u64; 2]) -> bool {
        let listed = self.files_of(pair).map(|file| file?.1);
        listed.into_iter().zip(sizes).all(|(now, then)| now.is_none_or(|now| now == then))
    }

    /// A local pack remembers the commit that it was made from, but its files may have been changed since.
    fn commit_of_screenshots(&self) -> Option<&str> {
        let commit = self.dataset.provenance.revision.as_deref()?;
        let has_local_screenshots = self.has_local_screenshots.get_or_init(|| {
            let places = (0..self.rows.len()).flat_map(|pair| Side::BOTH.map(|side| self.place_of(pair, side)));
            places.flatten().any(|place| !self.is_remote(place))
        });
        if *has_local_screenshots { None } else { Some(commit) }
    }
}
