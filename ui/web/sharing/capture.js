// The stage as a picture or a video clip, for slides.

import { swatch } from "../charts/marks.js";
import { save } from "../common/dom.js";
import { equationAt } from "../stage/status.js";

/** @typedef {import("../stage/stage.js").Stage} Stage */

const MARGIN = 16;

/** A canvas, and a function that paints the views on it as they are at that moment. @param {Stage} stage @param {number} sharpness */
async function easel(stage, sharpness) {
  const { theme, show } = stage;
  const pictures = await Promise.all(stage.views.map((chart) => chart.pictures()));
  const line = 24 * theme.scale;
  const tall = Math.max(...pictures.map(({ height }) => height));
  const wide = pictures.reduce((sum, { width }) => sum + width + MARGIN, MARGIN);
  const canvas = document.createElement("canvas");
  // Video encoders want even sizes.
  [canvas.width, canvas.height] = [wide, tall + (show.runners.length + 2) * line + 2 * MARGIN].map(
    (size) => 2 * Math.ceil((size * sharpness) / 2),
  );
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.scale(sharpness, sharpness);
  pen.textBaseline = "middle";
  const swatches = show.runners.map((_, at) => swatch(theme, "runner+", at));

  function paint() {
    pen.fillStyle = theme.colour("paper");
    pen.fillRect(0, 0, canvas.width, canvas.height);
    pen.fillStyle = theme.colour("ink");
    pen.font = theme.font(15, 700);
    let left = MARGIN;
    pictures.forEach(({ width, height, images }, at) => {
      pen.fillText(stage.views[at].spec.title, left, MARGIN + line / 2);
      for (const image of images) pen.drawImage(image, left, MARGIN + line, width, height);
      left += width + MARGIN;
    });
    const top = MARGIN + tall + 1.6 * line;
    pen.fillText(
      `Step ${stage.clock.step}:  ${equationAt(show, stage.clock.step)}`,
      MARGIN,
      top,
      wide - 2 * MARGIN,
    );
    pen.font = theme.font(14);
    show.runners.forEach(({ name, verdict }, at) => {
      const [sample, y] = [swatches[at], top + (at + 1) * line];
      pen.drawImage(sample, MARGIN, y - sample.height / 4, sample.width / 2, sample.height / 2);
      pen.fillText(`${name}. ${verdict}`, 1.5 * MARGIN + sample.width / 2, y);
    });
  }
  return { canvas, paint };
}

/** At the paused step or, if the run is playing, with the whole paths. @param {Stage} stage */
export async function savePicture(stage) {
  if (stage.clock.playing) stage.clock.seek(stage.clock.last);
  const { canvas, paint } = await easel(stage, 2);
  stage.drawFrame();
  paint();
  canvas.toBlob((blob) => blob && save("fitscape.png", blob));
}

/** Records the run as it plays from the start. @param {Stage} stage */
export async function saveClip(stage) {
  const { canvas, paint } = await easel(stage, 1.5);
  // Slide programs take H.264 most readily, but not every browser can write it.
  const mimeType = ["video/mp4;codecs=avc1", "video/webm", "video/mp4"].find(MediaRecorder.isTypeSupported);
  const recorder = new MediaRecorder(canvas.captureStream(30), { mimeType, videoBitsPerSecond: 4e6 });
  recorder.ondataavailable = ({ data }) =>
    save(`fitscape.${mimeType?.includes("mp4") ? "mp4" : "webm"}`, data);
  stage.clock.seek(0);
  stage.drawFrame();
  paint();
  recorder.start();
  stage.clock.play();
  // The last picture stays for a second, so that a looping clip has time to be read.
  for (let until = Infinity; performance.now() < until; paint()) {
    await new Promise(requestAnimationFrame);
    if (!stage.clock.playing) until = Math.min(until, performance.now() + 1000);
  }
  recorder.stop();
}
