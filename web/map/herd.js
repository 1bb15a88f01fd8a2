// The animals of one zone. They start on sampled points and walk the paths that /wander gives them.
/** @import { Named, Vec, Zone } from "../types.js" */
import { ask, zoneCall } from "./api.js";
import { fromPlane, toPlane } from "./plane.js";

/** @typedef {{ at: Vec, heading: number, way: Vec[], rest: number }} Animal */

/** Animals keep out of other zones that have these tags. */
const OBSTACLE_TAGS = ["water", "building", "fenced"];
const LONGEST_REST_SECONDS = 2.5;
const TURNS_PER_SECOND = 7;

export class Herd {
  /** @type {Animal[]} */
  animals = [];
  #asking = false;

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
    this.size = size;
    // A duck is at home in the water, and in any other pond that overlaps its own.
    this.area = {
      margin: Number((size / 3).toPrecision(2)),
      exclude_tag: OBSTACLE_TAGS.filter((tag) => !zone.tags.includes(tag)),
    };
  }

  async #spawn() {
    /** @type {{ points: Named[] }} */
    const { points } = await ask(zoneCall(this.zone.id, "/sample", { n: this.count, ...this.area }));
    this.count = points.length;
    this.animals = points.map((point) => ({
      at: toPlane(point, this.zone.plane),
      heading: Math.random() * 2 * Math.PI,
      way: [],
      rest: Math.random(),
    }));
  }

  /** @param {Animal[]} idle */
  async #wander(idle) {
    const { id, plane } = this.zone;
    const queries = idle.map(({ at }) => ({ point: fromPlane(at, plane) }));
    // However far an edit has left an animal outside, the snap brings it back in.
    const json = { ...this.area, radius: this.size * 8, snap: 1e15, queries };
    /** @type {{ results: { points?: Named[] }[] }} */
    const { results } = await ask({ ...zoneCall(id, "/wander"), method: "POST", json });
    idle.forEach((animal, i) => {
      animal.way = (results[i].points ?? []).map((point) => toPlane(point, plane));
      animal.rest = Math.random() * LONGEST_REST_SECONDS;
    });
  }

  /** Asks the server for whatever the animals lack: a place to start, or somewhere to go. */
  async plan() {
    if (this.#asking) return;
    this.#asking = true;
    try {
      const idle = this.animals.filter(({ way }) => !way.length);
      if (this.animals.length < this.count) await this.#spawn();
      else if (idle.length) await this.#wander(idle);
    } finally {
      this.#asking = false;
    }
  }

  /** @param {number} seconds */
  advance(seconds) {
    for (const animal of this.animals) {
      animal.rest -= seconds;
      const [goal] = animal.way;
      if (!goal || animal.rest > 0) continue;
      const [du, dv] = [goal[0] - animal.at[0], goal[1] - animal.at[1]];
      const share = (1.3 * this.size * seconds) / Math.hypot(du, dv);
      if (share < 1) {
        const turn = Math.atan2(dv, du) - animal.heading;
        animal.heading +=
          Math.atan2(Math.sin(turn), Math.cos(turn)) * Math.min(1, TURNS_PER_SECOND * seconds);
        animal.at = [animal.at[0] + du * share, animal.at[1] + dv * share];
      } else {
        animal.at = goal;
        animal.way.shift();
      }
    }
  }
}
