// The stage: puts a show on the page, keeps every view on one clock, and passes gestures on.

import { Chart } from "../charts/chart.js";
import { h, write } from "../common/dom.js";
import { decode } from "../common/wire.js";
import { Drawer } from "../controls/drawer.js";
import { Uploads } from "../controls/your_data.js";
import { BeatCard } from "../lessons/beat.js";
import { Exporting } from "../sharing/exporting.js";
import { Sharing } from "../sharing/sharing.js";
import { Banner } from "./banner.js";
import { Chooser } from "./chooser.js";
import { Clock } from "./clock.js";
import { helpDialog } from "./help.js";
import { onKey } from "./keys.js";
import { Layout } from "./layout.js";
import { Status } from "./status.js";
import { Theme } from "./theme.js";
import { masthead, Toolbar, waysIn } from "./toolbar.js";

const TEXT_MS = 70; // Numbers that change faster than this cannot be read, and each change costs a layout.

export class Stage {
  root = h("div", { class: "fs-stage", "data-testid": "stage" });
  theme = new Theme(this.root);
  clock = new Clock(() => this.#onClock());
  help = helpDialog();
  /** @type {Show} */
  show = { take: -1, cue: 0, points: 0, charts: [], runners: [], focus: 0, remarks: [] };
  /** While a point or a slider is held, the axes hold still. */
  dragging = false;
  /** The row that is pointed at (or -1) and in which chart, and a network's unit. Every chart shows them.
   * @type {{row: number, chart: string, unit?: Unit}} */
  pointed = { row: -1, chart: "" };
  /** Every chart on show, by its id. @type {Map<string, Chart>} */
  #charts = new Map();
  /** @type {((show: Show) => void)[]} */
  #awaitingAnswer = [];
  #announcer = h("p", { class: "fs-unseen", role: "status" });
  #frame = 0;
  #lastTick = 0;
  #lastText = 0;
  #inSight = true;
  /** Whether plotly has come, or has failed to. Until then the clock waits. */
  #ready = false;

  /** @param {HTMLElement} parent @param {() => Promise<Plotter>} plotly Loads it. @param {import("../hosts/queue.js").GestureQueue | null} queue None in an exported page. */
  constructor(parent, plotly, queue) {
    this.plotly = plotly;
    /** Settles once the charts can be drawn. */
    this.loaded = plotly()
      .catch(() => {})
      .then(() => {
        this.#ready = true;
        if (this.show.take >= 0) this.redraw();
      });
    this.queue = queue;
    this.live = queue !== null;
    this.sharing = this.live ? new Sharing(this) : null;
    this.exporting = this.live ? new Exporting(this) : null;
    this.drawer = this.live ? new Drawer(this) : null;
    this.chooser = this.live ? new Chooser(this) : null;
    this.ways = waysIn(this);
    this.masthead = this.live ? masthead(this.ways) : null;
    this.uploads = this.live ? new Uploads(this) : null;
    this.toolbar = new Toolbar(this);
    this.beat = new BeatCard(this);
    this.banner = new Banner(this);
    this.status = new Status(this);
    this.layout = new Layout(this);
    this.root.append(
      this.masthead ?? "",
      this.beat.element,
      this.toolbar.element,
      this.banner.element,
      this.layout.element,
      this.banner.notice,
      this.#announcer,
      this.drawer?.element ?? "",
      this.help,
      this.uploads?.element ?? "",
      this.chooser?.element ?? "",
      this.sharing?.element ?? "",
      this.exporting?.element ?? "",
    );
    parent.append(this.root);
    this.theme.refresh();
    document.addEventListener("keydown", (event) => onKey(this, event));
    document.addEventListener(
      "fullscreenchange",
      () => !document.fullscreenElement && this.presenting && this.togglePresenting(),
    );
    new IntersectionObserver((entries) => {
      this.#inSight = entries[entries.length - 1].isIntersecting;
      if (this.#inSight && this.clock.playing) this.redraw();
    }).observe(this.root);
    // Streamlit tells a component nothing when its theme changes.
    setInterval(() => this.root.isConnected && this.theme.refresh() && this.layOut(), 400);
  }

  /** The main charts, such as the fit, the surface and the loss. */
  get views() {
    return this.show.charts.flatMap(({ id }) => this.#charts.get(id) ?? []);
  }

  /** Every chart on show, the open tab's too. */
  get charts() {
    return [...this.#charts.values()];
  }

  get idle() {
    return this.queue?.idle ?? true;
  }

  get presenting() {
    return this.root.classList.contains("fs-presenting");
  }

  /** The step at which the visitor has stopped the run. One that plays or has ended has none. */
  get pausedStep() {
    const { clock, show, beat } = this;
    const ended = clock.step === clock.last && show.cue !== clock.step;
    return clock.playing || ended || beat.asking || !show.runners.length ? null : clock.step;
  }

  /** @type {Send} */
  send = (gesture) => {
    if (gesture.type === "dialog" && !this.chooser?.open(gesture.name)) return;
    this.banner.onGesture(gesture);
    this.queue?.send(gesture);
    this.root.toggleAttribute("data-waiting", !this.idle);
  };

  /** The first show that comes with every gesture answered. @returns {Promise<Show>} */
  answered() {
    return new Promise((resolve) => this.#awaitingAnswer.push(resolve));
  }

  release() {
    this.dragging = false;
    this.send({ type: "release" });
  }

  /** @param {string} words For screen readers. */
  announce(words) {
    write(this.#announcer, words);
  }

  togglePresenting() {
    if (this.root.classList.toggle("fs-presenting")) this.root.requestFullscreen?.().catch(() => {});
    else if (document.fullscreenElement) document.exitFullscreen();
    this.drawer?.place();
    if (this.theme.refresh()) this.layOut();
  }

  /** In an exported page, where no Python follows the choice. @param {number} focus */
  refocus(focus) {
    this.show.focus = focus;
    this.layOut();
  }

  /** @param {Uint8Array} bytes */
  receive(bytes) {
    this.present(/** @type {Show} */ (decode(bytes)));
  }

  /** @param {Show} show */
  present(show) {
    const before = this.show;
    this.show = show;
    if (this.idle) for (const resolve of this.#awaitingAnswer.splice(0)) resolve(show);
    this.clock.last = Math.max(0, ...show.runners.map(({ steps }) => steps));
    this.layOut();
    const [was, open] = [before.details?.open, show.details?.open];
    if (show.take !== before.take || show.mode !== before.mode || (open === "hand") !== (was === "hand"))
      this.#followCue(show.cue);
    this.#onClock();
    // Tab then starts at the ways in, and not in the host's sidebar.
    if (before.take < 0 && !show.embedded && document.activeElement === document.body)
      this.masthead?.focus({ preventScroll: true });
    this.root.toggleAttribute("data-waiting", !this.idle);
  }

  /** @param {Show["cue"]} cue */
  #followCue(cue) {
    if (this.beat.asking) this.clock.seek(0);
    else if (cue === "play") this.replay();
    else this.clock.seek(cue === "end" ? this.clock.last : cue);
  }

  /** Plays from the start or, for someone who asked for less motion, shows the whole run. */
  replay() {
    const still = matchMedia("(prefers-reduced-motion: reduce)").matches;
    this.clock.seek(still ? this.clock.last : 0);
    if (!still) this.clock.play();
  }

  layOut() {
    const { show } = this;
    this.drawer?.place();
    for (const part of [this.beat, this.banner, this.toolbar, this.layout]) part.update(show);
    for (const part of [this.sharing, this.exporting, this.drawer, this.chooser]) part?.update(show);
    for (const [id, chart] of this.#charts) {
      if (this.root.contains(chart.element)) continue;
      chart.dispose();
      this.#charts.delete(id);
    }
    this.redraw();
  }

  /** The element of the chart with this id, made if it is new. @param {ChartSpec} spec */
  chartFor(spec) {
    const chart = this.#charts.get(spec.id) ?? new Chart(this, spec);
    this.#charts.set(spec.id, chart);
    chart.update(spec);
    return chart.element;
  }

  #onClock() {
    const { clock, show } = this;
    if (this.beat.asking && (clock.playing || clock.time > 0)) this.beat.answer();
    // The step that is written out comes from Python, which has to know where the clock has stopped.
    const [stopped, known] = [
      clock.playing ? null : clock.step,
      typeof show.cue === "number" ? show.cue : null,
    ];
    if (show.details?.open === "rule" && this.idle && !this.dragging && stopped !== known)
      this.send({ type: "set", values: { "view.pause": stopped } });
    this.redraw();
  }

  /** Asks for a frame. None is drawn while nothing changes. */
  redraw() {
    if (this.#ready) this.#frame ||= requestAnimationFrame((now) => this.#tick(now));
  }

  /** @param {number} now */
  #tick(now) {
    const { clock } = this;
    this.#frame = 0;
    if (clock.playing) clock.advance(this.#lastTick ? Math.min(now - this.#lastTick, 250) / 1000 : 0);
    // Out of sight, playback waits.
    const goesOn = clock.playing && this.#inSight;
    this.#lastTick = goesOn ? now : 0;
    this.drawFrame();
    if (goesOn) this.redraw();
  }

  drawFrame() {
    const { clock, show, root } = this;
    for (const chart of this.#charts.values()) chart.draw();
    const now = performance.now();
    if (!clock.playing || now - this.#lastText > TEXT_MS) {
      this.#lastText = now;
      this.toolbar.draw();
      this.status.draw(show, clock.step);
    }
    if (root.dataset.step !== String(clock.step)) root.dataset.step = String(clock.step);
    if (root.dataset.take !== String(show.take)) root.dataset.take = String(show.take);
    if (root.dataset.points !== String(show.points)) root.dataset.points = String(show.points);
  }
}
