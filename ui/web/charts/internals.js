// All that reaches into plotly's private objects, which is why its version is pinned: the mapping from data to
// pixels, and moving traces without drawing the rest again. The browser tests check that both still hold.

import { DAY_MS } from "../common/format.js";

/** @param {Spec} into @param {Spec} changes */
function merge(into, changes) {
  for (const [key, value] of Object.entries(changes))
    into[key] = value?.constructor === Object ? merge({ ...into[key] }, value) : value;
  return into;
}

/**
 * Moves some traces, as Plotly.animate does with no redraw. That call would also work out every other trace
 * again, reorder them, remove contours and heat maps, and at times wait for the next frame.
 * @param {Spec} plot @param {[number, Spec][]} moves The index of each trace, and what changes in it.
 */
export function moveTraces(plot, moves) {
  const subplot = plot._fullLayout._plots.xy;
  /** @param {Spec} module @param {Spec[]} traces @param {Spec} [transition] */
  const draw = (module, traces, transition) =>
    module.plot(plot, subplot, traces, subplot.plot.select(`.${module.name}layer`), transition);
  const grids = new Set();
  for (const [at, move] of moves) {
    merge(plot.data[at], move);
    const trace = merge(plot._fullData[at], move);
    if (trace.visible !== true) continue;
    if (trace.type === "scatter") trace._length = trace.x.length;
    const places = trace._module.calc(plot, trace);
    plot.calcdata[at] = places;
    Object.assign(places[0], { trace, t: {} });
    for (const axis of ["x", "y"])
      for (const [row, bar] of trace[`error_${axis}`]?.array?.entries() ?? [])
        Object.assign(places[row], {
          [`${axis}s`]: places[row][axis] - bar,
          [`${axis}h`]: places[row][axis] + bar,
        });
    if (trace.type === "scatter") draw(trace._module, [places], { duration: 0 });
    else grids.add(trace._module);
  }
  // Contours and heat maps are drawn with all of their kind.
  for (const module of grids) {
    const ofKind = (/** @type {Spec[]} */ [{ trace }]) => trace._module === module && trace.visible === true;
    draw(module, plot.calcdata.filter(ofKind));
    module.style(plot);
  }
}

/** Whether plotly is following a drag of its own, which a change to the figure would upset. @param {Spec} plot */
export const isDragged = (plot) => Boolean(plot._dragging);

/** Lets plotly have the press that is about to reach it, though the figure has no drag mode. @param {Spec} plot */
export function enablePlotlyDrag(plot) {
  plot._fullLayout.dragmode ||= "zoom";
}

/** Calls back whenever a 3D chart has been painted, as while it glides to rest. @param {Spec} plot @param {() => void} turned */
export function onTurn(plot, turned) {
  const scene = plot._fullLayout.scene?._scene;
  if (!scene?.glplot) return;
  scene.glplot.onrender = () => {
    scene.render();
    turned();
  };
}

/** @param {number[]} range @param {boolean} log @param {number} origin @param {number} end */
function scale([low, high], log, origin, end) {
  const slope = (end - origin) / (high - low);
  return {
    to: (/** @type {number} */ value) =>
      origin + slope * ((log ? Math.log10(Math.max(value, 1e-320)) : value) - low),
    from(/** @type {number} */ pixel) {
      const value = low + (pixel - origin) / slope;
      return log ? 10 ** value : value;
    },
  };
}

/** @param {Frame} frame @param {Spec[]} axes Across and up, with ranges as powers of ten on a log axis. @returns {Projection} */
export function flatProjection(frame, axes) {
  const [ranges, logs] = [axes.map(({ range }) => range), axes.map(({ type }) => type === "log")];
  const x = scale(ranges[0], logs[0], frame.left, frame.right);
  const y = scale(ranges[1], logs[1], frame.bottom, frame.top);
  return {
    frame,
    ranges,
    key: JSON.stringify([frame, ranges, logs]),
    project: (u, v) => ({ x: x.to(u), y: y.to(v) }),
    invert: (place) => ({ x: x.from(place.x), y: y.from(place.y) }),
  };
}

/** As plotly has laid the figure out. @param {Spec} plot @returns {Projection | null} */
export function projectionOf({ _fullLayout: layout }) {
  if (layout?.scene) return layout.scene._scene?.glplot?.cameraParams ? sceneProjection(layout) : null;
  if (!layout?.xaxis?._length) return null;
  const { xaxis: x, yaxis: y } = layout;
  const frame = {
    left: x._offset,
    top: y._offset,
    right: x._offset + x._length,
    bottom: y._offset + y._length,
  };
  const axes = [x, y].map(({ type, range, r2l }) => ({
    type,
    range: range.map((/** @type {unknown} */ end) => r2l(end) / (type === "date" ? DAY_MS : 1)),
  }));
  return flatProjection(frame, axes);
}

/** The camera as the user has left it. @param {HTMLElement} plot @returns {Spec | undefined} */
export function cameraOf(plot) {
  return /** @type {Spec} */ (plot)._fullLayout?.scene?._scene?.getCamera();
}

/** @param {ArrayLike<number>} matrix Column by column. @param {number[]} vector */
function apply(matrix, vector) {
  return [0, 1, 2, 3].map((row) =>
    vector.reduce((sum, value, column) => sum + matrix[4 * column + row] * value, 0),
  );
}

/** @param {Spec} layout @returns {Projection} */
function sceneProjection(layout) {
  const { glplot, dataScale } = layout.scene._scene;
  const { model, view, projection } = glplot.cameraParams;
  const [a, b, c, d] = [0, 1, 2, 3].map((axis) => {
    const days = layout.scene[`${"xyz"[axis]}axis`]?.type === "date" ? DAY_MS : 1;
    const unit = [0, 1, 2, 3].map((at) => (at === axis ? days * (dataScale[axis] ?? 1) : 0));
    return apply(projection, apply(view, apply(model, unit)));
  });
  const { l: left, t: top, w: width, h: height } = layout._size;
  return {
    frame: { left, top, right: left + width, bottom: top + height },
    key: [a, b, c, d, width, height].join(),
    project(x, y, z = 0) {
      // What lies behind the camera would come back mirrored; this sends it off the edge instead.
      const depth = Math.max(a[3] * x + b[3] * y + c[3] * z + d[3], 1e-6);
      return {
        x: left + (width / 2) * (1 + (a[0] * x + b[0] * y + c[0] * z + d[0]) / depth),
        y: top + (height / 2) * (1 - (a[1] * x + b[1] * y + c[1] * z + d[1]) / depth),
      };
    },
  };
}
