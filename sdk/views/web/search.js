// The search among names. Text and regular expressions alike look in the short and the full names.
import { html } from "./elements.js";

/** @import {Name} from "./names.js" */
/** @import {Place} from "./place.js" */

/** How well a name matches. In a full one, "string" is among the arguments of half a program. */
export const MATCH = { none: 0, inFullName: 1, inShortName: 2 };

/** @typedef {((name: Name) => number) | null} Matcher null when nothing is searched for */

/**
 * @param {string} query text in any case, or a /regular expression/ with flags
 * @returns {(text: string) => boolean}
 */
function testFor(query) {
  const [, source, flags] = /^\/(.+)\/([a-z]?|[dgimsuvy]+)$/.exec(query) ?? [];
  if (source) {
    const pattern = new RegExp(source, flags.replace(/[gy]/g, ""));
    return (text) => pattern.test(text);
  }
  const wanted = query.toLowerCase();
  return (text) => text.toLowerCase().includes(wanted);
}

/**
 * @param {string} query
 * @returns {Matcher}
 */
function matcherFor(query) {
  if (!query) return null;
  const test = testFor(query);
  /** @type {Map<Name, number>} */
  const known = new Map();
  /** @param {Name} name */
  const judge = ({ isFunction, label, full }) => {
    if (!isFunction) return MATCH.none;
    return test(label) ? MATCH.inShortName : test(full) ? MATCH.inFullName : MATCH.none;
  };
  return (name) => {
    const match = known.get(name) ?? judge(name);
    known.set(name, match);
    return match;
  };
}

/** A search field that the key "/" leads to. Its text is `q` in the place. */
export class Search {
  #field = /** @type {HTMLInputElement} */ (
    html("input", {
      type: "search",
      placeholder: "Search, or /regex/i",
      title: "Enter goes to the next match, and Shift+Enter to the one before",
      "aria-label": "Search functions",
      "aria-keyshortcuts": "/",
      autocomplete: "off",
      spellcheck: "false",
    })
  );
  #error = html("span", { class: "search-error", role: "alert" });
  #query = "";
  #place;
  /** @type {Matcher} */
  matcher = null;
  element = html("span", { class: "search" }, this.#field, this.#error);

  /**
   * @param {Place} place
   * @param {(step: number) => void} onNext told to go on by 1 or -1 matches
   */
  constructor(place, onNext) {
    const field = this.#field;
    this.#place = place;
    field.addEventListener("input", () => {
      const changes = { q: field.value.trim() };
      if (this.#query && changes.q) place.adjust(changes);
      else place.go(changes);
    });
    field.addEventListener("keydown", (event) => {
      if (event.key === "Enter") onNext(event.shiftKey ? -1 : 1);
    });
    document.addEventListener("keydown", (event) => {
      if (event.key !== "/" || event.target === field) return;
      event.preventDefault();
      field.focus();
      field.select();
    });
  }

  /** Follows the place, and says whether the search has changed. */
  update() {
    const query = this.#place.get("q");
    if (query === this.#query) return false;
    this.#query = query;
    if (this.#field.value.trim() !== query) this.#field.value = query;
    let complaint = "";
    try {
      this.matcher = matcherFor(query);
    } catch (error) {
      this.matcher = null;
      complaint = error instanceof Error ? error.message : String(error);
    }
    this.#field.setCustomValidity(complaint);
    this.#error.textContent = complaint;
    return true;
  }
}
