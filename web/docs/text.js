// Builds elements. Text is only ever added as text.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * A line of the spec's prose, whose only markup is `code`.
 * @param {string} text
 * @returns {(Node | string)[]}
 */
export function prose(text = "") {
  return text.split("`").map((part, index) => (index % 2 ? make("code", {}, part) : part));
}

/**
 * @param {string} text
 * @returns {HTMLElement[]}
 */
export function paragraphs(text = "") {
  return text
    .split("\n\n")
    .filter(Boolean)
    .map((paragraph) => make("p", {}, ...prose(paragraph)));
}
