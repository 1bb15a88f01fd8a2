// A frame's questions on plain numbers: typed arrays to the structs of zonekeeper.h, and back.
import { readText, toJson } from "./call.js";
import { AXES, POINT_BYTES, type Engine } from "./engine.js";
import { invalid, ZonekeeperError } from "./error.js";
import { packed } from "./queries.js";
import type { Packed } from "./types.js";

/** The numbers in a point: 2 (the default) for the plane's axes, or 3 for x, y and z. */
export interface Dims {
  dims?: 2 | 3;
}

/** The zones of point `i` are those of `zones` from `starts[i]` up to, and not including, `starts[i + 1]`. */
export interface PackedZones {
  starts: Uint32Array;
  zones: string[];
}

/** Where a query fails alone, its numbers are NaN. */
export interface PackedNearest {
  points: Float64Array;
  /** From each given point to the allowed area: 0 inside it. */
  distances: Float64Array;
}

/** Way `i` has the points from `starts[i]` up to, and not including, `starts[i + 1]`. These count points, not numbers. */
export interface PackedPaths {
  starts: Uint32Array;
  points: Float64Array;
  /** NaN where a query fails alone, as for a start outside the zone. */
  lengths: Float64Array;
  /** By the `costs` and the links, which `path` names. */
  costs: Float64Array;
  /** 1 for each way that reaches its goal. */
  found: Uint8Array;
}

/** Arrays for a raycast to fill, each with room for a point for every step. A step that hits nothing has a normal of 0. */
export interface RayPoints {
  ends?: Packed;
  normals?: Packed;
}

/** The bytes of each struct, and the offsets of its members. */
const FOUND = { bytes: 16, key: 0, idStart: 8, idLength: 12 };
const NEAREST = { bytes: 56, point: 0, distance: 32, error: 49 };
const RAY = { bytes: 88, point: 0, normal: 32, fraction: 64, error: 81 };
const PATH = { bytes: 48, length: 0, cost: 8, pointCount: 36, found: 44, error: 45 };
const [ZK_XYZ, ZK_PLANE] = [7, 8];

/** Beyond this many, the ids that keys stand for are forgotten, since each write makes a new key. */
const MAX_IDS = 1 << 14;

export class Frame {
  private readonly idOfKey = new Map<number, string>();
  /** What the last calls needed for each query, with which the next is likely to fit at its first attempt. */
  private room = { zones: 2, idBytes: 32, points: 8 };

  /** `plane` gives the world's, such as `xz`. */
  constructor(
    private readonly engine: Engine,
    private readonly plane: () => string,
  ) {}

  locate(points: Packed, { dims = 2, ...options }: Dims): PackedZones {
    const { engine, room } = this;
    return engine.run(() => {
      const [input, count] = this.write("points", points, dims, 1);
      const [starts, located] = [engine.allocate(4 * (count + 1)), engine.allocate(24)];
      const head = [engine.handle, engine.text("world", engine.world), engine.text("options", toJson(options))];
      let [zoneCount, idBytes, zones, ids] = [room.zones * count, room.idBytes * count, 0, 0];
      for (let isAnswered = false; !isAnswered;) {
        [zones, ids] = [engine.allocate(zoneCount * FOUND.bytes), engine.allocate(idBytes)];
        new Uint32Array(engine.buffer, located, 6).set([zones, zoneCount, 0, ids, idBytes, 0]);
        const isShort = () => engine.integerAt(located + 8) > zoneCount || engine.integerAt(located + 20) > idBytes;
        isAnswered = fits(() => engine.invoke("zk_locate", ...head, input, count, starts, located), isShort);
        [zoneCount, idBytes] = [engine.integerAt(located + 8), engine.integerAt(located + 20)];
      }
      [room.zones, room.idBytes] = [roomForEach(zoneCount, count), roomForEach(idBytes, count)];
      return {
        starts: new Uint32Array(engine.buffer, starts, count + 1).slice(),
        zones: this.ids(zones, zoneCount, ids),
      };
    });
  }

  nearest(zone: string, points: Packed, { dims = 2, ...options }: Dims): PackedNearest {
    const { engine } = this;
    const axes = this.axes(dims);
    return engine.run(() => {
      const [input, count] = this.write("points", points, dims, 1);
      const results = engine.allocate(count * NEAREST.bytes);
      engine.invoke("zk_nearest", ...this.about(zone, options), input, count, results);
      const view = new DataView(engine.buffer);
      const answer = { points: new Float64Array(count * dims).fill(NaN), distances: new Float64Array(count).fill(NaN) };
      for (let index = 0, at = results; index < count; index++, at += NEAREST.bytes) {
        if (view.getUint8(at + NEAREST.error) !== 0) continue;
        answer.distances[index] = view.getFloat64(at + NEAREST.distance, true);
        readPoint(view, at + NEAREST.point, axes, answer.points, index);
      }
      return answer;
    });
  }

  raycast(zone: string, steps: Packed, { dims = 2, ...options }: Dims, { ends, normals }: RayPoints): Float64Array {
    const { engine } = this;
    const axes = ends || normals ? this.axes(dims) : [];
    return engine.run(() => {
      const [input, count] = this.write("queries", steps, dims, 2);
      for (const [field, given] of Object.entries({ ends, normals })) {
        if (given && packed(field, given).length < count * dims)
          throw invalid(field, `${field} needs a point for each step`);
        given?.fill(NaN, 0, count * dims);
      }
      const results = engine.allocate(count * RAY.bytes);
      engine.invoke("zk_raycast", ...this.about(zone, options), input, count, results);
      const [view, fractions] = [new DataView(engine.buffer), new Float64Array(count).fill(NaN)];
      for (let index = 0, at = results; index < count; index++, at += RAY.bytes) {
        if (view.getUint8(at + RAY.error) !== 0) continue;
        fractions[index] = view.getFloat64(at + RAY.fraction, true);
        if (ends) readPoint(view, at + RAY.point, axes, ends, index);
        if (normals) readPoint(view, at + RAY.normal, axes, normals, index);
      }
      return fractions;
    });
  }

  paths(entry: "zk_path" | "zk_wander", zone: string, queries: Packed, { dims = 2, ...options }: Dims): PackedPaths {
    const { engine } = this;
    const axes = this.axes(dims);
    return engine.run(() => {
      const [input, count] = this.write("queries", queries, dims, entry === "zk_path" ? 2 : 1);
      const [results, needed] = [engine.allocate(count * PATH.bytes), engine.allocate(4)];
      const head = [...this.about(zone, options), input, count, results];
      let [total, points] = [this.room.points * count, 0];
      for (let isAnswered = false; !isAnswered; total = engine.integerAt(needed)) {
        points = engine.allocate(total * POINT_BYTES);
        isAnswered = fits(
          () => engine.invoke(entry, ...head, points, total, needed),
          () => engine.integerAt(needed) > total,
        );
      }
      this.room.points = roomForEach(total, count);

      const view = new DataView(engine.buffer);
      const [starts, lengths, found] = [new Uint32Array(count + 1), new Float64Array(count), new Uint8Array(count)];
      const costs = new Float64Array(count);
      for (let index = 0, end = 0, at = results; index < count; index++, at += PATH.bytes) {
        starts[index + 1] = end += view.getUint32(at + PATH.pointCount, true);
        lengths[index] = view.getUint8(at + PATH.error) === 0 ? view.getFloat64(at + PATH.length, true) : NaN;
        costs[index] = view.getUint8(at + PATH.error) === 0 ? view.getFloat64(at + PATH.cost, true) : NaN;
        found[index] = view.getUint8(at + PATH.found);
      }
      const numbers = new Float64Array(total * dims);
      for (let index = 0; index < total; index++) readPoint(view, points + index * POINT_BYTES, axes, numbers, index);
      return { starts, points: numbers, lengths, costs, found };
    });
  }

  private about(zone: string, options: object): number[] {
    return [this.engine.zone(zone), this.engine.text("options", toJson(options))];
  }

  /** The offset in a `zk_point` of each number of an answer's point. */
  private axes(dims: number): number[] {
    return Array.from(dims === 3 ? "xyz" : this.plane(), (axis) => 8 * "xyz".indexOf(axis));
  }

  /** Copies queries of `pointsEach` points into the engine. It gives their address, and how many they are. */
  private write(field: string, numbers: Packed, dims: number, pointsEach: number): [address: number, count: number] {
    if (dims !== 2 && dims !== 3)
      throw invalid("dims", `dims is ${dims}; use 2 for the plane's axes, or 3 for x, y, z`);
    const count = packed(field, numbers).length / dims;
    if (count % pointsEach !== 0) {
      throw invalid(
        field,
        `${numbers.length} numbers are no whole number of queries of ${dims * pointsEach}; check dims`,
      );
    }
    const address = this.engine.allocate(count * POINT_BYTES);
    const view = new DataView(this.engine.buffer);
    for (let index = 0, at = address; index < numbers.length; at += POINT_BYTES) {
      for (let axis = 0; axis < dims; axis++) view.setFloat64(at + 8 * axis, numbers[index++] ?? NaN, true);
      view.setUint32(at + AXES, dims === 3 ? ZK_XYZ : ZK_PLANE, true);
    }
    return [address, count / pointsEach];
  }

  private ids(zones: number, count: number, text: number): string[] {
    if (this.idOfKey.size > MAX_IDS) this.idOfKey.clear();
    const [view, ids] = [new DataView(this.engine.buffer), new Array<string>(count)];
    for (let index = 0, at = zones; index < count; index++, at += FOUND.bytes) {
      const key = view.getUint32(at + FOUND.key, true) + view.getUint32(at + FOUND.key + 4, true) * 2 ** 32;
      let id = this.idOfKey.get(key);
      if (id === undefined) {
        const [start, length] = [view.getUint32(at + FOUND.idStart, true), view.getUint32(at + FOUND.idLength, true)];
        this.idOfKey.set(key, (id = readText({ body: new Uint8Array(view.buffer, text + start, length) })));
      }
      ids[index] = id;
    }
    return ids;
  }
}

/** Whether the answer of `ask` fitted its buffers. Any other failure is thrown. */
function fits(ask: () => unknown, isShort: () => boolean): boolean {
  try {
    ask();
    return true;
  } catch (error) {
    if (error instanceof ZonekeeperError && isShort()) return false;
    throw error;
  }
}

/** A little more than the mean. It is capped, since one query's long answer says little about the next thousand. */
function roomForEach(needed: number, count: number): number {
  return Math.min(Math.ceil((1.25 * needed) / Math.max(count, 1)) + 1, 256);
}

function readPoint(view: DataView, address: number, axes: number[], numbers: Packed, index: number): void {
  for (let axis = 0; axis < axes.length; axis++) {
    numbers[index * axes.length + axis] = view.getFloat64(address + (axes[axis] ?? 0), true);
  }
}
