// Builds the page. Text only ever becomes text nodes and attribute values, never markup.

/** @typedef {Record<string, string | number>} Attributes */
/** @typedef {Node | string} Child */

/**
 * @param {Element} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
}

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function html(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/1999/xhtml", tag);
  fill(element, attributes, children);
  return element;
}

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  fill(element, attributes, children);
  return element;
}

/**
 * @param {() => void} action
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function button(action, attributes, ...children) {
  const element = html("button", { type: "button", ...attributes }, ...children);
  element.addEventListener("click", action);
  return element;
}

/** @param {string} id */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no element ${id}`);
  return element;
}

/** @typedef {{kind: "figure" | "choices" | "warning" | "note", text: string}[]} Caption */

/** @param {Caption} caption as xh_put_caption_json writes it */
export function captionElement(caption) {
  const lines = caption.map(({ kind, text }) => html("li", { class: `caption-${kind}` }, text));
  return html("ul", { class: "caption-lines", "aria-label": "What this shows" }, ...lines);
}

export function embeddedData() {
  return JSON.parse(byId("data").textContent ?? "");
}
