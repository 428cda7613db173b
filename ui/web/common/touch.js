// Instructions in the words that suit the screen.

/** Where the pointer is a finger, "click" becomes "tap", and a point is held first, or the page would scroll.
 * @param {string} instruction */
export function forPointer(instruction) {
  if (!matchMedia("(pointer: coarse)").matches) return instruction;
  return instruction
    .replace("drag to move it", "hold it and then drag to move it")
    .replace(/\bclick(?=s?\b)/g, "tap")
    .replace(/\bClick(?=s?\b)/g, "Tap");
}
