import type { BoxOrder, BoxScale, Comparison, Matcher, Report } from "./types.js";

export type {
  BoxOrder,
  BoxScale,
  Code,
  Comparable,
  Comparison,
  ControlReport,
  Conversion,
  Cost,
  Coverage,
  Curves,
  CutoffPoint,
  DatasetReport,
  Density,
  Difference,
  Example,
  Explanation,
  Found,
  Interval,
  Matcher,
  Metric,
  Metrics,
  MissCause,
  Notice,
  Protocol,
  RecallPoint,
  Report,
  RunReport,
  Slice,
  TagSlice,
  UnmatchedCause,
} from "./types.js";

/** Scores a run. Rejects with an `Error` that names the file, the place and the cause. */
export function score(dataset: DatasetInput, run: RunInput, options?: Options): Promise<Report>;

/** Scores two runs, and gives each metric of `other` minus that of `base` with a paired interval. */
export function compare(
  dataset: DatasetInput,
  base: RunInput,
  other: RunInput,
  options?: Options,
): Promise<Report & { comparison: Comparison }>;

export type Bytes = ArrayBuffer | ArrayBufferView | Blob;

/** A parquet or JSON Lines file, a list of shards, or a source: `"demo"`, `"hf:OWNER/NAME"` or a URL. */
export type DatasetInput = Bytes | ArrayLike<Bytes> | string | URL;

/** A predictions file in any form that the command reads. A string is the file's text. */
export type RunInput = Bytes | string;

/** The command's flags. */
export interface Options {
  /** The overlap that a match needs. The default is 0.1. */
  iou?: number;
  /** How predictions are assigned to known issues. The default is `"maximum"`. */
  matcher?: Matcher;
  /** Removes predictions under this confidence. A missing confidence is 1. */
  minConfidence?: number;
  /** Leaves out failed and missing pairs, to score a pilot. */
  answeredOnly?: boolean;
  /** What the numbers of a four-number array are. The default is `"xywh"`. */
  boxOrder?: BoxOrder;
  /** The value that stands for an image's full width or height. The default is 1. */
  boxScale?: BoxScale | 1 | 100 | 1000;
  /** Adds the causes of misses, chance recall, curves and static controls. */
  explain?: boolean;
  /** What the report calls the run; in `compare`, `other`. The default is its `File`'s name. */
  name?: string;
  /** What the report of `compare` calls `base`. */
  baseName?: string;
}
