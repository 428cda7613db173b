// What the page's own modules share.

type Stage = import("../stage/stage.js").Stage;
type Chart = import("../charts/chart.js").Chart;
type Theme = import("../stage/theme.js").Theme;
type Pen = CanvasRenderingContext2D;
/** A block that is built again when it changes. */
type SimpleBlock = (block: Spec, stage: Stage) => HTMLElement[];

/** A part of a tab, a dialog or the drawer. */
interface Block {
  element: HTMLElement;
  update(block: Spec): void;
}

/** tools/web_types.py writes Gesture. */
type Send = (gesture: Gesture) => void;

interface Size {
  width: number;
  height: number;
}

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
  /** Across and up, on a flat chart. */
  ranges?: number[][];
}

/** Layer 0 is the inputs. */
interface Unit {
  layer: number;
  index: number;
}

/** What a figure is drawn for. */
interface PlotState {
  theme: Theme;
  show: Show;
  time: number;
  /** During playback or a drag, when long paths are drawn with fewer places. */
  coarse: boolean;
  /** The row and the network's unit that are pointed at, and where the keyboard is. */
  pointed?: number;
  unit?: Unit;
  selected?: Place;
}

/** What a motion works from. */
interface Moment extends PlotState {
  projection: Projection;
  /** Those of this frame, so far. */
  labels: { at: Place; words: string; shown: { text: string[]; textposition: string[] } }[];
  traces: Spec[];
}

/** What a press on a chart does. */
interface Tool {
  /** What is under the pointer, or -1. */
  find(at: Place, reach: number): number;
  /** Moves that, or a new one, to `at`. */
  put(held: number, at: Place, how: Spec, axes?: number[]): number;
  remove?(held: number): void;
  /** Told what the mouse is over, and -1 once it or the focus has left. */
  hover?(held: number): void;
  update?(): void;
  /** The traces, with its edits that Python has not answered yet. */
  shown?(traces: Spec[]): Spec[];
  /** How long a finger must rest on something before it can drag it up or down. */
  restMs?: number;
  tapsOnly?: boolean;
  /** Whether a drag that begins on nothing is its own, and not a zoom. */
  takesDrags?: boolean;
  /** How to use it from the keyboard. */
  keys?: string;
  /** What the arrow keys move. */
  chosen?(): { held: number; at: Place } | undefined;
  press?(key: string): boolean;
}

interface Plotter {
  react(plot: HTMLElement, traces: Spec[], layout: Spec, config: Spec): Promise<unknown>;
  relayout(plot: HTMLElement, changes: Spec): Promise<unknown>;
  purge(plot: HTMLElement): void;
  toImage(plot: HTMLElement, options: Spec): Promise<string>;
  Fx: { hover(plot: HTMLElement, points: Spec[]): void; unhover(plot: HTMLElement): void };
}

/** What Streamlit hands to a component. */
interface Component<Data> {
  data: Data;
  parentElement: HTMLElement;
  setStateValue(name: string, value: unknown): void;
  setTriggerValue(name: string, value: unknown): void;
}
