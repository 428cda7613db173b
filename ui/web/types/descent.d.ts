// What Python sends for the Descent view and for live sliders: see ui/show/descent.py and ui/show/sliders.py.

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

interface Show {
  sliders?: LiveSlider[];
}

interface StepSize {
  /** In a challenge, where nothing may choose the step for the student. */
  unaided: boolean;
}

/** A MathML tag, then its children or its text. */
type MathTree = [string, ...(MathTree | string)[]];

interface Show {
  formulas?: { title: string; lines: MathTree[] }[] | null;
}

interface Runner {
  tone: "good" | "bad" | "plain";
  /** The outcome in a word or two: at the last step, and before it. */
  ending: string;
  prospect: string;
  /** The verdict as it lies ahead. */
  forecast: string;
  wins: string[];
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
  /** For a race that can be shown as small multiples: whether it is, and what their axes are. */
  apart?: { on: boolean; key: string } | null;
}
