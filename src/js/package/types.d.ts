// The types of the report. Tests hold them to real reports, and to the names that the core can write.

/** Holds no clock time, so the same input always gives the same bytes. */
export interface Report {
  format: number;
  /** The version of scry-eval. */
  version: string;
  dataset: DatasetReport;
  protocol: Protocol;
  runs: RunReport[];
  series: SeriesReport[];
  comparison?: Comparison;
  /** Our blind baselines on this dataset, with the explanation. */
  static_controls?: ControlReport[];
}

export interface DatasetReport {
  source: string;
  revision: string | null;
  fingerprint: string;
  pairs: number;
  known_issues: number;
  controls: number;
  /** The pairs that are not labelled yet. They are among `pairs`, and in no score. */
  unreviewed: number;
  partial: boolean;
  synthetic: boolean;
}

/** The rules of one scoring. */
export interface Protocol {
  iou: number;
  matcher: Matcher;
  min_confidence?: number | null;
  answered_only?: boolean;
  part?: Part | null;
}

/** One side of a split by app: a place to tune, and a place to measure. */
export type Part = "dev" | "test";

/** How predictions are assigned to known issues, one to one, inside a pair. */
export type Matcher = "maximum" | "greedy-iou" | "greedy-confidence";

export interface RunReport {
  name: string;
  /** The series of which it is a sample. */
  series: string | null;
  /** As its records state them. The prompt is a label or a hash. */
  model: string | null;
  prompt: string | null;
  comparable: Comparable;
  comparable_reason: string;
  /** What must be said wherever this score is shown. */
  caveats: string[];
  metrics: Metrics;
  /** The recall of the five most confident predictions of each pair. */
  top_5_recall: number | null;
  intervals: Record<Metric, Interval | null>;
  matches_by_matcher: Record<Matcher, number>;
  coverage: Coverage;
  unreviewed: Unreviewed;
  by_density: Partial<Record<Density, Slice>>;
  by_tag: Record<string, TagSlice>;
  by_app: Record<string, Slice>;
  conversion: Conversion | null;
  suggested_conversion: Conversion | null;
  baseline: string | null;
  /** How it was combined from other runs, if it was. */
  recipe: string | null;
  cost: Cost | null;
  notices: Notice[];
  explanation?: Explanation;
}

/** Several samples of one model. Each is also one of the report's runs. */
export interface SeriesReport {
  name: string;
  runs: string[];
  comparable: Comparable;
  comparable_reason: string;
  caveats: string[];
  mean: OverSamples;
  /** It divides by n - 1. */
  sd: OverSamples;
  /** For the means. */
  intervals: Record<Metric, Interval | null>;
  /** The known issues on the pairs that count in every sample, by which samples matched them. */
  found_by: Record<Consistency, number>;
}

/** A statistic of each figure, over the samples in which that figure is defined. */
export interface OverSamples {
  known_issues: number | null;
  predicted_issues: number | null;
  matched_issues: number | null;
  known_issue_recall: number | null;
  diagnostic_precision: number | null;
  issue_f1: number | null;
  screen_hit_rate: number | null;
  control_flag_rate: number | null;
  predictions_per_pair: number | null;
  tags_per_prediction: number | null;
  top_5_recall: number | null;
  tokens_per_pair: number | null;
  seconds_per_pair: number | null;
  cost_per_pair: number | null;
}

export type Consistency = "every" | "some" | "none";

/** Whether a score may be set against the published ones. */
export type Comparable = "yes" | "unverified" | "no";

export type Metric =
  "known_issue_recall" | "diagnostic_precision" | "issue_f1" | "screen_hit_rate" | "control_flag_rate";

export interface Metrics {
  known_issues: number;
  predicted_issues: number;
  matched_issues: number;
  known_issue_recall: number | null;
  diagnostic_precision: number | null;
  issue_f1: number | null;
  screen_hit_rate: number | null;
  control_flag_rate: number | null;
  pairs: number;
  hit_pairs: number;
  controls: number;
  flagged_controls: number;
  predictions_per_pair: number | null;
  tags_per_prediction: number | null;
}

/** A 95% interval. */
export type Interval = [low: number, high: number];

export interface Coverage {
  answered: number;
  failed: number;
  missing: number;
  unknown_ids: number;
}

/** How many known issues a pair has. */
/** The part of the coverage that is about pairs that are not reviewed, and the findings on them. */
export interface Unreviewed {
  answered: number;
  failed: number;
  missing: number;
  findings: number;
}

export type Density = "single_issue" | "multi_issue" | "dense_issue" | "no_diff";

export interface Slice {
  pairs: number;
  known_issues: number;
  predicted_issues: number;
  matched_issues: number;
  known_issue_recall: number | null;
  diagnostic_precision: number | null;
  /** For recall. An app is a single cluster, so it has none. */
  interval: Interval | null;
}

export interface TagSlice {
  known_issues: number;
  matched_issues: number;
  /** The matches whose prediction named this tag, and not only another of the issue's. */
  matched_with_tag: number;
  known_issue_recall: number | null;
  interval: Interval | null;
}

/** How a run's boxes are read. Its records or the user state it, and it is never a guess. */
export interface Conversion {
  box_order: BoxOrder;
  box_scale: BoxScale;
  box_side: BoxSide | null;
}

/** Where a box lies if it names no side. */
export type BoxSide = "a" | "b" | "both";

/** What the numbers of a four-number array are. Boxes with named fields need no order. */
export type BoxOrder = "xywh" | "xyxy" | "yxyx";

/** The value that stands for an image's full width or height. */
export type BoxScale = "1" | "100" | "1000" | "pixels";

/** Means over the pairs whose records state them. */
export interface Cost {
  input_tokens_per_pair: number | null;
  output_tokens_per_pair: number | null;
  seconds_per_pair: number | null;
  cost_per_pair: number | null;
}

/** Something about the input that may have changed the score. */
export interface Notice {
  code: Code;
  message: string;
  count: number;
  effect: string;
  fix: string;
  examples: Example[];
}

export interface Example {
  file: string | null;
  line: number | null;
  pair: string | null;
  detail: string;
}

/** In the order in which notices are listed: the most serious first. */
export type Code =
  | "box_scale"
  | "box_fractions"
  | "box_order"
  | "box_corners"
  | "no_better_than_chance"
  | "partial_dataset"
  | "out_of_date"
  | "missing_pair"
  | "failed_error"
  | "failed_refusal"
  | "failed_truncated"
  | "failed_no_json"
  | "failed_too_large"
  | "broken_line"
  | "skipped_file"
  | "unknown_pair"
  | "repeated_pair"
  | "several_answers"
  | "several_in_text"
  | "repaired_note"
  | "unknown_tag"
  | "no_tag"
  | "sideless_box"
  | "no_box"
  | "unusable_box"
  | "clipped_box"
  | "array_box"
  | "many_tags"
  | "odd_confidence"
  | "dataset_issue_count"
  | "dataset_no_box"
  | "dataset_doubtful_box"
  | "dataset_unusable_box"
  | "dataset_clipped_box";

/** What lies behind a score. All of it is diagnostic. */
export interface Explanation {
  missed: Record<MissCause, number>;
  unmatched: Record<UnmatchedCause, number>;
  /** The mean recall when the run's answers are dealt out to the pairs at random. */
  chance_recall: number | null;
  recall_ignoring_tags: number | null;
  recall_ignoring_sides: number | null;
  recall_with_any_overlap: number | null;
  /** Known tag, then predicted tag, among issues matched by place alone. */
  tag_confusion: Record<string, Record<string, number>>;
  curves: Curves;
  cutoff: CutoffAdvice | null;
}

export interface CutoffAdvice {
  /** The cutoff with the best F1, if its cross-validated gain stands out from noise. */
  recommended: number | null;
  without: CutoffFigures;
  cross_validated: CutoffFigures;
}

export interface CutoffFigures {
  known_issue_recall: number | null;
  diagnostic_precision: number | null;
  issue_f1: number | null;
  flagged_controls: number;
  controls: number;
}

export type MissCause = "unanswered" | "taken" | "wrong_tag" | "wrong_side" | "loose_box" | "unseen";

export type UnmatchedCause = "unusable" | "duplicate" | "wrong_tag" | "wrong_side" | "loose_box" | "extra";

/** How the score moves with one setting, the others staying as they are. */
export interface Curves {
  iou: RecallPoint[];
  confidence: CutoffPoint[];
  top_k: RecallPoint[];
}

export interface RecallPoint {
  at: number;
  known_issue_recall: number | null;
}

export interface CutoffPoint {
  at: number;
  known_issue_recall: number | null;
  diagnostic_precision: number | null;
  control_flag_rate: number | null;
}

export interface ControlReport {
  name: string;
  metrics: Metrics;
}

/** Every difference is OTHER minus BASE. */
export interface Comparison {
  base: string;
  other: string;
  /** The names of their samples, or of the one run. */
  base_runs: string[];
  other_runs: string[];
  /** The pairs that count in all those runs. */
  pairs: number;
  /** Whether the difference in recall is beyond noise, in a sentence. */
  summary: string;
  known_issue_recall: Difference;
  diagnostic_precision: Difference;
  issue_f1: Difference;
  screen_hit_rate: Difference;
  control_flag_rate: Difference;
  /** Differences in recall. */
  by_density: Partial<Record<Density, Difference>>;
  by_tag: Record<string, Difference>;
  /** Known issues, by which of the two found them. */
  found_by: Record<Found, number>;
}

export interface Difference {
  base: number | null;
  other: number | null;
  difference: number | null;
  interval: Interval | null;
  /** Of the exact paired test, which stands in for the interval of recall where there are few clusters. */
  p_value: number | null;
  /** It is null without an interval or a test, or while a run's boxes seem to be misread. */
  beyond_noise: boolean | null;
}

export type Found = "both" | "base_only" | "other_only" | "neither";
