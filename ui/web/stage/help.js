// Gestures, keys, and a line on every term.

import { dialog, h } from "../common/dom.js";

const SECTIONS = {
  Terms: {
    Weights: "The numbers that the model can change, such as a line's intercept and slope.",
    Basis: "The functions of x that the weights multiply. The curve is their sum.",
    Residual: "How far a point lies above or below the curve.",
    Loss: "Half the sum (or the mean) of the squared residuals, plus any penalty. Lower is better.",
    "Loss surface": "The loss for every choice of weights. Each ring joins choices with equal loss.",
    "Exact fit": "The weights with the least loss, found by algebra instead of by descent.",
    Gradient: "The direction in which the loss rises fastest. Descent goes the other way.",
    "Step size": "How far a step goes for a given gradient. Also called the learning rate.",
    "Best step, limit": "The step size that converges fastest, and the one above which descent diverges.",
    Curvature:
      "How quickly the slope changes. The steepest direction sets the limit; the flattest, the pace.",
    Converged: "At the minimum, to about six digits. Unfinished means that the steps ran out first.",
    Diverged: "Each step overshot by more than the last, so the loss grew without end.",
    Standardize: "Centre x and scale it to a spread of 1, which makes the valley rounder.",
    Runner: "One optimizer with its settings. Up to six race from the same start.",
    Cost: "Work done, in passes over the data. A step on a tenth of the rows costs 0.1.",
    "Batch, epoch": "The rows that one step looks at, and one round through all the rows.",
    "Noise floor": "The loss below which small batches cannot get with a constant step.",
    Momentum: "Keeping part of the last move, as a rolling ball does.",
    "Local minimum": "A dip that is lower than its surroundings, but not the lowest.",
    Saddle: "Level ground that rises one way and falls another.",
    Basin: "All the starts from which descent reaches the same minimum.",
    Overfitting: "Following the noise: the error falls on the training points and rises on the test points.",
    "Ridge, lasso": "Penalties on large weights. Ridge shrinks them all; lasso sets some to zero.",
    "R²": "The share of the variation in y that the fit explains. Uncentred, it is measured from 0.",
    RMSE: "The root of the mean squared residual: a typical error, in the units of y.",
    "Standard error": "How much a coefficient would vary if the data were collected again.",
    "95% interval": "A range made so that it holds the true value in 95 of 100 such data sets.",
    Rank: "How many weights the points can tell apart.",
    Extrapolation: "Predicting outside the range of the data, where the model is untested.",
  },
  Keys: {
    Space: "Play or pause.",
    "← →": "One step back or forward. Home and End go to the start and the end.",
    "Ctrl+Z, Ctrl+Y": "Undo and redo.",
    "In the fit view": "N and P choose a point, the arrows move it, A adds one, Delete removes it.",
    "On the surface": "The arrows move the start. With Shift, they move further.",
    "In the table": "Enter and the arrows change row. Ctrl+Delete removes the row.",
    Escape: "Leaves presenter mode.",
  },
};

export function helpDialog() {
  const parts = Object.entries(SECTIONS).flatMap(([title, entries]) => [
    h("h3", {}, title),
    h(
      "dl",
      {},
      ...Object.entries(entries).flatMap(([term, meaning]) => [h("dt", {}, term), h("dd", {}, meaning)]),
    ),
  ]);
  return dialog(
    "Help and terms",
    h("div", { class: "fs-group", tabindex: 0, role: "group", "aria-label": "Terms and keys" }, ...parts),
  );
}
