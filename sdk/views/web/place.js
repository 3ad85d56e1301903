// The user's place on a page. It lies in the address, so that it survives a reload, can be sent to
// someone, and Back returns to the one before.

/** @typedef {Record<string, string>} Changes an empty value takes its key away */

// Browsers refuse to change the address much more often.
const LEAST_SAVING_PAUSE = 150;

export class Place {
  #values = new URLSearchParams(location.hash.slice(1));
  #onChange;
  #pause = 0;
  #isUnsaved = false;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
    addEventListener("popstate", () => {
      this.#isUnsaved = false;
      this.#values = new URLSearchParams(location.hash.slice(1));
      onChange();
    });
  }

  /** @param {string} key */
  get(key) {
    return this.#values.get(key) ?? "";
  }

  /**
   * Its value one step back, or undefined if Back would leave the page.
   * @param {string} key
   */
  before(key) {
    const earlier = history.state?.earlier;
    return earlier === undefined ? undefined : (new URLSearchParams(earlier).get(key) ?? "");
  }

  /** @param {Changes} changes a step that Back undoes */
  go(changes) {
    this.#save();
    const earlier = this.#text();
    this.#apply(changes);
    if (this.#text() === earlier) return;
    history.pushState({ earlier }, "", `#${this.#text()}`);
    this.#onChange();
  }

  /** @param {Changes} changes part of the same step, as while typing or dragging */
  adjust(changes) {
    this.#apply(changes);
    this.#isUnsaved = true;
    if (!this.#pause) this.#saveAndPause();
    this.#onChange();
  }

  /** @param {Changes} changes */
  #apply(changes) {
    for (const [key, value] of Object.entries(changes))
      if (value) this.#values.set(key, value);
      else this.#values.delete(key);
  }

  #text() {
    return this.#values.toString().replace(/%(2C|2F|3A|7E)/g, decodeURIComponent);
  }

  #save() {
    if (this.#isUnsaved) history.replaceState(history.state, "", `#${this.#text()}`);
    this.#isUnsaved = false;
  }

  #saveAndPause() {
    this.#pause = this.#isUnsaved ? setTimeout(() => this.#saveAndPause(), LEAST_SAVING_PAUSE) : 0;
    this.#save();
  }
}
