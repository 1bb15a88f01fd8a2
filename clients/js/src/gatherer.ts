// Holds queries back, to send them as one POST /batch.
import { readJson, target, type Call, type Reply } from "./call.js";
import { refusal, ZonekeeperError } from "./error.js";

interface Waiting {
  call: Call;
  /** As a batch has it. */
  json: string;
  resolve(reply: Reply): void;
  reject(error: unknown): void;
}

/** The routes of queries that a batch can hold, unless they are packed. */
const ROUTES = /^\/(zones|worlds|sample|locate|transitions|overlap|nearby|nearest|raycast|path|wander)(\/|$)/;

const NO_BYTES = new Uint8Array(0);

export class Gatherer {
  /** Absent once it has been closed. */
  private waiting: Waiting[] | undefined = [];

  constructor(private readonly sendAlone: (call: Call) => Promise<Reply>) {}

  get isGathering(): boolean {
    return this.waiting !== undefined;
  }

  /** The reply that `call` will get, or `undefined` if it must go alone. */
  gather(call: Call): Promise<Reply> | undefined {
    const { waiting } = this;
    if (!waiting || call.write || call.isPacked || !ROUTES.test(call.path)) return undefined;
    return new Promise((resolve, reject) => waiting.push({ call, json: entryOf(call), resolve, reject }));
  }

  /** Sends what it has gathered. Later calls go alone. */
  close(): void {
    const due = this.waiting ?? [];
    this.waiting = undefined;
    void this.answer(due);
  }

  /** Settles every entry, and never fails itself. */
  private async answer(entries: Waiting[]): Promise<void> {
    try {
      if (entries.length <= 1) {
        for (const entry of entries) entry.resolve(await this.sendAlone(entry.call));
        return;
      }
      const body = `{"requests":[${entries.map(({ json }) => json).join()}]}`;
      const reply = await this.sendAlone({ method: "POST", path: "/batch", body });
      const { results } = readJson<{ results?: { status: number; body: object }[] }>(reply);
      if (results?.length !== entries.length) {
        throw new ZonekeeperError(200, "unreachable", "the reply does not have one result for each request");
      }
      results.forEach(({ status, body: json }, index) => {
        if (status === 200) entries[index]?.resolve({ body: NO_BYTES, json, header: () => null });
        else entries[index]?.reject(refusal(status, JSON.stringify(json)));
      });
    } catch (error) {
      if (error instanceof ZonekeeperError && error.code === "too_large" && entries.length > 1) {
        // The limits bound the sum, and no query may fail only for the company that it was given.
        await this.answer(entries.slice(0, entries.length >> 1));
        await this.answer(entries.slice(entries.length >> 1));
      } else {
        for (const entry of entries) entry.reject(error);
      }
    }
  }
}

function entryOf(call: Call): string {
  const url = JSON.stringify(target(call));
  return typeof call.body === "string" ? `{"url":${url},"body":${call.body}}` : `{"url":${url}}`;
}
