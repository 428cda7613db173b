// The one clock that every view follows. Its time is a step number, with fractions between steps.

const SLOWEST = 3; // Steps a second: slow enough to follow a zigzag.
const SECONDS = 8;

export class Clock {
  time = 0;
  #last = 0;
  speed = 1;
  playing = false;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.onChange = onChange;
  }

  get last() {
    return this.#last;
  }

  /** A run that was shown whole stays so when the rest of it comes, as after a drag. */
  set last(step) {
    const atEnd = !this.playing && this.#last > 0 && this.time === this.#last;
    this.time = atEnd ? step : Math.min(this.time, step);
    this.#last = step;
  }

  get step() {
    return Math.floor(this.time);
  }

  /** @param {number} step */
  seek(step) {
    this.time = Math.min(Math.max(step, 0), this.last);
    this.playing = false;
    this.onChange();
  }

  play() {
    if (this.time >= this.last) this.time = 0;
    this.playing = this.last > 0;
    this.onChange();
  }

  /** To the next whole step, or the one before. @param {1 | -1} way */
  stepBy(way) {
    this.seek(way > 0 ? this.step + 1 : Math.ceil(this.time) - 1);
  }

  toggle() {
    if (this.playing) this.seek(this.step);
    else this.play();
  }

  /** The first steps matter most, so the pace grows with the step, and any run takes about ten seconds.
   * @param {number} seconds */
  advance(seconds) {
    const growth = Math.log(Math.max(this.last, 8) / 8) / SECONDS;
    const pace = Math.max(Math.min(SLOWEST, this.last / 1.5), growth * this.time);
    this.time = Math.min(this.time + this.speed * pace * seconds, this.last);
    this.playing = this.time < this.last;
  }
}

/** A series by step, read between steps. A run that has ended stays at its end.
 * @param {ArrayLike<number>} series @param {number} time */
export function valueAt(series, time) {
  const step = Math.floor(time);
  if (step >= series.length - 1) return series[series.length - 1];
  return series[step] + (time - step) * (series[step + 1] - series[step]);
}

/** Where a time lies in a series that holds only some steps. @param {Int32Array} steps @param {number} time */
export function placeAmong(steps, time) {
  const next = steps.findIndex((step) => step > time);
  return next < 0 ? steps.length - 1 : next - (steps[next] - time) / (steps[next] - steps[next - 1]);
}
