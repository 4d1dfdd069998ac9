import { existsSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { CACHE, Child, inProject } from "../measure/children.js";
import type { Answers } from "../measure/quality.js";
import type { PeerResult } from "./peer.js";

const ENVIRONMENT = join(CACHE, "peers");
const PYTHON = join(ENVIRONMENT, "bin", "python");
const cores = availableParallelism();

/** What each script of python/ needs from PyPI. */
const REQUIREMENTS = {
  svd: ["scikit-surprise==1.1.5"],
  lists: ["implicit==0.7.3"],
  ppmi: ["scikit-learn==1.9.1", "hnswlib==0.8.0"],
  neighbours: ["hnswlib==0.8.0"],
  bm25: ["bm25s==0.3.18", "PyStemmer==3.1.0"],
  bpr: ["cornac==3.0.1", "Flask==3.1.3", "gunicorn==27.0.1"],
  ranker: ["lightgbm==4.7.0", "polars==2.2.0", "sparse-dot-topn==1.2.0"],
};

/** What each reports, beside the seconds of its stages. */
interface Results {
  svd: PeerResult;
  lists: Record<"als" | "knn", PeerResult>;
  ppmi: object;
  neighbours: { rate: number; recall: number; ef: number; tenth: number[] };
  bm25: PeerResult;
  bpr: Answers & { model: string };
  ranker: Partial<Record<"visit" | "cart" | "customer", Answers>>;
}

export type Script = keyof Results;
export type ScriptResult<Name extends Script> = Results[Name] & { stages: Record<string, number>; cpuSeconds: number };

async function install(requirements: string[]): Promise<void> {
  const mark = join(ENVIRONMENT, `installed-${requirements.join(",")}`);
  if (existsSync(mark)) return;
  console.error(`Installing ${requirements.join(", ")}`);
  if (!existsSync(PYTHON)) await new Child("python3", ["-m", "venv", ENVIRONMENT]).ended;
  await new Child(PYTHON, ["-m", "pip", "install", "--quiet", ...requirements]).ended;
  writeFileSync(mark, "");
}

export async function runScript<Name extends Script>(name: Name, input: object): Promise<ScriptResult<Name>> {
  await install(REQUIREMENTS[name]);
  const args = [inProject(`bench/peers/python/${name}.py`), JSON.stringify({ ...input, cores })];
  return new Child(PYTHON, args, { env: { PYTHONPYCACHEPREFIX: join(CACHE, "bytecode") } }).result();
}

/** Cornac's own Flask app under gunicorn, with a worker for each core and kept-alive connections. */
export function startCornac(model: string, cwd: string): Child {
  const flags = [
    "--bind=127.0.0.1:0",
    `--workers=${cores}`,
    "--worker-class=gthread",
    "--preload",
    "--no-control-socket",
  ];
  const env = { MODEL_PATH: model, MODEL_CLASS: "cornac.models.BPR", OMP_NUM_THREADS: "1", OPENBLAS_NUM_THREADS: "1" };
  const server = new Child(PYTHON, ["-m", "gunicorn", ...flags, "cornac.serving.app:app"], { env, cwd });
  server.stdout.resume();
  return server;
}
