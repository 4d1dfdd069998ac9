import { expect, test } from "vitest";
import { revector } from "../support/cli.js";
import { scratchDirectory } from "../support/stores.js";

test.each([
  ["that Kubernetes sets for a service is ignored", "tcp://127.0.0.1:80", 1, /key/],
  ["that is otherwise no port is refused", "eighty", 2, /REVECTOR_PORT/],
])("a REVECTOR_PORT %s", async (_, REVECTOR_PORT, code, message) => {
  // A public address without a key is refused after the flags are read, so the default port is never taken.
  const serve = ["serve", "--host", "0.0.0.0", "--data-dir", scratchDirectory()];
  expect(await revector(serve, { REVECTOR_PORT })).toMatchObject({ code, stderr: expect.stringMatching(message) });
});
