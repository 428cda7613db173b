// Gestures, keys, and a line on every term.

import { dialog, h } from "../common/dom.js";

const SECTIONS = {
  "Models and losses": {
    Weights: "The numbers that the model can change, such as a line's intercept and slope.",
    Basis: "The functions of x that the weights multiply. The curve is their sum.",
    Parameter: "A name in a formula whose value is to be fitted. It can be fixed, bounded or given a start.",
    Residual: "How far a point lies above or below the curve.",
    Loss: "One number for how badly the model fits, with any penalty added. Lower is better.",
    "Squared error": "The usual loss: half of each residual's square. One far point pulls hard.",
    "Absolute error": "The size of each residual. A far point pulls no harder than a near one.",
    "Huber loss": "Squared for residuals below a threshold δ, and absolute beyond it.",
    "Logistic loss":
      "For a y of two classes: how surprised the model is by each point's class. Also log loss.",
    Separable: "A boundary parts the classes exactly. The loss then has no minimum without a penalty.",
    "Error bar": "How uncertain a point is. The fit listens less to points with long ones.",
    "Ridge, lasso": "Penalties on large weights. Ridge shrinks them all; lasso sets some to zero.",
    "Best fit":
      "The weights with the least loss, found by algebra or a search instead of by the run on show.",
    Standardize:
      "Rescale the weights so that the valley is rounder. Only with a penalty does the fit change.",
  },
  Descent: {
    "Loss surface": "The loss for every choice of weights. Each ring joins choices with equal loss.",
    Cut: "A flat slice through the surface of more than two weights. The path is its shadow on the slice.",
    Gradient: "The direction in which the loss rises fastest. Descent goes the other way.",
    "Step size": "How far a step goes for a given gradient. Also called the learning rate, and written η.",
    "Best step, limit": "The step size that converges fastest, and the one above which descent diverges.",
    Curvature:
      "How quickly the slope changes. The steepest direction sets the limit; the flattest, the pace.",
    "Axis of curvature": "One of a bowl's own directions. A step multiplies the error along it by 1 − ηλ.",
    Corner: "A crease in the surface, where the slope jumps. A fixed step hops about it for ever.",
    Converged: "At the minimum, to about six digits. Unfinished means that the steps ran out first.",
    Settled: "Near the minimum, with a step that has shrunk to almost nothing.",
    Diverged: "Each step overshot by more than the last, so the loss grew without end.",
    Runner: "One optimizer with its settings. Up to six race from the same start.",
    Cost: "Work done, in passes over the data. A step on a tenth of the rows costs 0.1.",
    "Batch, epoch": "The rows that one step looks at, and one round through all the rows.",
    "Noise floor": "The loss below which small batches cannot get with a constant step.",
    Momentum: "Keeping part of the last move, as a rolling ball does.",
    "Gauss-Newton": "Treat the curve as linear in its parameters, jump to that best fit, and repeat.",
    "Levenberg-Marquardt":
      "Gauss-Newton that takes shorter steps, more directly downhill, when a jump fails.",
    "Local minimum": "A dip that is lower than its surroundings, but not the lowest.",
    Saddle: "A level place that rises one way and falls another.",
    Basin: "All the starts from which descent reaches the same minimum.",
  },
  "Judging a fit": {
    "R²": "The share of the variation in y that the fit explains. Uncentred, it is measured from 0.",
    "Adjusted R²": "R² less what that many weights would explain by chance.",
    RMSE: "The root of the mean squared residual: a typical error, in the units of y.",
    "χ²": "The sum of squared residuals, each counted in its own error bars.",
    "Standard error": "How much a coefficient would vary if the data were collected again.",
    "95% interval": "A range made so that it holds the true value in 95 of 100 such data sets.",
    "Approximate interval":
      "One that aims at 95 of 100, but may miss it with this loss, few points or a faint curve.",
    "t, p": "A coefficient in standard errors, and the chance of one that large if its true value were 0.",
    "F test": "Whether a larger model fits better than chance alone would make it.",
    "AIC, AICc": "Error plus a charge for each weight. Lower is better, among fits to the same points.",
    "Odds ratio": "The factor by which one more unit of an input multiplies the odds of the class.",
    Leverage: "How far out a point's inputs lie, and so how hard it can pull the fit.",
    "Cook's distance": "How far the fit would move if the point were left out.",
    "Q-Q plot":
      "The residuals against those of a normal distribution. A straight line means that they agree.",
    Overfitting: "Following the noise: the error falls on the training points and rises on the test points.",
    "Cross-validation":
      "Fit to all but one part of the points, test on that part, and average over the parts.",
    "Bias, variance":
      "How far the average fit is from the truth, and how much the fit changes with the sample.",
    Rank: "How many weights the points can tell apart.",
    Extrapolation: "Predicting outside the range of the data, where the model is untested.",
  },
  Keys: {
    Space: "Play or pause.",
    "← →": "One step back or forward. Home and End go to the start and the end.",
    "Page Up, Page Down": "Back and on through a lesson, as a presentation remote sends.",
    "Ctrl+Z, Ctrl+Y": "Undo and redo.",
    "On the points' chart": "N and P choose a point, the arrows move it, A adds one, Delete removes it.",
    "On the surface": "The arrows move the start. With Shift, they move further.",
    "After a chart": "Tab reaches its legend, and Space hides or shows an entry.",
    "In the table": "Enter and the arrows change row. Ctrl+Delete removes the row.",
    Escape: "Closes a dialog, or leaves presenter mode.",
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
