// The names that xh_put_flame_names writes, and the search among them.
import { html } from "./elements.js";

/** @typedef {[label: string, full: string, colour: string]} NameData */
/** @typedef {[key: string, module: string]} KeyData */
/**
 * @typedef {Record<"label" | "full" | "colour" | "key" | "module", string> & {isFunction: boolean}}
 *   Name
 */
/** @typedef {Set<Name> | null} Matches null when nothing is searched for */

/**
 * @param {NameData[]} data
 * @param {KeyData[]} [keys] without them, a name is known by its place in the list
 * @returns {Name[]}
 */
export function readNames(data, keys) {
  return data.map(([label, full, colour], index) => {
    const [key, module] = keys?.[index] ?? [String(index), ""];
    const isFunction = colour !== "group" && colour !== "remainder";
    return { label, full, colour, key, module, isFunction };
  });
}

/**
 * @param {string} query text in any case, or a /regular expression/
 * @returns {(text: string) => boolean}
 */
function matcherFor(query) {
  if (/^\/.+\/$/.test(query)) {
    const pattern = new RegExp(query.slice(1, -1));
    return (text) => pattern.test(text);
  }
  const wanted = query.toLowerCase();
  return (text) => text.toLowerCase().includes(wanted);
}

/**
 * Short names go first: in full ones, "string" is among the arguments of half a C++ program.
 * @param {Name[]} names
 * @param {string} query
 */
function findNames(names, query) {
  const matches = matcherFor(query);
  const functions = names.filter((name) => name.isFunction);
  const found = functions.filter((name) => matches(name.label));
  return new Set(found.length ? found : functions.filter((name) => matches(name.full)));
}

/**
 * A search field that the key "/" leads to.
 * @param {Name[]} names
 * @param {(matches: Matches) => void} onSearch
 */
export function searchField(names, onSearch) {
  const field = /** @type {HTMLInputElement} */ (
    html("input", {
      type: "search",
      placeholder: "Search, or /regex/",
      "aria-label": "Search functions",
      "aria-keyshortcuts": "/",
      spellcheck: "false",
    })
  );
  field.addEventListener("input", () => {
    const query = field.value.trim();
    let matches = null;
    try {
      matches = query ? findNames(names, query) : null;
      field.setCustomValidity("");
    } catch (error) {
      field.setCustomValidity(String(error));
    }
    field.title = field.validationMessage;
    onSearch(matches);
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === field) return;
    event.preventDefault();
    field.focus();
    field.select();
  });
  return field;
}
