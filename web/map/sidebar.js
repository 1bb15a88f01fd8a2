// The choice of world, and the searchable list of its zones. Only the rows in sight exist as elements.
/** @import { Zone } from "../types.js" */
import { fitChosen } from "./camera.js";
import { byId, counted, element } from "./dom.js";
import { lineOf } from "./palette.js";
import { view } from "./stage.js";
import { choose, openWorld, state, update, watch } from "./state.js";
import { overlap, titleOf } from "./zone.js";

const ROW_PIXELS = 32;

const worldSelect = byId("world", HTMLSelectElement);
const tagSelect = byId("tag", HTMLSelectElement);
const search = byId("search", HTMLInputElement);
const list = byId("list");
const rows = byId("rows");
const natural = new Intl.Collator("en", { numeric: true });

/** The world's zones, by title. @type {Zone[]} */
let sorted = [];

/**
 * Leaves a menu alone if it is already right, since it may be open.
 * @param {HTMLSelectElement} select
 * @param {string[]} values
 * @param {string} chosen
 */
function offer(select, values, chosen) {
  if (values.length !== select.length || values.some((value, i) => select.options[i].value !== value)) {
    select.replaceChildren(...values.map((value) => element("option", { value }, value || "All")));
  }
  select.value = values.includes(chosen) ? chosen : values[0];
}

function showWorlds() {
  const names = new Set([state.world, ...state.worlds.map(({ name }) => name)]);
  offer(worldSelect, [...names].sort(natural.compare), state.world);
}

/** The zones that did not change stay in order, which makes sorting after a small change quick. */
function sortZones() {
  const kept = sorted.filter((zone) => state.zones?.get(zone.id) === zone);
  sorted = [...new Set([...kept, ...(state.zones?.values() ?? [])])];
  sorted.sort((a, b) => natural.compare(titleOf(a), titleOf(b)));
}

function filter() {
  const text = search.value.trim().toLowerCase();
  const tag = tagSelect.value;
  const mentions = (/** @type {Zone} */ zone) =>
    [zone.id, titleOf(zone), ...zone.tags].some((word) => word.toLowerCase().includes(text));
  const listed = sorted.filter((zone) => (!tag || zone.tags.includes(tag)) && (!text || mentions(zone)));
  const part = listed.length < sorted.length ? `${listed.length.toLocaleString("en")} of ` : "";
  byId("count").textContent = state.zones ? part + counted(sorted.length, "zone") : "Loading…";
  update({ listed });
}

/**
 * Chooses a zone, and brings it into view if it is out of sight or too small to see.
 * @param {Zone} zone
 */
function goTo(zone) {
  choose(zone.id);
  if (!overlap(zone.box, view.box()) || view.pixelsBetween(zone.box.min, zone.box.max) < ROW_PIXELS)
    fitChosen();
}

/**
 * @param {Zone} zone
 * @param {number} index
 */
function row(zone, index) {
  const swatch = element("i", { className: "swatch" });
  swatch.style.background = lineOf(zone.hue);
  const made = element(
    "div",
    {
      id: `row-${index}`,
      role: "option",
      ariaSelected: String(zone.id === state.chosen),
      ariaPosInSet: String(index + 1),
      ariaSetSize: String(state.listed.length),
    },
    swatch,
    element("span", {}, titleOf(zone)),
    element("span", { className: "muted" }, (zone.warnings.length ? "⚠ " : "") + zone.tags.join(", ")),
  );
  Object.assign(made.style, { top: `${index * ROW_PIXELS}px`, height: `${ROW_PIXELS}px` });
  return made;
}

const chosenIndex = () => state.listed.findIndex(({ id }) => id === state.chosen);

function showRows() {
  rows.style.height = `${state.listed.length * ROW_PIXELS}px`;
  const first = Math.floor(list.scrollTop / ROW_PIXELS);
  const inSight = state.listed.slice(first, first + Math.ceil(list.clientHeight / ROW_PIXELS) + 1);
  rows.replaceChildren(...inSight.map((zone, i) => row(zone, first + i)));
  list.setAttribute("aria-activedescendant", rows.querySelector("[aria-selected=true]")?.id ?? "");
}

function scrollToChosen() {
  const top = chosenIndex() * ROW_PIXELS;
  if (top >= 0)
    list.scrollTop = Math.min(top, Math.max(list.scrollTop, top + ROW_PIXELS - list.clientHeight));
  showRows();
}

/** @param {KeyboardEvent} event */
function listKey(event) {
  const [at, last] = [chosenIndex(), state.listed.length - 1];
  const page = Math.floor(list.clientHeight / ROW_PIXELS);
  const to = {
    ArrowDown: at + 1,
    ArrowUp: at - 1,
    PageDown: at + page,
    PageUp: at - page,
    Home: 0,
    End: last,
  }[event.key];
  if (event.key === "Enter") fitChosen();
  if (to === undefined || last < 0) return;
  event.preventDefault();
  goTo(state.listed[Math.min(Math.max(to, 0), last)]);
}

export function startSidebar() {
  watch(["worlds", "world"], showWorlds);
  watch(["zones"], () => {
    sortZones();
    offer(
      tagSelect,
      ["", ...[...new Set(sorted.flatMap(({ tags }) => tags))].sort(natural.compare)],
      tagSelect.value,
    );
    filter();
  });
  watch(["listed"], showRows);
  watch(["chosen"], scrollToChosen);
  showWorlds();

  worldSelect.onchange = () => openWorld(worldSelect.value);
  tagSelect.onchange = search.oninput = filter;
  search.onkeydown = (event) => {
    if ((event.key !== "Enter" && event.key !== "ArrowDown") || !state.listed.length) return;
    event.preventDefault();
    list.focus();
    goTo(state.listed[0]);
  };
  list.onscroll = showRows;
  list.onkeydown = listKey;
  // On the press, and by position: a row may be replaced by a live change before the button comes up.
  rows.onmousedown = (event) => {
    const zone = state.listed[Math.floor((event.clientY - rows.getBoundingClientRect().top) / ROW_PIXELS)];
    event.preventDefault();
    list.focus();
    if (zone) goTo(zone);
    if (event.detail === 2) fitChosen();
  };
  new ResizeObserver(showRows).observe(list);
}
