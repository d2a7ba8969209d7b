//! Stable sorts that share one copy of the algorithm. The standard library's is compiled afresh
//! for every type and comparison, which made it a tenth of the page's code.

use std::cmp::Ordering;

pub fn sort_by<T>(items: &mut [T], mut compare: impl FnMut(&T, &T) -> Ordering) {
    if items.len() < 2 {
        return;
    }
    let mut sources = sorted_indexes(items.len(), &mut |a, b| compare(&items[a], &items[b]));
    for place in 0..items.len() {
        // An item that lay before this place has been swapped away, and `sources` says where to.
        while sources[place] < place {
            sources[place] = sources[sources[place]];
        }
        items.swap(place, sources[place]);
    }
}

pub fn sort_by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    sort_by(items, |a, b| key(a).cmp(&key(b)));
}

pub fn sort<T: Ord>(items: &mut [T]) {
    sort_by(items, T::cmp);
}

#[inline(never)]
fn sorted_indexes(count: usize, compare: &mut dyn FnMut(usize, usize) -> Ordering) -> Vec<usize> {
    let mut indexes: Vec<usize> = (0..count).collect();
    indexes.sort_by(|&a, &b| compare(a, b));
    indexes
}

#[cfg(test)]
#[test]
fn agrees_with_the_standard_sort() {
    let mut random = crate::analysis::Random::new(1);
    for length in 0..200 {
        let mut ours: Vec<(usize, usize)> = (0..length).map(|index| (random.below(20), index)).collect();
        let mut standard = ours.clone();
        sort_by_key(&mut ours, |item| item.0);
        standard.sort_by_key(|item| item.0);
        assert_eq!(ours, standard);
    }
}
