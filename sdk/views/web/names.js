// The names that xh_put_flame_names and xh_put_flame_keys write.

/** @typedef {[label: string, full: string, colour: string]} NameData */
/** @typedef {[key: string, module: string]} KeyData */

/**
 * @typedef {object} Name
 * @property {string} label short
 * @property {string} full
 * @property {string} colour a class of flame.css
 * @property {string} key for addresses
 * @property {string} module
 * @property {boolean} isFunction
 */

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
 * For a frame that stands for several.
 * @param {string} label
 * @returns {Name}
 */
export function remainderName(label) {
  return { label, full: label, colour: "remainder", key: "rest", module: "", isFunction: false };
}

/**
 * The end of a name says the most, so namespaces go first.
 * @param {string} label
 * @param {(text: string) => boolean} fits
 */
export function fitLabel(label, fits) {
  while (!fits(label) && label.includes("::")) label = label.slice(label.indexOf("::") + 2);
  if (fits(label)) return label;
  let length = 0;
  for (let step = 128; step >= 1; step /= 2)
    if (length + step < label.length && fits(`${label.slice(0, length + step)}…`)) length += step;
  return length > 1 ? `${label.slice(0, length)}…` : "";
}
