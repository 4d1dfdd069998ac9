import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { file, folder, lines } from "./files.js";

test("a dry run shows the platform, the columns, the counts and some rows, and makes no store", () => {
  const items = file(
    lines("Handle,Title,Vendor,Variant SKU,Cost per item,Status", "lamp,Lamp,Acme,L1,4,active", "desk,Desk,,,,draft"),
  );
  const reviews = file(lines("Email,SKU,Stars,Body,Date", "a@mail.example,L1,4/5,Bright\u001b[2J,2024-03-01"));
  const events = file(lines("user,item,type", "a@mail.example,L1,add_to_cart"));
  const dataDir = join(folder, "data");
  const flags = ["--dry-run", "--items", items, "--reviews", reviews, "--events", events, "--data-dir", dataDir];
  const output = execFileSync(process.execPath, ["dist/cli/main.js", "reindex", ...flags], {
    stdio: "pipe",
  }).toString();
  for (const expected of [
    "(items, Shopify): 2 rows read, 2 kept",
    "columns: item=SKU, user=Email, rating=Stars",
    "1 users, 1 listed items, 1 hidden",
    'id="lamp" title="Lamp" aliases=["L1"] Vendor="Acme"\n',
    'item="lamp" rating=4 text="Bright?[2J" time=2024-03-01T00:00:00.000Z',
    'type="cart" item="lamp"',
  ]) {
    expect(output).toContain(expected);
  }
  expect(existsSync(dataDir)).toBe(false);
});
