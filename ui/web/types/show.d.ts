// What Python sends: see ui/show/.

type Numbers = Float64Array | Float32Array;
/** A description whose fields depend on its `type`, such as a layer, a block or part of a plotly figure. */
// biome-ignore lint/suspicious/noExplicitAny: the fields are fixed in Python, by type
type Spec = Record<string, any>;
/** tools/web_types.py writes Gesture. */
type Send = (gesture: Gesture) => void;

interface Place {
  x: number;
  y: number;
}

interface Frame {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** Data to pixels within a chart and, in 2D, back. */
interface Projection {
  frame: Frame;
  /** Changes whenever the mapping does. */
  key: string;
  project(x: number, y: number, z?: number): Place;
  invert?(place: Place): Place;
}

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

interface StepSize {
  value: number;
  low: number;
  high: number;
  regime: string;
  automatic: boolean;
  marks: { name: string; at: number; text: string }[];
  help: string;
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
}

/** What Streamlit hands to a component. */
interface Component<Data> {
  data: Data;
  parentElement: HTMLElement;
  setStateValue(name: string, value: unknown): void;
  setTriggerValue(name: string, value: unknown): void;
}
