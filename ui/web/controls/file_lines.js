// A file's own lines, on which the user points out the column names and the first and last rows of data.

import { button, div, h, rebuild } from "../common/dom.js";
import { grouped } from "../common/format.js";
import { controlsFor } from "./controls.js";

/** @typedef {keyof FileSpec["marks"]} Mark */

/** Each mark's button on a line, and its box's label as shown and as spoken. @type {[Mark, string, string, string][]} */
const MARKS = [
  ["header", "Names", "Names on line", "Line of the names"],
  ["first", "First row", "Data from", "First line of data"],
  ["last", "Last row", "to", "Last line of data"],
];

export class FileLines {
  #bar = div("fs-row");
  #boxes = div("fs-row fs-line-boxes");
  #list = h("div", { class: "fs-lines", role: "group", "aria-label": "The file's lines" });
  #notes = div("fs-group");
  element = h(
    "div",
    { class: "fs-file", "data-testid": "file-lines" },
    this.#bar,
    this.#boxes,
    this.#list,
    this.#notes,
  );
  /** @type {FileSpec | null} */
  #file = null;

  /** @param {Stage} stage */
  constructor(stage) {
    this.stage = stage;
    this.#list.onkeydown = (event) => this.#onKey(event);
  }

  /** @param {FileSpec} file */
  update(file) {
    const isNew = file.name !== this.#file?.name || !this.element.offsetParent;
    this.#file = file;
    const { name, refused, lines, count, marks, chosen, turned, turn, questions, notes } = file;
    const about = "Swap rows and columns, for a table whose series run across.";
    rebuild(this.#bar, [name, refused, turned, count], () => [
      h("strong", { class: "fs-grow", title: name }, refused ? `Not opened: ${name}` : name),
      count > 0 && button("Turn", () => this.#answer(turn), { "aria-pressed": String(turned), title: about }),
      button(refused ? "Cancel" : "Done", () => this.stage.send({ type: "file lines", open: false })),
    ]);
    this.#boxes.hidden = this.#list.hidden = !count;
    rebuild(this.#boxes, [marks, chosen, count], () => [
      ...MARKS.map(([mark, , label, spoken]) =>
        h("label", {}, label, this.#box(mark, spoken, marks[mark], count)),
      ),
      chosen && button("Automatic", () => this.#answer({ header: "", first: "", last: "" })),
    ]);
    const { scrollTop } = this.#list;
    rebuild(this.#list, [lines, marks], () =>
      lines.flatMap((line, at) => {
        const unseen = line[0] - (lines[at - 1]?.[0] ?? 0) - 1;
        const gap = unseen > 0 && div("fs-line-gap", `⋯ ${grouped(unseen)} more`);
        return [gap, this.#line(line, marks)];
      }),
    );
    this.#list.scrollTop = scrollTop;
    if (isNew) requestAnimationFrame(() => this.#scrollToTable());
    rebuild(this.#notes, [questions, notes, refused], () => [
      h("p", { class: refused ? "fs-refusal" : "fs-muted" }, refused ? notes[0] : ""),
      count > 0 &&
        h("p", { class: "fs-muted" }, "Point at a line to make it the names, the first row or the last."),
      ...controlsFor(questions, (gesture) => gesture.type === "set" && this.#answer(gesture.values)),
    ]);
  }

  #scrollToTable() {
    const top = this.#list.querySelector(/** @type {"div"} */ ("[data-role=names], [data-role=data]"));
    if (top) this.#list.scrollTop = top.offsetTop - 3 * top.offsetHeight;
  }

  /** @param {Record<string, string>} answers */
  #answer(answers) {
    this.stage.send({ type: "answer", answers, refused: Boolean(this.#file?.refused) });
  }

  /** What the user did not choose is found again, unless the choice stays within the same table.
   * @param {Mark} mark @param {number} line 0 for none. */
  #mark(mark, line) {
    if (!this.#file) return;
    const { header, last } = this.#file.marks;
    if (mark === "header") this.#answer({ header: String(line), first: "", last: "" });
    else if (mark === "last") this.#answer({ last: String(line) });
    else if (header < line && line <= last) this.#answer({ header: String(header), first: String(line) });
    else this.#answer({ header: header === line ? "0" : "", first: String(line), last: "" });
  }

  /** @param {Mark} mark @param {string} label @param {number} line @param {number} count */
  #box(mark, label, line, count) {
    const style = `--fs-digits: ${Math.max(4, String(count).length)}`;
    const box = h("input", { type: "text", inputmode: "numeric", name: label, "aria-label": label, style });
    box.value = line ? String(line) : "";
    box.placeholder = "none";
    box.onchange = () => {
      if (/^\d{0,9}$/.test(box.value.trim())) this.#mark(mark, Number(box.value));
      else box.value = line ? String(line) : "";
    };
    return box;
  }

  /** @param {FileSpec["lines"][number]} line @param {FileSpec["marks"]} marks */
  #line([number, text, role], marks) {
    const actions = MARKS.map(([mark, label]) => {
      const isSet = marks[mark] === number;
      const onclick = () => this.#mark(mark, isSet && mark === "header" ? 0 : number);
      return button(label, onclick, { name: `${mark} ${number}`, "aria-pressed": String(isSet) });
    });
    const isEntry = number === (marks.header || marks.first || 1);
    return h(
      "div",
      {
        class: "fs-line",
        "data-role": role,
        "data-line": number,
        name: `line ${number}`,
        tabindex: isEntry ? 0 : -1,
      },
      h("span", { class: "fs-line-number" }, String(number)),
      h("code", {}, text),
      h("span", { class: "fs-line-actions" }, ...actions),
    );
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const way = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!way) return;
    event.preventDefault();
    event.stopPropagation();
    const lines = [...this.#list.querySelectorAll(/** @type {"div"} */ (".fs-line"))];
    lines[lines.findIndex((line) => line.contains(document.activeElement)) + way]?.focus();
  }
}
