// The animals of one zone. They start on sampled points and walk the paths that /wander gives them.
/** @import { Named, Schemas, Step, Vec, Zone } from "../types.js" */
import { ask, isTemporary, pause, RETRY_MS, zoneCall } from "./api.js";
import { readStep } from "./compose.js";
import { askForDetail, detailCall } from "./definition.js";
import { isShownHeight } from "./floor.js";
import { isUneven } from "./grounds.js";
import { messageOf } from "./notice.js";
import { neighboursOf, obstacleTags } from "./obstacles.js";
import { flatten, fromPlane, heightOf, toPlane } from "./plane.js";
import { state } from "./state.js";
import { toZone } from "./zone.js";

/** @typedef {{ at: Vec, height?: number, heading: number, way: Named[], rest: number }} Animal */
/** @typedef {{ margin: number, exclude_tag: string[] }} AreaOptions */

const LONGEST_REST_SECONDS = 2.5;
const TURNS_PER_SECOND = 7;
const LENGTHS_PER_SECOND = 1.3;
const WANDER_LENGTHS = 8;
/** An animal is this many times as long as its margin. */
const MARGINS_IN_A_LENGTH = 3;
/** Where there is no room for animals of the usual size, smaller ones are tried. */
const SIZES_TRIED = [1, 1 / 4, 1 / 16, 1 / 256];
/** So many points are drawn to find enough on one floor. */
const POINTS_ON_ALL_FLOORS = 3000;

export class Herd {
  /** @type {Animal[]} */
  animals = [];
  /** The rings of the allowed area. @type {Float64Array[]} */
  rings = [];
  /** Why the animals are missing or standing still, if they are. */
  trouble = "Waiting for the server…";
  /** Null until it is known how large a margin leaves room. @type {AreaOptions | null} */
  area = null;
  /** The zones that the allowed area may depend on, as they last were. @type {Set<Zone>} */
  #ground = new Set();
  #hasGroundChanged = false;
  #isPlanning = false;
  /** Set by a failure that only a change of the ground can mend. */
  #isStuck = false;
  /** A part that the zone's last step adds, as a bridge is. @type {string | undefined} */
  #bridge;

  /**
   * @param {Zone} zone
   * @param {string} species
   * @param {number} count
   * @param {number} size an animal's length, in world units
   */
  constructor(zone, species, count, size) {
    this.zone = zone;
    this.species = species;
    this.count = count;
    this.usualSize = this.size = size;
  }

  /** @param {Zone} zone as it is now */
  follow(zone) {
    const tags = obstacleTags(zone);
    // Any zone may be a part of a composed one.
    const others = zone.composed
      ? (state.zones?.values() ?? [])
      : neighboursOf(zone).filter((other) => other.tags.some((tag) => tags.includes(tag)));
    const ground = new Set([zone, ...others]);
    this.#hasGroundChanged ||=
      ground.size !== this.#ground.size || [...ground].some((each) => !this.#ground.has(each));
    this.#ground = ground;
    this.zone = zone;
  }

  /** Their ways may now lead through walls. */
  #halt() {
    for (const animal of this.animals) animal.way = [];
  }

  /** @returns {Promise<AreaOptions>} */
  async #findRoom() {
    const { world, id, composed } = this.zone;
    const zone = composed ? toZone(await askForDetail(detailCall(world, id))) : this.zone;
    const tags = obstacleTags(zone);
    this.#bridge = bridgeOf(zone.detail?.definition.compose ?? []);
    for (const share of SIZES_TRIED) {
      const size = this.usualSize * share;
      const area = { margin: Number((size / MARGINS_IN_A_LENGTH).toPrecision(2)), exclude_tag: tags };
      /** @type {Schemas["Mesh"]} */
      const mesh = await ask(zoneCall(id, "/mesh", area));
      const rings = mesh.rings.map(({ points }) => flatten(points, this.zone.plane));
      if (!rings.length) continue;
      if (!sameRings(rings, this.rings)) {
        this.rings = rings;
        this.#halt();
      }
      this.size = size;
      return area;
    }
    this.rings = [];
    this.animals = [];
    throw new Error(tags.length ? `No room: zones tagged ${tags.join(" or ")} cover it.` : "No room.");
  }

  /** @param {Named} point */
  #isOnFloor(point) {
    return !isUneven(this.zone) || isShownHeight(heightOf(point, this.zone.plane));
  }

  /** @type {(point: Named) => Pick<Animal, "at" | "height">} */
  #placeAt = (point) => ({ at: toPlane(point, this.zone.plane), height: heightOf(point, this.zone.plane) });

  /** @param {AreaOptions} area */
  async #spawn(area) {
    const n = state.floor && isUneven(this.zone) ? POINTS_ON_ALL_FLOORS : this.count;
    /** @type {Schemas["Sample"]} */
    const { points } = await ask(zoneCall(this.zone.id, "/sample", { n, ...area }));
    const places = points.filter((point) => this.#isOnFloor(point)).slice(0, this.count);
    if (!places.length) throw new Error("No room on this floor.");
    this.animals = places.map((point) => ({
      ...this.#placeAt(point),
      heading: Math.random() * 2 * Math.PI,
      way: [],
      rest: Math.random(),
    }));
    // It is only for show, so any failure leaves the animal to wander.
    if (this.#bridge) await this.#cross(this.#bridge, this.animals[0], area).catch(() => {});
  }

  /**
   * Sets an animal at one end of a bridge, on its way to the other. By chance alone, that would take minutes.
   * @param {string} bridge
   * @param {Animal} animal
   * @param {AreaOptions} area
   */
  async #cross(bridge, animal, area) {
    const { id, plane } = this.zone;
    /** @type {Schemas["Sample"]} */
    const { points } = await ask(zoneCall(bridge, "/sample", { n: 50, within: id, ...area }));
    /** @type {(a: Named, b: Named) => number} */
    const apart = (a, b) =>
      Math.hypot(...toPlane(a, plane).map((value, axis) => value - toPlane(b, plane)[axis]));
    const farthestFrom = (/** @type {Named} */ point) =>
      points.toSorted((a, b) => apart(b, point) - apart(a, point))[0];
    const from = farthestFrom(points[0]);
    const [way] = await this.#askForWays("/path", { ...area, queries: [{ from, to: farthestFrom(from) }] });
    if (way.length) Object.assign(animal, this.#placeAt(way[0]), { way });
  }

  /**
   * A way that fails, or that leaves the floor, is empty.
   * @param {string} route
   * @param {object} json
   */
  async #askForWays(route, json) {
    /** @type {{ results: Partial<Schemas["Trail"]>[] }} */
    const { results } = await ask({ ...zoneCall(this.zone.id, route), method: "POST", json });
    return results.map(({ points = [] }) => (points.every((point) => this.#isOnFloor(point)) ? points : []));
  }

  /** @param {AreaOptions} area */
  async #wander(area) {
    const { id, plane } = this.zone;
    const idle = this.animals.filter(({ way }) => !way.length);
    if (!idle.length) return;
    // An edit may have left an animal outside, or under a new building, and then it walks out first.
    const queries = idle.map(({ at, height }) => ({ point: fromPlane(at, plane, height) }));
    /** @type {{ results: Partial<Schemas["NearestPoint"]>[] }} */
    const { results } = await ask({
      ...zoneCall(id, "/nearest"),
      method: "POST",
      json: { ...area, queries },
    });
    const ways = await this.#askForWays("/wander", {
      ...area,
      radius: this.size * WANDER_LENGTHS,
      links: [...(state.zones?.values() ?? [])].some(({ link }) => link) || undefined,
      queries: results.map(({ point }, i) => (point ? { point } : queries[i])),
    });
    idle.forEach((animal, i) => (animal.way = ways[i]));
  }

  /** Asks the server for whatever the animals lack: room, a place to start, or somewhere to go. */
  async plan() {
    if (this.#isPlanning || (this.#isStuck && !this.#hasGroundChanged)) return;
    const knownArea = this.#hasGroundChanged ? null : this.area;
    this.#isPlanning = true;
    this.#hasGroundChanged = this.#isStuck = false;
    try {
      this.area = knownArea ?? (await this.#findRoom());
      if (this.count && !this.animals.length) await this.#spawn(this.area);
      await this.#wander(this.area);
      this.trouble = "";
    } catch (error) {
      this.trouble = messageOf(error);
      this.area = null;
      this.#halt();
      if (isTemporary(error)) await pause(RETRY_MS);
      else this.#isStuck = true;
    } finally {
      this.#isPlanning = false;
    }
  }

  /** @param {number} seconds */
  advance(seconds) {
    for (const animal of this.animals) {
      animal.rest -= seconds;
      if (!animal.way.length || animal.rest > 0) continue;
      const { at: goal, height } = this.#placeAt(animal.way[0]);
      const [du, dv] = [goal[0] - animal.at[0], goal[1] - animal.at[1]];
      const share = (LENGTHS_PER_SECOND * this.size * seconds) / Math.hypot(du, dv);
      if (share < 1) {
        const turn = Math.atan2(dv, du) - animal.heading;
        animal.heading +=
          Math.atan2(Math.sin(turn), Math.cos(turn)) * Math.min(1, TURNS_PER_SECOND * seconds);
        animal.at = [animal.at[0] + du * share, animal.at[1] + dv * share];
      } else {
        Object.assign(animal, { at: goal, height });
        animal.way.shift();
        if (!animal.way.length) animal.rest = Math.random() * LONGEST_REST_SECONDS;
      }
    }
  }
}

/** @param {Step[]} steps */
function bridgeOf(steps) {
  const [last, ...earlier] = steps.map(readStep).reverse();
  const isOverGap = earlier.some(({ operation }) => operation === "subtract");
  return isOverGap && last.operation === "add" && !last.byTag ? last.names[0] : undefined;
}

/** @type {(a: Float64Array[], b: Float64Array[]) => boolean} */
const sameRings = (a, b) =>
  a.length === b.length &&
  a.every((ring, i) => ring.length === b[i].length && ring.every((value, j) => value === b[i][j]));
