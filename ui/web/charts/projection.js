// From data to pixels. For 3D this reads plotly's private objects, as nothing else does; the browser tests
// check that what is drawn with it lines up.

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

/** @param {Frame} frame @param {number[][]} ranges As powers of ten on a log axis. @param {boolean[]} logs @returns {Projection} */
export function flatProjection(frame, ranges, logs) {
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

/** @param {HTMLElement} plot @returns {Projection | null} */
export function solidProjection(plot) {
  const layout = /** @type {Spec} */ (plot)._fullLayout;
  return layout?.scene?._scene?.glplot?.cameraParams ? solid(layout) : null;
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
function solid(layout) {
  const { glplot, dataScale } = layout.scene._scene;
  const { model, view, projection } = glplot.cameraParams;
  const [a, b, c, d] = [0, 1, 2, 3].map((axis) => {
    const unit = [0, 1, 2, 3].map((at) => (at === axis ? (dataScale[axis] ?? 1) : 0));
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
