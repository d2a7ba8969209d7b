use serde::{Deserialize, Serialize};

/// Where records say that their answers came from. It tells runs apart, and joins samples into a series.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Origin {
    /// The names of the run and of its series, which only our own exports state.
    pub run: Option<String>,
    pub series: Option<String>,
    pub model: Option<String>,
    pub epoch: Option<String>,
    pub seed: Option<String>,
}

impl Origin {
    /// Whether it may be one of several tries of a model.
    pub fn is_sample(&self) -> bool {
        self.epoch.is_some() || self.seed.is_some()
    }

    /// Takes from `fallback` what this one does not state.
    pub fn or(self, fallback: &Self) -> Self {
        let or = |own: Option<String>, other: &Option<String>| own.or_else(|| other.clone());
        Self {
            run: or(self.run, &fallback.run),
            series: or(self.series, &fallback.series),
            model: or(self.model, &fallback.model),
            epoch: or(self.epoch, &fallback.epoch),
            seed: or(self.seed, &fallback.seed),
        }
    }

    /// What all of them agree on, as far as they state it.
    pub fn shared_by(origins: &[&Self]) -> Self {
        let agreed = |field: fn(&Self) -> &Option<String>| {
            let mut stated = origins.iter().filter_map(|origin| field(origin).as_ref());
            stated.next().filter(|&first| stated.all(|other| other == first)).cloned()
        };
        Self {
            run: agreed(|origin| &origin.run),
            series: agreed(|origin| &origin.series),
            model: agreed(|origin| &origin.model),
            epoch: agreed(|origin| &origin.epoch),
            seed: agreed(|origin| &origin.seed),
        }
    }
}
