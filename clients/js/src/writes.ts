// The writes to one world's zones. The client sends them to the server, and a mirror that has none makes them itself.
import { toJson, zonePath, type Call } from "./call.js";
import { invalid } from "./error.js";
import { post, Queries, type Answer } from "./queries.js";
import type { BodyOf, Definition, ReplyOf, Summary } from "./types.js";

export interface WriteOptions {
  /** Write only if the zone is still at this revision. Such a write is never retried. */
  ifRevision?: number;
}

export abstract class Writes<Mode extends "async" | "sync"> extends Queries<Mode> {
  /** Makes a zone, or replaces the one with this id. */
  putZone(zone: string, definition: Definition, options?: WriteOptions): Answer<Mode, Summary> {
    return this.json(() => ({ method: "PUT", path: zonePath(zone), body: toJson(definition), ...guard(options) }));
  }

  /** Changes part of a zone, by a JSON merge patch: `null` removes a field. */
  patchZone(zone: string, patch: Definition, options?: WriteOptions): Answer<Mode, Summary> {
    return this.json(() => ({ method: "PATCH", path: zonePath(zone), body: toJson(patch), ...guard(options) }));
  }

  /** Changes part of each of these zones, in one revision: all of them or none. It is never retried. */
  patchZones(patches: readonly (Definition & { id: string })[]): Answer<Mode, ReplyOf<"/zones", "patch">> {
    return this.json(() => ({
      method: "PATCH",
      path: "/zones",
      body: toJson({ zones: patches }),
      write: "once",
    }));
  }

  /**
   * Makes a zone `to`, if it still is `from`. With no `from` it is new, and with no `to` it is deleted. With another id it
   * is renamed, in the steps of composed zones too. Swapping the two undoes it.
   */
  editZone(edit: BodyOf<"/edit">): Answer<Mode, ReplyOf<"/edit", "post">> {
    return this.json(() => ({ ...post("/edit", edit), write: "repeatable" }));
  }

  /** Deletes a zone. One that is gone already is no error, since an attempt whose reply was lost may have deleted it. */
  deleteZone(zone: string, options?: WriteOptions): Answer<Mode, void> {
    return this.ask(
      () => ({ method: "DELETE", path: zonePath(zone), ...guard(options), harmless: "zone_not_found" }),
      () => undefined,
    );
  }

  /** Makes a zone whose id is not taken. With no id, it gets one. */
  createZone(definition: Definition): Answer<Mode, Summary> {
    return this.json(() => ({ ...post("/zones", definition), write: "once" }));
  }

  /** Makes all of these zones, or none. */
  createZones(definitions: readonly Definition[]): Answer<Mode, { zones: Summary[] }> {
    return this.json(() => ({ ...post("/zones", { zones: definitions }), write: "once" }));
  }

  /** Deletes the zones that have any of these tags. */
  deleteTagged(tags: readonly string[]): Answer<Mode, ReplyOf<"/zones", "delete">> {
    return this.json(() => {
      // With no tag, the route deletes the whole world.
      if (!(tags.length > 0 && tags.every(Boolean))) throw invalid("tag", "give at least one tag, and no empty one");
      return { method: "DELETE", path: "/zones", query: { tag: tags }, write: "once" };
    });
  }
}

function guard({ ifRevision }: WriteOptions = {}): Pick<Call, "write" | "headers"> {
  return ifRevision === undefined
    ? { write: "repeatable" }
    : { write: "once", headers: { "If-Match": `"${ifRevision}"` } };
}
