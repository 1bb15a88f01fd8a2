// Prints what failed, then one line of totals.
import { inspect } from "node:util";

export default async function* report(events) {
  const totals = { "test:pass": 0, "test:fail": 0 };
  for await (const { type, data } of events) {
    if (type in totals && !data.skip) totals[type]++;
    if (type === "test:fail")
      yield `FAILED ${data.name}\n${inspect(data.details.error.cause ?? data.details.error)}\n`;
    if (type === "test:stderr" || type === "test:stdout") yield data.message;
  }
  yield `${totals["test:pass"]} passed, ${totals["test:fail"]} failed\n`;
}
