import { existsSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { CACHE, pathOf, resultOf, start } from "./children.mjs";

const ENVIRONMENT = join(CACHE, "peers");
const PYTHON = join(ENVIRONMENT, "bin", "python");
const cores = availableParallelism();

/** What each script of peers/ needs from PyPI. */
export const REQUIREMENTS = {
  svd: ["scikit-surprise==1.1.5"],
  als: ["implicit==0.7.3"],
  ppmi: ["scikit-learn==1.9.1", "hnswlib==0.8.0"],
  bm25: ["bm25s==0.3.18", "PyStemmer==3.1.0"],
  bpr: ["cornac==3.0.1", "Flask==3.1.3", "gunicorn==27.0.1"],
};

/** A comparison that cannot be made here. It is reported as such, and is no failure of the product. */
export class NotMeasured extends Error {}

async function install(requirements) {
  const mark = join(ENVIRONMENT, `installed-${requirements.join(",")}`);
  if (existsSync(mark)) return;
  console.error(`Installing ${requirements.join(", ")}`);
  if (!existsSync(PYTHON)) await start("python3", ["-m", "venv", ENVIRONMENT]).ended;
  await start(PYTHON, ["-m", "pip", "install", "--quiet", ...requirements]).ended;
  writeFileSync(mark, "");
}

export async function runPeer(name, input) {
  try {
    await install(REQUIREMENTS[name]);
    return await resultOf(start(PYTHON, ["-B", pathOf(`peers/${name}.py`), JSON.stringify({ ...input, cores })]));
  } catch (cause) {
    throw new NotMeasured(`${REQUIREMENTS[name][0]} did not install or run: ${cause.message}`, { cause });
  }
}

/** Cornac's own Flask app under gunicorn, with a worker for each core and kept-alive connections. */
export function startCornac(model, cwd) {
  const flags = [
    "--bind=127.0.0.1:0",
    `--workers=${cores}`,
    "--worker-class=gthread",
    "--preload",
    "--no-control-socket",
  ];
  const env = { MODEL_PATH: model, MODEL_CLASS: "cornac.models.BPR", OMP_NUM_THREADS: "1", OPENBLAS_NUM_THREADS: "1" };
  const server = start(PYTHON, ["-m", "gunicorn", ...flags, "cornac.serving.app:app"], { env, cwd });
  server.child.stdout.resume();
  return server;
}
