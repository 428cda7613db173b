// Everything that Python can ask for by name. A module adds to it by exporting any of the tables below, and by
// being listed here.

import * as boundary from "../charts/boundary.js";
import * as descent from "../charts/descent_layers.js";
import * as layers from "../charts/layers.js";
import * as points from "../charts/points.js";
import * as tools from "../charts/tools.js";
import * as curves from "../controls/curves.js";
import * as blocks from "./blocks.js";
import * as findings from "./findings.js";
import * as resultBlocks from "./result_blocks.js";

/** @type {Spec[]} */
const MODULES = [layers, boundary, descent, points, tools, curves, blocks, resultBlocks, findings];

/** @param {string} table */
const gathered = (table) => Object.assign({}, ...MODULES.map((module) => module[table]));

/** Drawn in every frame. @type {Record<string, (canvas: Canvas, layer: Spec) => void>} */
export const LAYERS = gathered("LAYERS");
/** Drawn once, and kept between frames. @type {Record<string, (canvas: Canvas, layer: Spec) => void>} */
export const STILL_LAYERS = gathered("STILL_LAYERS");
/** By a chart's `gesture.type`. @type {Record<string, new (chart: import("../charts/chart.js").Chart) => import("../charts/tools.js").Tool>} */
export const TOOLS = gathered("TOOLS");
/** Parts of tabs that keep their elements. @type {Record<string, new (stage: import("./stage.js").Stage) => Block>} */
export const BLOCKS = gathered("BLOCKS");
/** Parts of tabs that are built again when they change.
 * @type {Record<string, (block: Spec, send: Send, stage: import("./stage.js").Stage) => HTMLElement[]>} */
export const SIMPLE_BLOCKS = gathered("SIMPLE_BLOCKS");
