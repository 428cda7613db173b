// The Descent view as a picture or a video clip, for slides. Both are drawn from a copy of the show, so that an
// edit during a recording does not enter it.

import { cameraOf } from "../charts/internals.js";
import { Plot } from "../charts/plot.js";
import { h } from "../common/dom.js";
import { equationText, grouped } from "../common/format.js";
import { Clock } from "../stage/clock.js";
import { equationAt } from "../stage/status.js";
import { save, saveCanvas } from "./downloads.js";
import { paragraph, stacked, unbroken, withSwatch } from "./text.js";

/** @typedef {import("./text.js").Piece} Piece */

/** Every computer has it. A picture cannot use the fonts of the page. */
export const PLAIN_FONT = "Arial, Helvetica, sans-serif";
const MARGIN = 18;
const LEAST_HEIGHT = 270;
const WIDEST_ROW = 1400;
const HOLD_MS = 1000; // The last picture stays, so that a looping clip has time to be read.

/** Puts a plot where plotly can measure it and nobody sees it. @param {HTMLElement} root @param {Plot} plot */
export function offstage(root, plot) {
  return root.appendChild(h("div", { class: "fs-offstage", inert: true }, plot.element));
}

/** @param {string} src */
export async function imageAt(src) {
  const image = h("img", { src });
  await image.decode();
  return image;
}

/** @param {Element} svg */
const imageOf = (svg) =>
  imageAt(`data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(svg))}`);

/** The chart's figure, drawn again by a clock of its own. @param {Chart} chart @param {Clock} clock */
function copyOf(chart, clock) {
  const [{ spec, stage, area, is3D, figure }, { theme, show }] = [chart, chart.stage];
  // An open tab leaves the charts squat, and a slide has room for more.
  const size = { width: area.clientWidth, height: Math.max(area.clientHeight, LEAST_HEIGHT) };
  const plot = Object.assign(new Plot(stage.plotly), {
    hidden: new Set(chart.plot.hidden),
    camera: cameraOf(chart.plot.element),
  });
  const layout = { ...figure.layout, font: { ...figure.layout.font, family: PLAIN_FONT } };
  const holder = offstage(stage.root, plot);
  /** @type {CanvasImageSource[]} */
  let images = [];
  return {
    ...size,
    head: paragraph(theme, spec.title, size.width, { size: 15, weight: 700 }),
    async update() {
      const picture = {
        ...figure,
        layout,
        size,
        state: { theme, show, time: clock.time, coarse: clock.playing },
      };
      await plot.draw(picture);
      if (!plot.plotly) throw new Error("The chart did not load.");
      // Plotly.toImage draws a figure anew, which is too slow for each frame. Under the overlay nothing moves.
      if (!is3D)
        images = await Promise.all([...plot.element.querySelectorAll(".main-svg")].slice(0, 2).map(imageOf));
      else if (!images.length) {
        images = [
          await imageAt(await plot.plotly.toImage(plot.element, { ...size, scale: 2 })),
          plot.overlay,
        ];
        await plot.draw(picture);
      }
    },
    /** @type {Piece["draw"]} */
    draw(pen, x, y) {
      for (const image of is3D || plot.overlay.hidden ? images : [...images, plot.overlay])
        pen.drawImage(image, x, y, size.width, size.height);
    },
    dispose() {
      plot.clear();
      holder.remove();
    },
  };
}

/** Side by side, with their tops level. @param {ReturnType<typeof copyOf>[]} charts */
function row(charts) {
  const head = Math.max(...charts.map((chart) => chart.head.height));
  return {
    width: charts.reduce((sum, { width }) => sum + width + MARGIN, -MARGIN),
    height: head + Math.max(...charts.map(({ height }) => height)) + MARGIN / 2,
    /** @type {Piece["draw"]} */
    draw(pen, x, y) {
      let left = x;
      for (const chart of charts) {
        chart.head.draw(pen, left, y);
        chart.draw(pen, left, y + head);
        left += chart.width + MARGIN;
      }
    },
  };
}

/** The equation of the runner in focus, the best fit's, and how each runner fares.
 * @param {Theme} theme @param {Show} show @param {number} step @param {number} room */
function runSummary(theme, show, step, room) {
  const { runners, focus, equation, loss } = show;
  const when = `${runners[focus].name}, at step ${grouped(Math.min(step, runners[focus].steps))}`;
  const best = equation?.exact && `${loss?.bestName}:  ${unbroken(equationText(equation, equation.exact))}`;
  const outcomes = runners.map(({ name, steps, forecast, verdict }, at) => {
    const words = `${name}. ${step < steps ? forecast : verdict}`;
    return withSwatch(theme, "runner+", at, paragraph(theme, words, room - 45 * theme.scale, { size: 13 }));
  });
  return stacked([
    paragraph(theme, `${when}:  ${unbroken(equationAt(show, step))}`, room, { size: 15, weight: 700 }),
    paragraph(theme, best || "", room),
    paragraph(theme, equation?.legend ?? "", room, { size: 12.5, colour: "muted" }),
    paragraph(theme, show.conditions?.join(" ") ?? "", room, { size: 12.5, colour: "muted" }),
    5,
    ...outcomes,
  ]);
}

/** A canvas, and a function that paints on it the moment that `clock` is at.
 * @param {Stage} stage @param {Clock} clock @param {number} pixelRatio @param {number[]} steps Those to leave room for. */
function composed(stage, clock, pixelRatio, steps) {
  const { theme, show } = stage;
  stage.drawFrame();
  const inSight = [...new Set([...stage.views, ...stage.charts])].filter(({ area }) => area.clientWidth);
  const charts = inSight.map((chart) => copyOf(chart, clock));
  const lines = [charts.slice(0, 1)];
  for (const chart of charts.slice(1)) {
    const line = lines[lines.length - 1];
    if (row([...line, chart]).width > Math.max(WIDEST_ROW, stage.root.clientWidth + 2 * MARGIN))
      lines.push([chart]);
    else line.push(chart);
  }
  const rows = lines.map(row);
  const room = Math.max(...rows.map(({ width }) => width));
  const top = stacked([
    paragraph(theme, show.exports?.title ?? "", room, { size: 19, weight: 700 }),
    ...rows,
  ]);
  const foot = Math.max(...steps.map((step) => runSummary(theme, show, step, room).height));
  // Video encoders want even sizes.
  const [width, height] = [room, top.height + foot].map(
    (size) => 2 * Math.ceil(((size + 2 * MARGIN) * pixelRatio) / 2),
  );
  const canvas = h("canvas", { width, height });
  const pen = /** @type {Pen} */ (canvas.getContext("2d"));
  pen.scale(pixelRatio, pixelRatio);

  async function paint() {
    await Promise.all(charts.map((chart) => chart.update()));
    pen.fillStyle = theme.colour("paper");
    pen.fillRect(0, 0, width, height);
    stacked([top, runSummary(theme, show, clock.step, room)]).draw(pen, MARGIN, MARGIN);
  }
  function dispose() {
    for (const chart of charts) chart.dispose();
  }
  return { canvas, paint, dispose };
}

/** @param {Stage} stage */
function ownClock({ clock: { last, speed } }) {
  return Object.assign(new Clock(() => {}), { last, speed });
}

/** At the paused step or, if the run is playing, with the whole paths. @param {Stage} stage @param {string} name */
export async function savePicture(stage, name) {
  const clock = ownClock(stage);
  clock.seek(stage.clock.playing ? clock.last : stage.clock.time);
  const { canvas, paint, dispose } = composed(stage, clock, 2, [clock.step]);
  await paint().finally(dispose);
  await saveCanvas(canvas, name);
}

/** Records the run as it plays from the start. @param {Stage} stage @param {string} stem */
export async function saveClip(stage, stem) {
  const clock = ownClock(stage);
  const samples = Array.from({ length: 41 }, (_, at) => Math.round(clock.last * (at / 40) ** 2));
  const { canvas, paint, dispose } = composed(stage, clock, 1.5, samples);
  try {
    await paint();
    await record(canvas, stem, async () => {
      stage.root.classList.add("fs-recording");
      stage.replay();
      clock.play();
      for (let [before, until] = [performance.now(), Infinity]; before < until; await paint()) {
        await new Promise(requestAnimationFrame);
        const now = performance.now();
        if (clock.playing) clock.advance(Math.min(now - before, 250) / 1000);
        else until = Math.min(until, now + HOLD_MS);
        before = now;
      }
    });
  } finally {
    dispose();
    stage.root.classList.remove("fs-recording");
  }
}

/** Saves what a canvas shows while `play` runs. @param {HTMLCanvasElement} canvas @param {string} stem @param {() => Promise<void>} play */
async function record(canvas, stem, play) {
  // Slide programs take H.264 most readily, but not every browser can write it.
  const mimeType = ["video/mp4;codecs=avc1", "video/webm", "video/mp4"].find(MediaRecorder.isTypeSupported);
  const recorder = new MediaRecorder(canvas.captureStream(30), { mimeType, videoBitsPerSecond: 4e6 });
  /** @type {Promise<BlobEvent>} */
  const recorded = new Promise((done) => recorder.addEventListener("dataavailable", done));
  recorder.start();
  await play().finally(() => recorder.stop());
  const { data } = await recorded;
  if (!data.size) throw new Error("The recording is empty.");
  save(`${stem}.${mimeType?.includes("mp4") ? "mp4" : "webm"}`, data);
}
