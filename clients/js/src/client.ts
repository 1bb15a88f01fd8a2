// The client of a server: every query, and the routes that only a server has.
import { forgive, readJson, readText, segment, toJson, type Call, type Reply } from "./call.js";
import { invalid } from "./error.js";
import { readEvents, type ZoneEvent } from "./events.js";
import { Gatherer } from "./gatherer.js";
import { Mirror, type MirrorOptions } from "./mirror.js";
import type { PackedCall } from "./packed.js";
import { get } from "./queries.js";
import { Transport, type TransportOptions } from "./transport.js";
import type { BodyOf, ParamsOf, ReplyOf } from "./types.js";
import { Writes } from "./writes.js";

export interface ZonekeeperOptions extends TransportOptions {
  /** The world that calls are about. The default is `default`. */
  world?: string;
}

/** Calls a zonekeeper server about one world. Make one and keep it. A call that fails throws a `ZonekeeperError`. */
export class Zonekeeper extends Writes<"async"> {
  readonly world: string;
  private readonly transport: Transport;
  private readonly signal: AbortSignal | undefined;
  private readonly gatherer: Gatherer | undefined;

  /** A client of the server at an address such as `http://127.0.0.1:8080`. */
  constructor(address: string | URL, options: ZonekeeperOptions = {}) {
    super();
    this.transport = new Transport(address, { ...options });
    this.world = checkedWorld(options.world ?? "default");
  }

  /** The revision of this client's last write. Its queries wait for it, so any replica shows them that write. */
  get revision(): number {
    return this.transport.revision;
  }

  /** Has queries also wait for another client's `revision`. */
  requireRevision(revision: number): void {
    if (revision > this.transport.revision) this.transport.revision = revision;
  }

  /** A client of another world, which shares this one's options and revision. */
  inWorld(world: string): Zonekeeper {
    return this.copyWith({ world: checkedWorld(world) });
  }

  /** The same client, but its calls end when `signal` is aborted. A write that ends so may have happened. To
   * abort a batch, call this first. */
  withSignal(signal: AbortSignal): Zonekeeper {
    return this.copyWith({ signal, gatherer: undefined });
  }

  /**
   * Sends as one request, answered from one snapshot, the queries that `ask` starts on the client that it is given, in any
   * worlds, before it returns or first awaits. Each promise settles as it would alone. Writes and packed calls go alone,
   * and a batch that is beyond the server's limits is split. It returns what `ask` does, such as the promises.
   */
  batch<T>(ask: (zones: Zonekeeper) => T): T {
    if (this.gatherer?.isGathering) return ask(this);
    const gatherer = new Gatherer((call) => this.transport.send(call, this.signal));
    try {
      return ask(this.copyWith({ gatherer }));
    } finally {
      gatherer.close();
    }
  }

  /** A copy of a world that answers every query at once, and follows the server until it is closed. */
  async mirror(world: string = this.world, options: MirrorOptions = {}): Promise<Mirror> {
    return Mirror.following(this.transport, checkedWorld(world), options, this.signal);
  }

  listWorlds(): Promise<ReplyOf<"/worlds">> {
    return this.send(get("/worlds"), readJson<ReplyOf<"/worlds">>);
  }

  async getWorld(name: string): Promise<ReplyOf<"/worlds/{name}">> {
    return this.send(get(worldPath(name)), readJson<ReplyOf<"/worlds/{name}">>);
  }

  /** Makes a world that is a `copy_of` another, or sets its `ttl`. Repeating the call is a match's heartbeat. */
  async putWorld(name: string, request: BodyOf<"/worlds/{name}", "put">): Promise<ReplyOf<"/worlds/{name}">> {
    const call: Call = { method: "PUT", path: worldPath(name), body: toJson(request), write: "repeatable" };
    return this.send(call, readJson<ReplyOf<"/worlds/{name}">>);
  }

  /** Deletes a world, with all of its zones. One that is gone already is no error. */
  async deleteWorld(name: string): Promise<void> {
    const call: Call = { method: "DELETE", path: worldPath(name), write: "repeatable", harmless: "world_not_found" };
    await this.send(call, readText);
  }

  /** The definitions that have changed since a cursor. A mirror is built on this. */
  changes(options?: ParamsOf<"/changes">): Promise<ReplyOf<"/changes">> {
    return this.json(() => ({ ...get("/changes", options), wait: options?.wait }));
  }

  /** Stores all the zones of a level file or an export, or none. */
  importFile(file: string | Uint8Array, options?: ParamsOf<"/import", "post">): Promise<ReplyOf<"/import", "post">> {
    const write = options?.dry_run ? undefined : "once";
    return this.json(() => ({ method: "POST", path: "/import", query: options, body: file, write }));
  }

  /** The text of a file that `importFile` and `Mirror.fromExport` read. */
  exportZones(options?: ParamsOf<"/export">): Promise<string> {
    return this.ask(() => get("/export", options), readText);
  }

  /** Each change to this world as it happens, starting with a `reset`. It throws when the stream breaks. */
  events(): AsyncGenerator<ZoneEvent> {
    return readEvents(this.transport, get("/events", { world: this.world }), this.signal);
  }

  health(): Promise<ReplyOf<"/health">> {
    return this.send(get("/health"), readJson<ReplyOf<"/health">>);
  }

  /** It throws `not_ready` while the server is starting or stopping. */
  ready(): Promise<ReplyOf<"/ready">> {
    return this.send(get("/ready"), readJson<ReplyOf<"/ready">>);
  }

  /** The server's metrics, in Prometheus's text format. */
  metrics(): Promise<string> {
    return this.send(get("/metrics"), readText);
  }

  /** The server's OpenAPI document, in YAML. */
  spec(): Promise<string> {
    return this.send(get("/openapi.yaml"), readText);
  }

  protected async ask<T>(build: () => Call, read: (reply: Reply) => T): Promise<T> {
    const call = build();
    return this.send({ ...call, query: { ...call.query, world: this.world } }, read);
  }

  protected async askPacked<T>(pack: () => PackedCall<T> | undefined, build: () => Call): Promise<T> {
    // A batch takes only JSON.
    const packed = this.gatherer?.isGathering ? undefined : pack();
    return packed ? this.ask(() => packed.call, packed.read) : this.json(build);
  }

  /** For a route that takes no `world` parameter. */
  private async send<T>(call: Call, read: (reply: Reply) => T): Promise<T> {
    const reply = this.gatherer?.gather(call) ?? this.transport.send(call, this.signal);
    return read(await reply.catch((error: unknown) => forgive(call, error)));
  }

  private copyWith(changes: { world?: string; signal?: AbortSignal; gatherer?: Gatherer }): Zonekeeper {
    return Object.assign(Object.create(Zonekeeper.prototype) as Zonekeeper, this, changes);
  }
}

/** The server takes an empty `world` for `default`, so a name that was never filled in would write there. */
function checkedWorld(world: string): string {
  if (typeof world !== "string" || world.trim() === "") throw invalid("world", "a world needs a name");
  return world;
}

function worldPath(name: string): string {
  return `/worlds/${segment("name", name)}`;
}
