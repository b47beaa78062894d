// Builds elements. The puzzle's own text only ever becomes text.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<Omit<HTMLElementTagNameMap[Tag], "style">>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * @param {string} text
 * @param {Partial<Omit<HTMLButtonElement, "style">>} properties
 */
export function button(text, properties) {
  return element("button", { type: "button", ...properties }, text);
}

/**
 * A text in which what stands between backticks is code.
 * @param {string} text
 */
export function withCode(text) {
  return text.split("`").map((part, index) => (index % 2 === 1 ? element("code", {}, part) : part));
}

/**
 * A whole number with commas between its thousands. Any other text stays as it is.
 * @param {number | string} number
 */
export function grouped(number) {
  return /^-?\d+$/.test(String(number)) ? BigInt(number).toLocaleString("en") : String(number);
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
}
