// Two tabs make random edits, undos and renames, while the server is killed and started again. $SEED chooses them.
// Each edit leaves a mark of its own, so the store can be asked for it at the end.
import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { isFirefox } from "./browser.js";
import { EDITS, openMap } from "./map-page.js";
import { startServer } from "./server.js";

const SEED = Number(process.env.SEED ?? 1);
const TURNS = 70;
const CORNERS = 12;
/** A zone's name never changes, so it is known by that. The first two are parts of `walk`, and are never deleted. */
const NAMES = ["a", "b", "c"];
const MIX = ["tag", "tag", "tag", "rename", "rename", "drag", "drag", "step", "remove", "undo", "undo"];

let seed = SEED;
const below = (limit) => Math.floor(((seed = (seed * 48271) % 2147483647) / 2147483647) * limit);

function corner(name, index, radius = 20) {
  const angle = (2 * Math.PI * index) / CORNERS;
  return [50 * NAMES.indexOf(name) + radius * Math.cos(angle), radius * Math.sin(angle)];
}

/** Runs in the page. Notes each edit that enters the queue, which edit it takes back, and whether its loss was shown. */
async function watchQueue() {
  const { state, watch } = await import("/map/state.js");
  const [edits, log] = [[], (window.log = [])];
  function reports() {
    const lines = document.getElementById("notice-text").textContent.matchAll(/^Not saved(?: \((\d+))?/gm);
    const refusedFields = document.querySelectorAll("#zone [aria-invalid=true]").length;
    return [...lines].reduce((sum, [, count = 1]) => sum + Number(count), refusedFields);
  }
  watch(["saveTrouble"], () => {
    if (state.saveTrouble) log[edits.indexOf(state.waiting[0])].wasSentAgain = true;
  });
  let last = [];
  watch(["waiting"], () => {
    for (const edit of state.waiting.filter((each) => !edits.includes(each))) {
      log.push({ undoes: edits.findLastIndex(({ from, to }) => from === edit.to && to === edit.from) });
      edits.push(edit);
    }
    const [left, before] = [last.filter((edit) => !state.waiting.includes(edit)), reports()];
    last = state.waiting;
    queueMicrotask(() => {
      for (const edit of left) log[edits.indexOf(edit)].isReported = reports() - before >= left.length;
    });
  });
}

async function typeInto({ map, page }, field, key, text) {
  await page.locator(field).focus();
  // Esc puts aside a text that was refused, which Enter would save over the other tab's.
  await map.keys("Escape", key);
  await page.keyboard.insertText(text);
  await map.keys("Enter");
}

const nextCorner = Object.fromEntries(NAMES.map((name) => [name, 0]));

/** How each kind of edit is made to the chosen zone, and whether a definition shows it. */
const KINDS = {
  tag: {
    make: (tab, { mark }) => typeInto(tab, "#field-tags", "End", `, ${mark}`),
    shows: (zone, { mark }) => zone?.tags?.includes(mark),
  },
  rename: {
    make: (tab, { mark }) => typeInto(tab, "#field-id", "Control+a", mark),
    shows: (zone, { mark }) => zone?.id === mark,
  },
  step: {
    make: ({ map }, { mark }) => map.type("#step-part", `#${mark}`),
    shows: (zone, { mark }) => zone.compose.some((step) => step.subtract_tag === mark),
  },
  drag: {
    make: ({ map }, { name, index }) =>
      index < CORNERS && map.drag(corner(name, index), corner(name, index, 14)),
    shows: (zone, { name, index }) =>
      zone && corner(name, index, 14).every((at, axis) => Math.abs(at - zone.polygon[index][axis]) < 1),
  },
  remove: { make: ({ map }) => map.press("Delete zone"), shows: (zone) => !zone },
};

const logOf = ({ page }) => page.evaluate(() => window.log);

async function takeTurn(tab, mark) {
  const { map, page, made } = tab;
  const [kind, drawn] = [MIX[below(MIX.length)], NAMES[below(NAMES.length)]];
  if (kind === "undo") {
    await page.evaluate(() => document.getElementById("surface").focus());
    return map.keys("Control+z");
  }
  const rowOf = (title) => page.locator("#rows").getByText(title, { exact: true }).first();
  const wanted = { step: "walk", remove: "c" }[kind] ?? drawn;
  const isListed = await rowOf(wanted).isVisible();
  if (!isListed && kind === "remove") return;
  const name = isListed ? wanted : "a";
  const count = (await logOf(tab)).length;
  const edit = { kind, name, mark, index: kind === "drag" ? nextCorner[name]++ : undefined };
  try {
    await rowOf(name).click();
    await page.locator("#zone-name:visible", { hasText: new RegExp(`^${name}$`) }).waitFor();
    await KINDS[kind].make(tab, edit);
  } catch (error) {
    // The zone has been deleted, or this tab has not seen its definition and the server is away.
    if (error.name !== "TimeoutError") throw error;
  }
  if ((await logOf(tab)).length > count) made[count] = edit;
}

/**
 * A tab's edits, each with whether it was reported as not saved, and whether it was taken back. One is in doubt if it,
 * or its undo, was reported after a try that got no answer: that try may have been carried out, as the report says.
 */
async function outcomesOf(tab) {
  const log = await logOf(tab);
  return log.flatMap((entry, index) => {
    const undos = log.filter(({ undoes }) => undoes === index);
    const isUndone = undos.some(({ isReported }) => !isReported);
    const isInDoubt = [entry, ...undos].some(({ isReported, wasSentAgain }) => isReported && wasSentAgain);
    return tab.made[index] ? { ...tab.made[index], isReported: entry.isReported, isUndone, isInDoubt } : [];
  });
}

test(
  `every edit of two tabs is stored or reported, with seed ${SEED}`,
  { skip: isFirefox },
  async (context) => {
    const folder = mkdtempSync(join(tmpdir(), "zonekeeper-"));
    const store = join(folder, "zones.db");
    let server = await startServer({ store });
    let isUp = true;
    context.after(async () => {
      await server.stop();
      rmSync(folder, { recursive: true });
    });
    const zones = NAMES.map((name) => ({
      id: name,
      name,
      polygon: Array.from({ length: CORNERS }, (_, i) => corner(name, i)),
    }));
    await server.call("POST", "/zones", {
      zones: [...zones, { name: "walk", compose: [{ add: "a" }, { add: "b" }] }],
    });

    const tabs = [];
    for (let index = 0; index < 2; index++) {
      const tab = { ...(await openMap(context, server)), made: [] };
      for (const name of ["walk", ...NAMES]) await tab.map.choose(name);
      await tab.map.press("Edit");
      await tab.page.evaluate(watchQueue);
      tab.page.setDefaultTimeout(1000);
      tabs.push(tab);
    }

    async function stopOrStart() {
      if (isUp) await server.stop();
      else server = await startServer({ store, listen: server.address });
      isUp = !isUp;
    }
    for (let turn = 1; turn <= TURNS; turn++) {
      const tab = tabs[below(2)];
      const lostReplies = below(5) === 0 ? tab.proxy.failReply(EDITS) : undefined;
      await takeTurn(tab, `mark-${turn}`);
      lostReplies?.end();
      if (turn % 14 === 9 || turn % 14 === 0) await stopOrStart();
    }
    assert.ok(isUp);
    for (const { map, page } of tabs) {
      page.setDefaultTimeout(20_000);
      await map.saved();
    }

    const stored = (await server.call("GET", "/export")).zones;
    const named = (name) => stored.find((zone) => zone.name === name);
    assert.equal(
      new Set(stored.map(({ name }) => name)).size,
      stored.length,
      "no renaming has left two zones",
    );
    assert.deepEqual(named("walk").compose.slice(0, 2), [{ add: named("a").id }, { add: named("b").id }]);

    const edits = (await Promise.all(tabs.map(outcomesOf))).flat();
    const standing = edits.filter(({ isReported, isUndone }) => !isReported && !isUndone);
    const isShown = (edit) => Boolean(KINDS[edit.kind].shows(named(edit.name), edit));
    for (const edit of standing) {
      const others = (list, kind) =>
        list.filter((other) => other !== edit && other.name === edit.name && other.kind === kind);
      const isSuperseded =
        others(standing, "remove").length > 0 ||
        (edit.kind === "rename" && others(edits, "rename").some(isShown)) ||
        (edit.kind === "remove" && others(edits, "remove").some(({ isUndone }) => isUndone));
      assert.ok(
        isShown(edit) || isSuperseded || edit.isInDoubt,
        `lost in silence: ${edit.mark}, of ${JSON.stringify(edits.filter(({ name }) => name === edit.name))}`,
      );
    }
    for (const edit of edits.filter(({ isUndone, kind }) => isUndone && kind !== "remove"))
      assert.ok(!isShown(edit) || edit.isInDoubt, `not undone: ${JSON.stringify(edit)}`);

    const counts = {
      standing: standing.length,
      undone: edits.filter(({ isUndone }) => isUndone).length,
      all: edits.length,
    };
    context.diagnostic(JSON.stringify(counts));
    assert.ok(counts.standing >= 10 && counts.undone >= 1, JSON.stringify(counts));
    for (const { map, complaints } of tabs) {
      await map.lists(stored.map(({ name }) => name).sort());
      assert.deepEqual(
        complaints.filter((line) => !line.startsWith("Failed to load resource")),
        [],
      );
    }
  },
);
