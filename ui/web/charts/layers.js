// A network's forward pass, to draw it: see core/models/layers.py. Every weight comes from Python.

/** @type {Record<string, (z: number) => number>} */
const ACTIVATIONS = {
  tanh: (z) => 1 - 2 / (1 + Math.exp(2 * z)), // Quicker than Math.tanh.
  relu: (z) => Math.max(z, 0),
  sigmoid: (z) => 1 / (1 + Math.exp(-z)),
};

/** A tint and its boundary ask for the same pass. @type {WeakMap<object, {weights: number[], layers: Numbers[][]}>} */
const lastPass = new WeakMap();

/** The unit that is pointed at, by the theme that a stage's charts share. Layer 0 is the inputs.
 * @type {WeakMap<object, Unit | null>} */
export const pointedUnit = new WeakMap();

/** Each layer's values, from the inputs to the standardized output: for each unit, one for each row.
 * @param {Spec} network @param {number[]} weights @returns {Numbers[][]} */
export function forward({ shapes, activation, inputs }, weights) {
  const last = lastPass.get(inputs);
  if (last?.weights.length === weights.length && last.weights.every((w, at) => w === weights[at]))
    return last.layers;
  const [layers, activate, rows] = [[inputs], ACTIVATIONS[activation], inputs[0].length];
  let at = 0;
  for (const [units, width] of shapes) {
    const [before, hidden] = [layers[layers.length - 1], layers.length < shapes.length];
    const layer = Array.from({ length: units }, () => {
      const z = new Float64Array(rows).fill(weights[at + width - 1]);
      for (const a of before) {
        const weight = weights[at++];
        for (let row = 0; row < rows; row++) z[row] += weight * a[row];
      }
      at++;
      if (hidden) for (let row = 0; row < rows; row++) z[row] = activate(z[row]);
      return z;
    });
    layers.push(layer);
  }
  lastPass.set(inputs, { weights, layers });
  return layers;
}

/** @param {Spec} network @param {number[]} weights */
export function networkOutputs(network, weights) {
  const layers = forward(network, weights);
  return /** @type {Float64Array} */ (layers[layers.length - 1][0]).map(
    (output) => network.offset + network.spread * output,
  );
}

/** A unit's values from −1 to 1, for a picture. @param {Spec} network @param {Numbers[][]} layers @param {Unit} unit */
export function shadesOf({ activation }, layers, { layer, index }) {
  const values = Float64Array.from(layers[layer][index]);
  if (layer === layers.length - 1) return values.map((value) => ACTIVATIONS.tanh(value / 2));
  if (layer && activation !== "relu") return activation === "tanh" ? values : values.map((a) => 2 * a - 1);
  const largest = values.reduce((most, value) => Math.max(most, Math.abs(value)), 1e-300);
  return values.map((value) => value / largest);
}
