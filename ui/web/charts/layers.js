// A network's forward pass, to draw it: see core/models/layers.py. Every weight comes from Python.

/** @type {Record<string, (z: number) => number>} */
const ACTIVATIONS = {
  tanh: (z) => 1 - 2 / (1 + Math.exp(2 * z)), // Quicker than Math.tanh.
  relu: (z) => (z + Math.abs(z)) / 2, // Quicker than Math.max.
  sigmoid: (z) => 1 / (1 + Math.exp(-z)),
};

/** A tint and its boundary ask for the same pass. @type {WeakMap<object, {weights: number[], layers: Float64Array[][]}>} */
const lastPass = new WeakMap();

/** Four inputs at a time, which is twice as quick as one.
 * @param {Float64Array[]} inputs @param {number[]} weights One for each input, and then the bias. */
function weightedSum(inputs, weights) {
  const z = new Float64Array(inputs[0].length).fill(weights[inputs.length]);
  for (let at = 0; at < inputs.length; at += 4) {
    const [a, b = a, c = a, d = a] = inputs.slice(at);
    const [p, q = 0, r = 0, s = 0] = weights.slice(at, -1);
    for (let row = 0; row < z.length; row++) z[row] += p * a[row] + q * b[row] + r * c[row] + s * d[row];
  }
  return z;
}

/** Each layer's values, from the inputs to the standardized output: for each unit, one for each row.
 * @param {Spec} network @param {number[]} weights @returns {Float64Array[][]} */
export function forward({ shapes, activation, inputs }, weights) {
  const last = lastPass.get(inputs);
  if (last?.weights.length === weights.length && last.weights.every((w, at) => w === weights[at]))
    return last.layers;
  const [layers, activate] = [
    [inputs.map((/** @type {Numbers} */ a) => new Float64Array(a))],
    ACTIVATIONS[activation],
  ];
  let at = 0;
  for (const [units, width] of shapes) {
    const [before, hidden] = [layers[layers.length - 1], layers.length < shapes.length];
    const layer = Array.from({ length: units }, () => {
      const z = weightedSum(before, weights.slice(at, at + width));
      at += width;
      if (hidden) for (let row = 0; row < z.length; row++) z[row] = activate(z[row]);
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
  return layers[layers.length - 1][0].map((output) => network.offset + network.spread * output);
}

/** A unit's values from −1 to 1, for a picture. @param {Spec} network @param {Float64Array[][]} layers @param {Unit} unit */
export function shadesOf({ activation }, layers, { layer, index }) {
  const values = layers[layer][index];
  if (layer === layers.length - 1) return values.map((value) => ACTIVATIONS.tanh(value / 2));
  if (layer && activation === "tanh") return values;
  let [scale, shift] = [0.5, 0.5];
  if (!layer || activation === "relu") {
    [scale, shift] = [1e-300, 0];
    for (let row = 0; row < values.length; row++) scale = Math.max(scale, Math.abs(values[row]));
  }
  const shades = new Float64Array(values.length);
  for (let row = 0; row < values.length; row++) shades[row] = (values[row] - shift) / scale;
  return shades;
}

/** The same for a curve, in which a ReLU has the whole height too.
 * @param {Spec} network @param {Float64Array[][]} layers @param {Unit} unit */
export function heightsOf(network, layers, unit) {
  const hinge = network.activation === "relu" && unit.layer > 0 && unit.layer < layers.length - 1;
  const shades = shadesOf(network, layers, unit);
  return hinge ? shades.map((shade) => 2 * shade - 1) : shades;
}
