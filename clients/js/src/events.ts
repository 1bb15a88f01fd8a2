// Reads the server-sent events of GET /events.
import type { Call } from "./call.js";
import { ZonekeeperError } from "./error.js";
import type { Transport } from "./transport.js";

/** After a `reset`, read the zones afresh. */
export type ZoneEvent =
  { change: "reset"; revision: number } | { change: "put" | "delete"; revision: number; world: string; id: string };

export async function* readEvents(transport: Transport, call: Call, signal?: AbortSignal): AsyncGenerator<ZoneEvent> {
  let reader: ReadableStreamDefaultReader<string> | undefined;
  try {
    reader = (await transport.open(call, signal)).body?.pipeThrough(new TextDecoderStream()).getReader();
    for (let partial = ""; reader;) {
      const { done, value } = await transport.reaching(reader.read());
      if (done) break;
      const lines = (partial + value).split("\n");
      partial = lines.pop() ?? "";
      for (const line of lines) {
        if (line.startsWith("data:")) yield JSON.parse(line.slice("data:".length)) as ZoneEvent;
      }
    }
    throw new ZonekeeperError(0, "unreachable", "the server ended the stream of events");
  } catch (error) {
    signal?.throwIfAborted();
    throw error;
  } finally {
    await reader?.cancel().catch(() => undefined);
  }
}
