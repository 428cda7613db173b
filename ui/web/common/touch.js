// Instructions in the words that suit the screen.

/** Where the pointer is a finger, "click" becomes "tap". @param {string} instruction */
export function forPointer(instruction) {
  if (!matchMedia("(pointer: coarse)").matches) return instruction;
  return instruction.replace(/\bclick(?=s?\b)/g, "tap").replace(/\bClick(?=s?\b)/g, "Tap");
}
