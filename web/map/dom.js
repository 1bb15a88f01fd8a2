// Finding and building elements. Text only ever enters the page as text nodes.

/**
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [type]
 * @returns {T}
 */
export function byId(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof (type ?? HTMLElement))) throw new Error(`the page has no such #${id}`);
  return /** @type {T} */ (found);
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Partial<HTMLElementTagNameMap[K]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[K]}
 */
export function element(tag, properties, ...children) {
  const made = document.createElement(tag);
  Object.assign(made, properties);
  made.append(...children);
  return made;
}

/**
 * @param {HTMLElement} list a `dl`
 * @param {Record<string, string | undefined>} facts those without a value are left out
 */
export function showFacts(list, facts) {
  list.replaceChildren(
    ...Object.entries(facts).flatMap(([term, value]) =>
      value ? [element("dt", {}, term), element("dd", {}, value)] : [],
    ),
  );
}

/**
 * @param {HTMLElement} list a `ul`
 * @param {string[]} lines
 */
export function showLines(list, lines) {
  list.replaceChildren(...lines.map((line) => element("li", {}, line)));
}

/**
 * Leaves a menu alone if it is already right, since it may be open.
 * @param {HTMLSelectElement} select
 * @param {string[]} values
 * @param {string} chosen
 */
export function offer(select, values, chosen) {
  if (values.length !== select.length || values.some((value, i) => select.options[i].value !== value)) {
    select.replaceChildren(...values.map((value) => element("option", { value }, value || "All")));
  }
  select.value = values.includes(chosen) ? chosen : values[0];
}

/** Sorts `plot-2` before `plot-10`. */
export const natural = new Intl.Collator("en", { numeric: true });

/**
 * A length or an area, for reading.
 * @param {number} value
 */
export const measure = (value) => value.toLocaleString("en", { maximumSignificantDigits: 6 });

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
