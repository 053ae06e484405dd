// Makes elements and words. Text goes in as text nodes only, so no name or message is ever read as markup.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * @param {string} id
 * @returns {HTMLElement}
 */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no #${id}`);
  return element;
}

/**
 * @param {string} text What stands between backticks is set as code.
 * @param {string} className
 * @returns {HTMLElement}
 */
export function paragraph(text, className = "") {
  return make("p", { className }, ...text.split("`").map((part, at) => (at % 2 ? make("code", {}, part) : part)));
}

/**
 * @param {string} text
 * @returns {HTMLElement}
 */
export function remark(text) {
  return paragraph(text, "muted");
}

/**
 * Gives an element a bar, which the stylesheet draws.
 * @template {HTMLElement} Barred
 * @param {Barred} element
 * @param {number} part
 * @param {number} whole
 * @returns {Barred}
 */
export function withBar(element, part, whole) {
  element.style.setProperty("--share", `${whole > 0 ? (100 * part) / whole : 0}%`);
  return element;
}

/**
 * @param {number} value
 * @param {number} digits
 * @returns {string}
 */
export function hex(value, digits) {
  return value.toString(16).padStart(digits, "0");
}

/**
 * @param {number} count
 * @param {string} one
 * @param {string} several
 * @returns {string}
 */
export function counted(count, one, several = `${one}s`) {
  return `${count.toLocaleString("en")} ${count === 1 ? one : several}`;
}

/**
 * @param {number} microseconds
 * @returns {string}
 */
export function duration(microseconds) {
  return microseconds < 1000 ? `${microseconds.toFixed(1)} µs` : `${(microseconds / 1000).toFixed(2)} ms`;
}

/**
 * @param {number} address
 * @returns {string}
 */
export function addressText(address) {
  return `0x${hex(address, 8)}`;
}

/**
 * Gives one child of a list an attribute, and takes it from the others.
 * @param {HTMLElement} list
 * @param {number} current
 * @param {string} attribute
 * @returns {void}
 */
export function markCurrent(list, current, attribute) {
  list.querySelector(`[${attribute}="true"]`)?.removeAttribute(attribute);
  list.children[current]?.setAttribute(attribute, "true");
}

/**
 * Scrolls one box until an element is at its middle. `scrollIntoView` would move the whole page too.
 * @param {Element} box
 * @param {Element} element
 * @returns {void}
 */
export function centreIn(box, element) {
  const [outer, inner] = [box.getBoundingClientRect(), element.getBoundingClientRect()];
  if (inner.top < outer.top || inner.bottom > outer.bottom) box.scrollTop += inner.top - outer.top - outer.height / 2;
  if (inner.left < outer.left || inner.right > outer.right) box.scrollLeft += inner.left - outer.left - outer.width / 2;
}

/**
 * @param {Element} box
 * @returns {[number, number]} The place at the middle of a box that scrolls, as shares of its content's size.
 */
export function middleOf({ scrollLeft, scrollTop, clientWidth, clientHeight, scrollWidth, scrollHeight }) {
  return [(scrollLeft + clientWidth / 2) / scrollWidth, (scrollTop + clientHeight / 2) / scrollHeight];
}

/**
 * @param {Element} box
 * @param {[number, number]} place Shares of its content's width and height.
 * @returns {void}
 */
export function scrollToMiddle(box, [x, y]) {
  box.scrollTo(x * box.scrollWidth - box.clientWidth / 2, y * box.scrollHeight - box.clientHeight / 2);
}

/**
 * @param {number} value
 * @returns {string} It to six digits, which is about all that the chip's floats have.
 */
export function floatText(value) {
  return String(Number(value.toPrecision(6)));
}
