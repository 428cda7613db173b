// What Python sends: see ui/show/, and ui/session/reply.py for what comes besides the show.

type Numbers = Float64Array | Float32Array;

/** A description whose fields depend on its `type`, such as a layer, a block or part of a plotly figure. */
// biome-ignore lint/suspicious/noExplicitAny: the fields are fixed in Python, by type
type Spec = Record<string, any>;

/** A MathML tag, then its children or its text. */
type MathTree = [string, ...(MathTree | string)[]];

/** SVG paths, each after its classes. The last class may name a colour, as "group2" does. */
type Picture = [string, string][];

interface Control {
  field: string;
  kind: "toggle" | "choice" | "segments" | "several" | "number" | "whole" | "text";
  label: string;
  help: string;
  value: string | number | boolean | null | (string | number | null)[];
  choices: [string | number | null, string][];
  /** What an empty box stands for. */
  blank?: string;
  /** Whether its label is only for screen readers. */
  bare?: boolean;
  /** Whether its label stands beside it in the drawer. */
  inline?: boolean;
  /** A switch's name for screen readers, where its label leans on what stands beside it. */
  spoken?: string;
  low?: number;
  high?: number;
  refusal?: string;
}

interface ChartSpec {
  id: string;
  title: string;
  traces: Spec[];
  layout: Spec;
  /** What it shows, for screen readers. */
  summary: string;
  caption: string;
  hint: string;
  controls: Control[];
  gesture: Spec | null;
  /** Controls that stand in the chart's header. */
  switches?: Control[];
  /** Whether its options are always on show. */
  open?: boolean;
  /** The setting that keeps its zoom, and the ranges that this stands for now. */
  zoom?: { field: string; ranges: number[][] | null } | null;
  /** How far its curves have been worked out, across and up. */
  reach?: number[][] | null;
}

interface Runner {
  name: string;
  steps: number;
  outcome: string;
  verdict: string;
  cost: string;
  distance: string;
  /** Whether it ends at the exact fit, to within the tolerance. */
  exact: boolean;
  /** One array by step for each weight. */
  weights: Float64Array[];
  losses: Float64Array;
  tone: "good" | "bad" | "plain";
  /** The outcome in a word or two: at the last step, and before it. */
  ending: string;
  prospect: string;
  /** The verdict as it lies ahead. */
  forecast: string;
  wins: string[];
  /** The steps that `weights` holds, where it does not hold them all. */
  kept?: Int32Array;
  /** How well it does at some steps: the share in their right class, or else the RMSE. */
  scores?: { steps: Int32Array; classes: boolean; training: Float32Array; test: Float32Array | null };
}

interface Equation {
  left: string;
  /** The numbers are named parameters, not a sum. */
  named?: boolean;
  terms: string[];
  matrix: Float64Array[];
  exact: Float64Array | null;
  digits: number;
  negligible: Float64Array;
  legend: string;
}

interface StepSize extends Track {
  regime: string;
  automatic: boolean;
  marks: { name: string; at: number; text: string }[];
  help: string;
  /** In a challenge, where nothing may choose the step for the student. */
  unaided: boolean;
}

/** A slider's value and ends. */
interface Track {
  value: number;
  low: number;
  high: number;
  whole?: boolean;
  /** On a log scale, whether the far left stands for zero. */
  zero?: boolean;
  /** Whether the scale is the logarithm of what is left to one, as suits 0.9, 0.99 and 0.999. */
  nearOne?: boolean;
}

interface LiveSlider extends Track {
  field: string;
  label: string;
  help: string;
  log: boolean;
  automatic: boolean;
}

interface LossWords {
  name: string;
  goal: string;
  best: number | null;
  bestName: string;
  noBest: string;
  cost: string;
}

interface Show {
  take: number;
  cue: "play" | "end" | number;
  points: number;
  charts: ChartSpec[];
  runners: Runner[];
  focus: number;
  remarks: string[];
  /** What changes the answer: see ui/show/conditions.py. */
  conditions?: string[];
  /** Which columns were taken for x and y, while that is in doubt. */
  guess?: string;
  equation?: Equation;
  loss?: LossWords;
  fault?: string;
  /** A button for each way to read a formula that is in doubt. */
  readings?: Spec[];
  /** What is amiss with the fit on show. */
  warnings?: string[];
  notice?: string;
  advice?: { sentence: string; button: string } | null;
  stepSize?: StepSize | null;
  batch?: { step: number; rows: Int32Array } | null;
  challenge?: { task: string; solved: boolean; status: string } | null;
  details?: { tabs: [string, string][]; parts: [string, string][]; open: string; blocks: Spec[] };
  embedded?: boolean;
  canUndo?: boolean;
  canRedo?: boolean;
  mode?: "fit" | "descent";
  /** Whether the scene has both views. A landscape has no fit. */
  modes?: boolean;
  /** The Fit view's headline. A formula is typeset too. */
  answer?: { equation: string; math?: MathTree; legend: string; doubt: string; figure: string };
  /** Controls under the Fit view's chart. */
  choices?: Spec[];
  /** On a phone they stand above the chart, and not in the Results tab. */
  bestCurves?: Spec[];
  /** How a formula that is being typed is read. */
  understood?: Spec | null;
  fitSliders?: LiveSlider[];
  /** What is known of the rows that charts draw. */
  drawn?: { rows: Int32Array; ids: Float64Array; columns: number[] } | null;
  sliders?: LiveSlider[];
  formulas?: { title: string; lines: MathTree[] }[] | null;
  /** For a race that can be shown as small multiples: whether it is, and what their axes are. */
  apart?: { on: boolean; key: string } | null;
  lesson?: LessonBeat | null;
  draft?: Draft | null;
  unsavedDraft?: boolean;
  caption?: { title: string; note: string } | null;
  share?: ShareSpec;
  exports?: { offered: OfferedExport[]; title: string; figure: FigureSpec | null; controls: Control[] };
  table?: { editing: boolean; hasLines: boolean; file: FileSpec | null };
  dialog?: Dialog | null;
  /** The sidebar's controls, while the drawer is open. */
  sidebar?: Spec[];
}

interface Snapshot {
  text: string;
  sheets: string[];
}

interface Reply {
  session: string;
  heard: Record<string, number>;
  visits: number;
  /** Neither of these two comes during a drag. */
  address?: string;
  snapshot?: Snapshot;
  pieces: {
    serial: number;
    name: string;
    keep: boolean;
    data: Uint8Array<ArrayBuffer>;
    first: boolean;
    last: boolean;
  }[];
  morePieces: boolean;
}
