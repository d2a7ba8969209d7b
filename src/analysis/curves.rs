use serde::{Deserialize, Serialize};

use crate::model::{Protocol, ratio};
use crate::score::{self, Metric, Rule, Scoring};

/// Thresholds and cutoffs go from 0 to 1 in twentieths.
const STEPS: u8 = 20;
const MOST_PREDICTIONS: usize = 10;

/// How the score moves with one setting, the others staying as they are.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Curves {
    pub iou: Vec<RecallPoint>,
    /// Empty if the run's confidences are on another scale.
    pub confidence: Vec<CutoffPoint>,
    pub top_k: Vec<RecallPoint>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RecallPoint {
    pub at: f64,
    pub known_issue_recall: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CutoffPoint {
    pub at: f64,
    pub known_issue_recall: Option<f64>,
    pub diagnostic_precision: Option<f64>,
    pub control_flag_rate: Option<f64>,
}

impl Curves {
    pub fn new(scoring: &Scoring<'_>) -> Self {
        let known = scoring.total().known;
        let point = |at, matched| RecallPoint { at, known_issue_recall: ratio(matched, known) };
        let steps = || (0..=STEPS).map(|step| f64::from(step) / f64::from(STEPS));
        let cutoff = |at| {
            let protocol = Protocol { min_confidence: Some(at), ..scoring.protocol };
            let total = score::total(scoring.dataset, scoring.run, protocol);
            let [known_issue_recall, diagnostic_precision, control_flag_rate] =
                [Metric::Recall, Metric::Precision, Metric::ControlFlagRate].map(|metric| metric.of(&total).value());
            CutoffPoint { at, known_issue_recall, diagnostic_precision, control_flag_rate }
        };
        Self {
            iou: steps().map(|iou| point(iou, scoring.rematched(Rule { iou, ..scoring.rule() }))).collect(),
            confidence: if scoring.run.confidence_notice().is_some() {
                Vec::new()
            } else {
                steps().map(cutoff).collect()
            },
            top_k: (1..=MOST_PREDICTIONS).map(|k| point(k as f64, scoring.matches_of_top(k))).collect(),
        }
    }
}
