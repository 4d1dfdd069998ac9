#!/usr/bin/env bash
# Installs the last commit outside the checkout, as a tarball and from a git URL, and uses it as a user would.
set -euo pipefail
checkout=$PWD
scratch=$(mktemp -d)
trap 'kill $(jobs -p) 2>/dev/null || true; rm -rf "$scratch"' EXIT

check() {
  local folder=$scratch/$1 source=$2
  mkdir "$folder" && cd "$folder"
  echo '{ "type": "module", "allowScripts": { "better-sqlite3": true, "hnswlib-node": true, "revector": true } }' >package.json
  npm install --loglevel error "$source"

  npx revector demo --size 1000 --save shop
  npx revector reindex --reviews shop/reviews.jsonl --items shop/items.jsonl

  node_modules/.bin/revector demo --size 1000 --port 0 >demo.log &
  for _ in $(seq 120); do grep -q Ctrl-C demo.log && break || sleep 0.5; done
  local url
  url=$(grep -om1 'http://127.0.0.1:[0-9]*' demo.log)
  for path in v1/users/customer-1/recommendations docs ""; do curl -fsSL -o /dev/null "$url/$path"; done
  kill $! && wait $!

  cat >use.ts <<'CODE'
import { createRouter, Engine } from "revector";
const engine = await Engine.open();
const { items } = await engine.recommend({ user: "customer-1" });
const id: string = items[0].id;
// @ts-expect-error The types know the parameters.
export const wrong = () => engine.recommend({ limit: "ten" });
// @ts-expect-error The router has Express's type.
export const mistyped: number = createRouter(engine);
console.log(`Recommended ${id}`);
await engine.close();
CODE
  "$checkout/node_modules/.bin/tsc" --strict --module nodenext --target es2022 --types node use.ts
  node use.js
  echo "The package works when installed from a $1."
}

check tarball "$scratch/$(npm pack --silent --pack-destination "$scratch" | tail -n 1)"
check git-url "git+file://$checkout"
