// Every question about one world. The client asks them of the server, and a mirror of its own engine.
import { readJson, toJson, zonePath, type Call, type Reply } from "./call.js";
import { invalid, ZonekeeperError, type ErrorCode } from "./error.js";
import { packLocate, packTransitions, type PackedCall } from "./packed.js";
import type { ListOf, OptionsOf, Packed, ParamsOf, Point, Position, ReplyOf } from "./types.js";

/** The client's answers are promises. A mirror's are the values themselves. */
export type Answer<Mode extends "async" | "sync", T> = Mode extends "async" ? Promise<T> : T;

type Axis = "x" | "y" | "z";
type Movement = "nearest" | "raycast" | "path" | "wander";
export type MoveOptions<Route extends Movement> = OptionsOf<`/zones/{id}/${Route}`, "queries">;
type Moves<Route extends Movement> = ListOf<`/zones/{id}/${Route}`, "queries">;
type SampleOptions = OptionsOf<"/zones/{id}/sample", "n" | "tag" | "format" | "dims" | `near_${Axis}`>;
export type ContainsOptions = ParamsOf<"/zones/{id}/contains", "get", Axis | "method">;

export interface PackedSample<Numbers extends Packed> {
  /** The request's, or a new one. It gives these points again. */
  seed: string;
  /** False if the room ran out before `n` points. */
  complete: boolean;
  /** The points, `dims` numbers each. */
  numbers: Numbers;
}

/** What the client and a mirror have in common. Each method is one route, and its options are that route's fields. */
export abstract class Queries<Mode extends "async" | "sync"> {
  /** The world that calls are about. */
  abstract readonly world: string;

  /** Makes the call that `build` returns, in this world. What `build` throws counts as the call's failure. */
  protected abstract ask<T>(build: () => Call, read: (reply: Reply) => T): Answer<Mode, T>;

  /** Makes the call that `pack` returns, or else the same one in JSON, which `build` returns. */
  protected abstract askPacked<T>(pack: () => PackedCall<T> | undefined, build: () => Call): Answer<Mode, T>;

  /** Whether the point is in the zone or on its boundary. */
  contains(zone: string, point: Point, options?: ContainsOptions): Answer<Mode, boolean> {
    return this.ask(
      () => get(zonePath(zone, "/contains"), { ...options, ...axes(point) }),
      (reply) => readJson<{ inside: boolean }>(reply).inside,
    );
  }

  /** Whether the point is in the zone's interior, on its boundary or outside it. */
  classify(
    zone: string,
    point: Point,
    options?: ParamsOf<"/zones/{id}/contains", "get", Axis>,
  ): Answer<Mode, ReplyOf<"/zones/{id}/contains">> {
    return this.json(() => get(zonePath(zone, "/contains"), { ...options, ...axes(point) }));
  }

  containsEach(
    zone: string,
    points: readonly Position[],
    options?: ContainsOptions,
  ): Answer<Mode, ReplyOf<"/zones/{id}/contains", "post">> {
    return this.json(() => ({ ...post(zonePath(zone, "/contains"), { points }), query: options }));
  }

  /** One byte for each point: 1 if it is inside, or else 0. */
  containsPacked(zone: string, points: Packed, options?: ContainsOptions & { dims?: 2 | 3 }): Answer<Mode, Uint8Array> {
    return this.ask(
      () => ({
        method: "POST",
        path: zonePath(zone, "/contains"),
        query: {
          ...options,
          format: "binary",
          precision: packed("points", points).BYTES_PER_ELEMENT === 4 ? "f32" : "f64",
        },
        body: new Uint8Array(points.buffer, points.byteOffset, points.byteLength),
        isPacked: true,
      }),
      (reply) => reply.body.slice(),
    );
  }

  /** `n` uniform random points in the zone. */
  sample(zone: string, n: number, options?: SampleOptions): Answer<Mode, ReplyOf<"/zones/{id}/sample">> {
    return this.json(() => post(zonePath(zone, "/sample"), { ...options, n }));
  }

  /** `n` uniform random points in the zones that have any of the tags, or in all zones if there is no tag. */
  sampleTagged(tags: readonly string[], n: number, options?: SampleOptions): Answer<Mode, ReplyOf<"/sample">> {
    return this.json(() => post("/sample", { ...options, n, tag: tags }));
  }

  /** As `sample`, in a `Float64Array`, or in a `Float32Array` if `precision` is `f32`. */
  samplePacked<Precision extends "f32" | "f64" = "f64">(
    zone: string,
    n: number,
    options?: Omit<SampleOptions, "precision"> & { precision?: Precision; dims?: 2 | 3 },
  ): Answer<Mode, PackedSample<Precision extends "f32" ? Float32Array : Float64Array>> {
    return this.ask(
      () => ({ ...post(zonePath(zone, "/sample"), { ...options, n, format: "binary" }), isPacked: true }),
      (reply) => {
        const { buffer } = reply.body.slice();
        const numbers = options?.precision === "f32" ? new Float32Array(buffer) : new Float64Array(buffer);
        return {
          seed: reply.header("zonekeeper-seed") ?? String(options?.seed),
          complete: reply.header("zonekeeper-complete") === "true",
          numbers: numbers as Precision extends "f32" ? Float32Array : Float64Array,
        };
      },
    );
  }

  /** The zones that hold the point: by priority, highest first, then by area, smallest first. */
  locate(point: Point, options?: ParamsOf<"/locate", "get", Axis>): Answer<Mode, ReplyOf<"/locate">> {
    return this.json(() => get("/locate", { ...options, ...axes(point) }));
  }

  locateEach(
    points: readonly Position[],
    options?: OptionsOf<"/locate", "points">,
  ): Answer<Mode, ReplyOf<"/locate", "post">> {
    return this.askPacked(
      () => packLocate(points, options),
      () => post("/locate", { ...options, points }),
    );
  }

  /** Which zones each mover entered, left or crossed. Send each result's `zones` back with the mover's next move. */
  transitions(
    moves: ListOf<"/transitions", "moves">,
    options?: OptionsOf<"/transitions", "moves">,
  ): Answer<Mode, ReplyOf<"/transitions", "post">> {
    return this.askPacked(
      () => packTransitions(moves, options),
      () => post("/transitions", { ...options, moves }),
    );
  }

  /** The zones that each shape touches, in the order of `locate`. */
  overlap(
    shapes: ListOf<"/overlap", "shapes">,
    options?: OptionsOf<"/overlap", "shapes">,
  ): Answer<Mode, ReplyOf<"/overlap", "post">> {
    return this.json(() => post("/overlap", { ...options, shapes }));
  }

  /** The zones that are nearest to the point, nearest first. */
  nearby(point: Point, options?: ParamsOf<"/nearby", "get", Axis>): Answer<Mode, ReplyOf<"/nearby">> {
    return this.json(() => get("/nearby", { ...options, ...axes(point) }));
  }

  nearbyEach(
    points: readonly Position[],
    options?: OptionsOf<"/nearby", "points">,
  ): Answer<Mode, ReplyOf<"/nearby", "post">> {
    return this.json(() => post("/nearby", { ...options, points }));
  }

  /** The allowed point that is closest to this one. */
  nearest(zone: string, point: Point, options?: MoveOptions<"nearest">): Answer<Mode, ReplyOf<"/zones/{id}/nearest">> {
    return this.move(zone, "nearest", { point }, options);
  }

  /** How far a straight step gets. */
  raycast(
    zone: string,
    from: Point,
    to: Point,
    options?: MoveOptions<"raycast">,
  ): Answer<Mode, ReplyOf<"/zones/{id}/raycast">> {
    return this.move(zone, "raycast", { from, to }, options);
  }

  /** The shortest way that stays inside. */
  path(zone: string, from: Point, to: Point, options?: MoveOptions<"path">): Answer<Mode, ReplyOf<"/zones/{id}/path">> {
    return this.move(zone, "path", { from, to }, options);
  }

  /** The shortest way to a random target. */
  wander(zone: string, point: Point, options?: MoveOptions<"wander">): Answer<Mode, ReplyOf<"/zones/{id}/wander">> {
    return this.move(zone, "wander", { point }, options);
  }

  /** A batch, in which a query that has no answer gets an `error` and the others go on. */
  nearestEach(
    zone: string,
    queries: Moves<"nearest">,
    options?: MoveOptions<"nearest">,
  ): Answer<Mode, ReplyOf<"/zones/{id}/nearest", "post">> {
    return this.json(() => post(zonePath(zone, "/nearest"), { ...options, queries }));
  }

  raycastEach(
    zone: string,
    queries: Moves<"raycast">,
    options?: MoveOptions<"raycast">,
  ): Answer<Mode, ReplyOf<"/zones/{id}/raycast", "post">> {
    return this.json(() => post(zonePath(zone, "/raycast"), { ...options, queries }));
  }

  pathEach(
    zone: string,
    queries: Moves<"path">,
    options?: MoveOptions<"path">,
  ): Answer<Mode, ReplyOf<"/zones/{id}/path", "post">> {
    return this.json(() => post(zonePath(zone, "/path"), { ...options, queries }));
  }

  wanderEach(
    zone: string,
    queries: Moves<"wander">,
    options?: MoveOptions<"wander">,
  ): Answer<Mode, ReplyOf<"/zones/{id}/wander", "post">> {
    return this.json(() => post(zonePath(zone, "/wander"), { ...options, queries }));
  }

  /** A batch in which each query names its own `zone`. */
  nearestAcross(
    queries: ListOf<"/nearest", "queries">,
    options?: OptionsOf<"/nearest", "queries">,
  ): Answer<Mode, ReplyOf<"/nearest", "post">> {
    return this.json(() => post("/nearest", { ...options, queries }));
  }

  raycastAcross(
    queries: ListOf<"/raycast", "queries">,
    options?: OptionsOf<"/raycast", "queries">,
  ): Answer<Mode, ReplyOf<"/raycast", "post">> {
    return this.json(() => post("/raycast", { ...options, queries }));
  }

  pathAcross(
    queries: ListOf<"/path", "queries">,
    options?: OptionsOf<"/path", "queries">,
  ): Answer<Mode, ReplyOf<"/path", "post">> {
    return this.json(() => post("/path", { ...options, queries }));
  }

  wanderAcross(
    queries: ListOf<"/wander", "queries">,
    options?: OptionsOf<"/wander", "queries">,
  ): Answer<Mode, ReplyOf<"/wander", "post">> {
    return this.json(() => post("/wander", { ...options, queries }));
  }

  /** A zone's summary, with its definition. */
  getZone(zone: string, options?: ParamsOf<"/zones/{id}">): Answer<Mode, ReplyOf<"/zones/{id}">> {
    return this.json(() => get(zonePath(zone), options));
  }

  /** A zone's outline and triangles. */
  getMesh(zone: string, options?: ParamsOf<"/zones/{id}/mesh">): Answer<Mode, ReplyOf<"/zones/{id}/mesh">> {
    return this.json(() => get(zonePath(zone, "/mesh"), options));
  }

  /** One page of summaries. Pass its `next` as `after`, until there is none. */
  listZones(options?: ParamsOf<"/zones">): Answer<Mode, ReplyOf<"/zones">> {
    return this.json(() => get("/zones", options));
  }

  protected json<T>(build: () => Call): Answer<Mode, T> {
    return this.ask(build, readJson<T>);
  }

  /** One movement query. A `GET` says in words why it failed, but only a batch has a body to put lists in. */
  private move<T>(zone: string, route: Movement, query: Record<string, Point>, options: object = {}): Answer<Mode, T> {
    if ("avoid" in options || "costs" in options) {
      return this.ask(() => post(zonePath(zone, `/${route}`), { ...options, queries: [query] }), readOnlyResult<T>);
    }
    return this.json(() => {
      const points = Object.entries(query).map(([name, point]) => axes(point, name === "point" ? "" : `${name}_`));
      return get(zonePath(zone, `/${route}`), Object.assign({}, options, ...points) as object);
    });
  }
}

export function get(path: string, query?: object): Call {
  return { method: "GET", path, query };
}

export function post(path: string, body: object): Call {
  return { method: "POST", path, body: toJson(body) };
}

/** Refuses any other array, whose bytes would be read as floating-point numbers. */
export function packed(field: string, numbers: unknown): Packed {
  if (numbers instanceof Float64Array || numbers instanceof Float32Array) return numbers;
  throw invalid(field, `${field} must be a Float64Array or a Float32Array`);
}

/** A point as query parameters. Its other keys, such as those of an engine's vector class, are left out. */
function axes(point: Point | null | undefined, prefix = ""): object {
  return { [`${prefix}x`]: point?.x, [`${prefix}y`]: point?.y, [`${prefix}z`]: point?.z };
}

/** The reply to a batch of one query, as the `GET` would give it. */
// eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters
function readOnlyResult<T>(reply: Reply): T {
  const { results, ...shared } = readJson<{ results: [{ error?: ErrorCode }] }>(reply);
  const [{ error }] = results;
  if (error === undefined) return { ...shared, ...results[0] } as T;
  const details: Partial<Record<ErrorCode, string>> = {
    no_room: "there is no room to move",
    needs_height: "a point gives no height, and several floors lie there",
    outside_zone: "a point is further outside the zone than snap",
  };
  throw new ZonekeeperError(422, error, details[error] ?? error);
}
