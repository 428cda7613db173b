// What the charts and the stage's layout add to a show: see ui/show/figures/chart.py and ui/show/stage.py.

interface Size {
  width: number;
  height: number;
}

interface Projection {
  /** Across and up, on a flat chart. */
  ranges?: number[][];
}

interface ChartSpec {
  /** Controls that stand in the chart's header. */
  switches?: Control[];
  /** Whether its options are always on show. */
  open?: boolean;
  /** The setting that keeps its zoom, and the ranges that this stands for now. */
  zoom?: { field: string; ranges: number[][] | null } | null;
  /** How far its curves have been worked out, across and up. */
  reach?: number[][] | null;
}

interface Show {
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
  drawn?: {
    rows: Int32Array;
    ids: Float64Array;
    columns: number[];
    group: Uint8Array | null;
    groupNames: string[];
    out: Uint8Array | null;
  } | null;
}

/** A part of a tab. */
interface Block {
  element: HTMLElement;
  update(block: Spec): void;
}

/** What a figure is drawn for. */
interface PlotState {
  theme: import("../stage/theme.js").Theme;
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

interface Plotter {
  react(plot: HTMLElement, traces: Spec[], layout: Spec, config: Spec): Promise<unknown>;
  relayout(plot: HTMLElement, changes: Spec): Promise<unknown>;
  purge(plot: HTMLElement): void;
  toImage(plot: HTMLElement, options: Spec): Promise<string>;
  Fx: { hover(plot: HTMLElement, points: Spec[]): void; unhover(plot: HTMLElement): void };
}
