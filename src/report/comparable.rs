use crate::model::{Benchmark, Dataset, Protocol, named_enum};
use crate::text::counted;

named_enum! {
    /// Whether a score may be set against the published ones.
    Comparable {
        Yes = "yes",
        Unverified = "unverified",
        No = "no",
    }
}

/// The value, and its reason as it is shown beside a score.
pub fn judge(dataset: &Dataset, protocol: Protocol, benchmark: &Benchmark) -> (Comparable, String) {
    let (provenance, counts) = (&dataset.provenance, dataset.counts());
    let other_data = if provenance.synthetic {
        Some("synthetic demo data".to_owned())
    } else if let Some(partial) = &provenance.partial {
        Some(format!("partial dataset ({partial})"))
    } else {
        let differs = || {
            format!(
                "another dataset ({}, {})",
                counted(counts.pairs, "pair"),
                counted(counts.known_issues, "known issue")
            )
        };
        (counts != benchmark.counts).then(differs)
    };
    let reasons: Vec<String> = other_data.into_iter().chain(protocol.departures(benchmark.protocol)).collect();
    if !reasons.is_empty() {
        (Comparable::No, format!("not comparable: {}", reasons.join("; ")))
    } else if provenance.hub_repository.as_ref().is_some_and(|name| name.eq_ignore_ascii_case(&benchmark.repository)) {
        (Comparable::Yes, "same data, reimplemented scorer".to_owned())
    } else {
        (Comparable::Unverified, "counts match, source not verified".to_owned())
    }
}
