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
  /** Under a filter: the points that are drawn, and the row of the table that each is. */
  numbering?: Int32Array[] | null;
}

interface Show {
  mode?: "fit" | "descent";
  /** Whether the scene has both views. A landscape has no fit. */
  modes?: boolean;
  /** The equation of each fit, in the Fit view. */
  answer?: { group: string; mark: string; equation: string; legend: string; doubt: string; figure: string }[];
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

interface Plotter {
  relayout(plot: HTMLElement, changes: Spec): Promise<unknown>;
}
