// Everything that Python can ask for by name. A module adds to it by exporting any of the tables below, and by
// being listed here.

import * as motions from "../charts/motions.js";
import * as network from "../charts/network.js";
import * as rangeTool from "../charts/range_tool.js";
import * as tools from "../charts/tools.js";
import * as trails from "../charts/trails.js";
import * as curves from "../controls/curves.js";
import * as formulaBox from "../controls/formula_box.js";
import * as yourData from "../controls/your_data.js";
import * as blocks from "./blocks.js";
import * as formulas from "./formulas.js";
import * as resultBlocks from "./result_blocks.js";
import * as tabBlocks from "./tab_blocks.js";

/** @type {Spec[]} */
const MODULES = [
  motions,
  trails,
  network,
  tools,
  rangeTool,
  curves,
  formulaBox,
  yourData,
  blocks,
  resultBlocks,
  tabBlocks,
  formulas,
];

/** @param {string} table */
const gathered = (table) => Object.assign({}, ...MODULES.map((module) => module[table]));

/** By a trace's `meta.motion`. @type {Record<string, (moment: Moment, meta: Spec, trace: Spec) => Spec>} */
export const MOTIONS = gathered("MOTIONS");
/** By a chart's `gesture.type`. @type {Record<string, new (chart: import("../charts/chart.js").Chart) => import("../charts/tools.js").Tool>} */
export const TOOLS = gathered("TOOLS");
/** Parts of tabs that keep their elements. @type {Record<string, new (stage: import("./stage.js").Stage) => Block>} */
export const BLOCKS = gathered("BLOCKS");
/** Parts of tabs that are built again when they change.
 * @type {Record<string, (block: Spec, send: Send, stage: import("./stage.js").Stage) => HTMLElement[]>} */
export const SIMPLE_BLOCKS = gathered("SIMPLE_BLOCKS");
