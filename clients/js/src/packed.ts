// The packed form of `/locate` and `/transitions`, which docs/tracking.md describes. It takes a fraction of JSON's time.
// What it cannot say, or the server would refuse, is left to JSON, so a caller gets the same answer or error either way.
import { queryString, readJson, toJson, type Call, type Reply } from "./call.js";
import type { ListOf, OptionsOf, Position, ReplyOf } from "./types.js";

/** A packed request, and what reads its reply into the one that JSON would have given. */
export interface PackedCall<T> {
  call: Call;
  read: (reply: Reply) => T;
}

type Moves = ListOf<"/transitions", "moves">;

/** How a point gives its axes: two bare numbers, two by name, or all three. */
type Axes = "pair" | "xy" | "xz" | "yz" | "xyz";

const MAX_COORDINATE = 1e15;
/** Proxies refuse a much longer URL. */
const MAX_QUERY_LENGTH = 2000;
/** In place of the length of a move's list: its `zones` are absent. */
const ABSENT = 0xffffffff;

const encoder = new TextEncoder();

export function packLocate(
  points: readonly Position[],
  options: OptionsOf<"/locate", "points"> = {},
): PackedCall<ReplyOf<"/locate", "post">> | undefined {
  if (!isList(points) || !fitsQuery(options, ["tag", "limit", "details"])) return undefined;
  const count = points.length;
  const writer = new PointWriter(points[0], count);
  for (const point of points) if (!writer.add(point)) return undefined;

  const query = { ...writer.parameters(), ...options };
  return {
    call: { method: "POST", path: "/locate", query, body: new Uint8Array(writer.numbers.buffer) },
    read: (reply) => {
      const lists = new ListReader(reply, count);
      const results = [];
      for (let index = 0; index < count; index++) results.push({ zones: lists.next() });
      return { results, ...lists.otherMembers };
    },
  };
}

export function packTransitions(
  moves: Moves,
  options: OptionsOf<"/transitions", "moves"> = {},
): PackedCall<ReplyOf<"/transitions", "post">> | undefined {
  if (!isList(moves) || !moves.every(isPlainMove) || !fitsQuery(options, ["tag", "exit_margin"])) return undefined;
  const points = new PointWriter(moves[0]?.to, 2 * moves.length);
  const zones = new ListWriter();
  for (const { from, to, zones: ids } of moves) {
    // A teleport is a step of no length, by a mover that was in no zone unless it says so.
    if (!(points.add(from ?? to) && points.add(to) && zones.add(ids ?? (from == null ? [] : undefined)))) {
      return undefined;
    }
  }

  const movers = moves.map(({ id }) => id);
  const query = { ...points.parameters(), n: moves.length, ...options };
  return {
    call: { method: "POST", path: "/transitions", query, body: zones.bytesAfter(points.numbers) },
    read: (reply) => {
      const lists = new ListReader(reply, 4 * movers.length);
      const results = movers.map((id) =>
        id === undefined
          ? { zones: lists.next(), entered: lists.next(), left: lists.next(), crossed: lists.next() }
          : { id, zones: lists.next(), entered: lists.next(), left: lists.next(), crossed: lists.next() },
      );
      return { results, ...lists.otherMembers };
    },
  };
}

/** `Array.isArray`, without its narrowing to `any[]`. */
function isList(value: unknown): boolean {
  return Array.isArray(value);
}

/** Whether the options mean the same in a query string, which drops an empty value and has no types. */
function fitsQuery(options: object | null, names: readonly string[]): boolean {
  const fits = ([name, value]: [string, unknown]) =>
    names.includes(name) &&
    (name === "tag"
      ? [value ?? []].flat().every((tag) => typeof tag === "string" && tag !== "")
      : typeof value !== "string");
  return options !== null && Object.entries(options).every(fits) && queryString(options).length <= MAX_QUERY_LENGTH;
}

/** Whether a move has only the fields that are packed, and an id that the server would echo as it is. */
function isPlainMove(move: unknown): boolean {
  if (typeof move !== "object" || move === null) return false;
  for (const key in move) if (key !== "id" && key !== "from" && key !== "to" && key !== "zones") return false;
  const { id } = move as { id?: unknown };
  return id === undefined || (typeof id === "string" ? id !== "" : Number.isFinite(id));
}

function axesOf(point: unknown): Axes | undefined {
  if (Array.isArray(point)) return point.length === 2 ? "pair" : point.length === 3 ? "xyz" : undefined;
  if (typeof point !== "object" || point === null) return undefined;
  const { x, y, z } = point as Record<string, unknown>;
  return z == null ? "xy" : y == null ? "xz" : x == null ? "yz" : "xyz";
}

/** Lays points end to end. They must all give the same axes as the first. */
class PointWriter {
  readonly numbers: Float64Array<ArrayBuffer>;
  private readonly axes: Axes;
  private length = 0;

  constructor(first: unknown, count: number) {
    this.axes = axesOf(first) ?? "pair";
    this.numbers = new Float64Array(count * (this.axes === "xyz" ? 3 : 2));
  }

  /** False if the point cannot be packed. */
  add(point: unknown): boolean {
    const { axes } = this;
    if (axesOf(point) !== axes) return false;
    if (Array.isArray(point))
      return this.put(point[0]) && this.put(point[1]) && (axes === "pair" || this.put(point[2]));
    const { x, y, z } = point as Record<string, unknown>;
    return (axes === "yz" || this.put(x)) && (axes === "xz" || this.put(y)) && (axes === "xy" || this.put(z));
  }

  parameters(): object {
    const { axes } = this;
    return { format: "binary", ...(axes === "xyz" ? { dims: 3 } : axes === "pair" ? {} : { plane: axes }) };
  }

  private put(value: unknown): boolean {
    if (typeof value !== "number" || !(Math.abs(value) <= MAX_COORDINATE)) return false;
    this.numbers[this.length++] = value;
    return true;
  }
}

/** Packs the `zones` of each move. */
class ListWriter {
  private readonly lengths: number[] = [];
  private readonly indices: number[] = [];
  private readonly indexOfId = new Map<string, number>();

  /** False if `ids` is no list of texts. */
  add(ids: unknown): boolean {
    if (!Array.isArray(ids)) {
      this.lengths.push(ABSENT);
      return ids === undefined;
    }
    this.lengths.push(ids.length);
    for (const id of ids) {
      if (typeof id !== "string") return false;
      let index = this.indexOfId.get(id);
      if (index === undefined) this.indexOfId.set(id, (index = this.indexOfId.size));
      this.indices.push(index);
    }
    return true;
  }

  /** The whole body. */
  bytesAfter(points: Float64Array): Uint8Array {
    const { lengths, indices } = this;
    const table = encoder.encode(toJson({ ids: [...this.indexOfId.keys()] }));
    const tableStart = points.byteLength + 4 * (lengths.length + indices.length);
    const body = new Uint8Array(tableStart + table.length);
    new Float64Array(body.buffer, 0, points.length).set(points);
    const integers = new Uint32Array(body.buffer, points.byteLength, lengths.length + indices.length);
    integers.set(lengths);
    integers.set(indices, lengths.length);
    body.set(table, tableStart);
    return body;
  }
}

/** Reads the `count` lists of a reply, one after another. */
class ListReader {
  /** What the reply has beside its lists: `details` and `warnings`. */
  readonly otherMembers: object;
  private readonly ids: string[];
  private readonly integers: Uint32Array;
  private nextLength = 0;
  private nextItem: number;

  constructor({ body }: Reply, count: number) {
    // A copy starts at a multiple of four, as a `Uint32Array` must.
    this.integers = new Uint32Array(body.slice().buffer, 0, body.length >>> 2);
    let end = (this.nextItem = count);
    for (let index = 0; index < count; index++) end += this.integers[index] ?? 0;
    ({ ids: this.ids, ...this.otherMembers } = readJson<{ ids: string[] }>({ body: body.subarray(4 * end) }));
  }

  next(): string[] {
    const { integers, ids } = this;
    const length = integers[this.nextLength++] ?? 0;
    if (length === 0) return [];
    const list = new Array<string>(length);
    for (let at = 0; at < length; at++) list[at] = ids[integers[this.nextItem++] ?? 0] ?? "";
    return list;
  }
}
