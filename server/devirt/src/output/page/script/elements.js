// Makes elements. What came from the project only ever becomes a text node or an attribute's value.

/** @typedef {Node | string | false | null | undefined | Children} Child What is false or missing is left out. */
/** @typedef {{length: number, [index: number]: Child}} Children */

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @type {(name: string, attributes: Record<string, string>, ...children: Child[]) => HTMLElement} */
export function html(name, attributes, ...children) {
  const element = document.createElement(name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  append(element, children);
  return element;
}

/** @type {(element: Element, child: Child) => void} */
export function append(element, child) {
  if (child instanceof Node || typeof child === "string") element.append(child);
  else if (child) for (const each of Array.from(child)) append(element, each);
}

/** @type {(element: Element, ...children: Child[]) => void} */
export function refill(element, ...children) {
  element.replaceChildren();
  append(element, children);
}

/** @type {(className: string, ...children: Child[]) => HTMLElement} */
export function div(className, ...children) {
  return html("div", { class: className }, children);
}

/** @type {(...children: Child[]) => HTMLElement} */
export function faint(...children) {
  return html("span", { class: "faint" }, children);
}

/** @type {(...children: Child[]) => HTMLElement} */
export function mono(...children) {
  return html("code", {}, children);
}

/** @type {(attributes: Record<string, string>, onClick: () => void, ...children: Child[]) => HTMLElement} */
export function button(attributes, onClick, ...children) {
  const element = html("button", attributes, children);
  element.addEventListener("click", onClick);
  return element;
}

/** @param {string} text With names between backticks. */
export function prose(text) {
  return text.split("`").map((part, index) => (index % 2 === 1 ? mono(part) : part));
}

/** @type {(children: Child[], separator: string) => Child[]} */
export function joined(children, separator) {
  return children.filter(Boolean).map((child, index) => [index > 0 && separator, child]);
}
