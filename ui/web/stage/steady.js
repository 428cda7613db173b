// Nothing moves under a pointer that is down. Whatever comes, goes or scrolls around the thing that is pressed,
// it keeps its size, and the stage is shifted so that it keeps its place.

const PRESSABLE = ".fs-area, input[type=range], button";

export class Steady {
  /** @type {{element: HTMLElement, box: DOMRect, style: string} | null} */
  #held = null;
  #shift = { x: 0, y: 0 };
  #watcher = new MutationObserver(() => this.#restore());

  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
    root.addEventListener("pointerdown", (event) => this.#hold(event), { capture: true });
    // A finger that turns out to be scrolling is cancelled first, so scrolling is never undone.
    for (const type of ["pointerup", "pointercancel", "blur"]) addEventListener(type, () => this.#letGo());
    addEventListener("scroll", () => this.#restore(), { capture: true, passive: true });
  }

  /** @param {PointerEvent} event */
  #hold({ target, button }) {
    const element = /** @type {HTMLElement | null} */ (/** @type {Element} */ (target).closest(PRESSABLE));
    if (this.#held || button || !element || element.closest("dialog")) return;
    const box = element.getBoundingClientRect();
    this.#held = { element, box, style: element.style.cssText };
    Object.assign(element.style, { flex: "none", width: `${box.width}px`, height: `${box.height}px` });
    this.#watcher.observe(this.root, { subtree: true, childList: true, characterData: true });
  }

  #restore() {
    if (!this.#held?.element.isConnected) return;
    const [{ box }, now] = [this.#held, this.#held.element.getBoundingClientRect()];
    if (!now.width || Math.hypot(now.x - box.x, now.y - box.y) < 0.1) return;
    this.#shift = { x: this.#shift.x + box.x - now.x, y: this.#shift.y + box.y - now.y };
    this.root.style.translate = `${this.#shift.x}px ${this.#shift.y}px`;
  }

  #letGo() {
    if (!this.#held) return;
    this.#watcher.disconnect();
    this.#held.element.style.cssText = this.#held.style;
    this.root.style.translate = "";
    [this.#held, this.#shift] = [null, { x: 0, y: 0 }];
  }
}
