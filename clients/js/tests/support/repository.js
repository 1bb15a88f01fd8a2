// The tests run outside the checkout. This finds its files, and the tools that it has installed.
import { createRequire } from "node:module";
import { join } from "node:path";

export const inRepository = (path) => join(process.env.ZONEKEEPER_REPOSITORY, path);

export const requireTool = createRequire(inRepository("clients/js/package.json"));
