// Runs real Elasticsearch nodes on loopback, for tests and trials. It needs Maven and Java, and no Docker.
import { execFile, execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { Client } from "@elastic/elasticsearch";
import { Argument, Option, program } from "commander";

const VERSIONS = { 8: "8.19.4", 9: "9.5.2" };
const UNPACK = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:unpack";

program
  .name("npm run elasticsearch --")
  .addArgument(
    new Argument("[action]", "stop keeps the node's data, remove deletes it")
      .choices(["start", "stop", "remove"])
      .default("start"),
  )
  .option("--port <port>", "the HTTP port of the first node; the others take the next ones", "9200")
  .addOption(
    new Option("--nodes <count>", "the size of the cluster").choices(["1", "3"]).default("1").conflicts("secure"),
  )
  .option("--version <version>", "8, 9 or an exact version", "8")
  .option("--heap <size>", "the Java heap", "1g")
  .option("--secure", "require TLS and a password")
  .option("--roles <json>", "with --secure: roles by name, each with a user of that name and the same password", "{}")
  .parse();
const options = program.opts();
const version = VERSIONS[options.version] ?? options.version;
const ports = Array.from({ length: Number(options.nodes) }, (_, position) => Number(options.port) + position);

function run(command, args, settings) {
  return execFileSync(command, args, { encoding: "utf8", stdio: "pipe", ...settings });
}

/** `ES_JAVA_HOME`, else the newest of Maven's Java and those installed beside it. */
function findJava() {
  if (process.env.ES_JAVA_HOME) return process.env.ES_JAVA_HOME;
  const needed = version.startsWith("8.") ? 17 : 21;
  const parent = dirname(run("mvn", ["--batch-mode", "--version"]).match(/runtime: (.+)/)[1]);
  const release = (home) => Number(readFileSync(join(home, "release"), "utf8").match(/JAVA_VERSION="(\d+)/)?.[1]);
  const [newest] = readdirSync(parent)
    .map((name) => join(parent, name))
    .filter((home) => existsSync(join(home, "bin/java")) && existsSync(join(home, "release")))
    .filter((home) => release(home) >= needed)
    .sort((a, b) => release(b) - release(a));
  if (!newest) throw new Error(`Elasticsearch ${version} needs Java ${needed} or later. Set ES_JAVA_HOME to one.`);
  return newest;
}

/** Elasticsearch refuses to run as root. */
function account() {
  if (process.getuid() !== 0) return {};
  return { uid: Number(run("id", ["-u", "nobody"])), gid: Number(run("id", ["-g", "nobody"])) };
}

function runTool(node, tool, args) {
  const env = { PATH: process.env.PATH, ES_JAVA_HOME: node.java, ES_JAVA_OPTS: `-Xms${node.heap} -Xmx${node.heap}` };
  return promisify(execFile)("bash", [join(node.home, "bin", tool), ...args], { cwd: node.home, env, ...account() });
}

/** The nodes of a cluster talk to each other 100 ports above their HTTP ports, as Elasticsearch's defaults do. */
function discovery(port) {
  if (ports.length === 1) return { "discovery.type": "single-node", "transport.port": 0 };
  return {
    "cluster.name": `revector-${options.port}`,
    "node.name": `node-${port}`,
    "transport.port": port + 100,
    "discovery.seed_hosts": ports.map((other) => `127.0.0.1:${other + 100}`).join(),
    "cluster.initial_master_nodes": ports.map((other) => `node-${other}`).join(),
  };
}

function install(port) {
  const java = findJava();
  const folder = mkdtempSync(join(tmpdir(), "revector-elasticsearch-"));
  const artifact = `org.elasticsearch.distribution.integ-test-zip:elasticsearch:${version}:zip`;
  console.error(`Fetching Elasticsearch ${version}`);
  run("mvn", ["--batch-mode", "--quiet", UNPACK, `-Dartifact=${artifact}`, `-DoutputDirectory=${folder}`], {
    cwd: folder,
  });
  const home = join(folder, `elasticsearch-${version}`);
  const node = {
    version,
    java,
    folder,
    home,
    heap: options.heap,
    nodes: ports.length,
    url: `http://127.0.0.1:${port}`,
  };
  const settings = {
    ...discovery(port),
    "network.host": "127.0.0.1",
    "http.port": port,
    "cluster.routing.allocation.disk.threshold_enabled": false,
    "xpack.security.enabled": Boolean(options.secure),
    ...(options.secure && {
      "xpack.security.http.ssl.enabled": true,
      "xpack.security.http.ssl.keystore.path": "node.p12",
    }),
  };
  const lines = Object.entries(settings).map(([name, value]) => `${name}: ${value}\n`);
  writeFileSync(join(home, "config/elasticsearch.yml"), lines.join(""));
  const { uid, gid } = account();
  if (uid) run("chown", ["-R", `${uid}:${gid}`, folder]);
  return options.secure ? secure(node) : node;
}

async function secure(node) {
  const password = `p${randomBytes(12).toString("hex")}`;
  const keystore = join(node.home, "config/node.p12");
  const ca = join(node.folder, "ca.pem");
  const roles = Object.entries(JSON.parse(options.roles));
  const lines = roles.map(([name, role]) => `${name}: ${JSON.stringify(role)}\n`);
  writeFileSync(join(node.home, "config/roles.yml"), lines.join(""));
  for (const [user, role] of [["admin", "superuser"], ...roles.map(([name]) => [name, name])]) {
    await runTool(node, "elasticsearch-users", ["useradd", user, "-p", password, "-r", role]);
  }
  const certificate = ["--self-signed", "--ip", "127.0.0.1", "--pass", "", "--out", keystore];
  await runTool(node, "elasticsearch-certutil", ["cert", ...certificate]);
  writeFileSync(ca, run(join(node.java, "bin/keytool"), ["-list", "-rfc", "-keystore", keystore, "-storepass", ""]));
  return { ...node, ca, url: `https://admin:${password}@127.0.0.1:${options.port}` };
}

/** The node's process, if it runs: a stale file may name a process that is no longer the node. */
function processOf(node) {
  try {
    const pid = readFileSync(join(node.home, "pid"), "utf8").trim();
    return run("ps", ["-ww", "-o", "args=", "-p", pid]).includes(node.home) ? Number(pid) : undefined;
  } catch {
    return undefined;
  }
}

/** Remembers where a port's node lives. The node is in the temporary folder, which its own user can reach. */
function recordOf(port) {
  return fileURLToPath(new URL(`../.cache/elasticsearch/${port}.json`, import.meta.url));
}

function knownAt(port) {
  const node = existsSync(recordOf(port)) && JSON.parse(readFileSync(recordOf(port), "utf8"));
  return node && existsSync(node.home) ? node : undefined;
}

async function launch(port) {
  const node = knownAt(port) ?? (await install(port));
  const { nodes = 1, ca } = node;
  if (node.version !== version || Boolean(ca) !== Boolean(options.secure) || nodes !== ports.length) {
    throw new Error(`Port ${port} has a node with other settings. Run the action "remove", or pass --port.`);
  }
  mkdirSync(dirname(recordOf(port)), { recursive: true });
  writeFileSync(recordOf(port), JSON.stringify(node), { mode: 0o600 });
  if (!processOf(node)) await runTool(node, "elasticsearch", ["--daemonize", "--pidfile", join(node.home, "pid")]);
  return node;
}

async function start() {
  const nodes = await Promise.all(ports.map(launch));
  const [{ url, ca }] = nodes;
  const client = new Client({ node: url, tls: ca && { ca: readFileSync(ca) }, requestTimeout: 150_000 });
  await client.cluster.health({ wait_for_status: "yellow", wait_for_nodes: nodes.length, timeout: "120s" });
  await client.close();
  console.log(`Elasticsearch ${version} is ready at ${nodes.map((node) => node.url).join()}`);
  if (ca) console.log(`Its certificate is in ${ca}`);
  if (nodes.length > 1) console.log(`Its processes are ${nodes.map(processOf).join()}`);
}

async function stop(port) {
  const node = knownAt(port);
  const pid = node && processOf(node);
  // A node that was frozen must run in order to stop.
  if (pid) for (const signal of ["SIGCONT", "SIGTERM"]) process.kill(pid, signal);
  while (pid && processOf(node)) await sleep(100);
  console.log(pid ? `Stopped the node on port ${port}` : `No node of ours runs on port ${port}`);
}

async function remove(port) {
  await stop(port);
  const node = knownAt(port);
  if (node) rmSync(node.folder, { recursive: true, maxRetries: 10, retryDelay: 200 });
  rmSync(recordOf(port), { force: true });
}

try {
  const [action] = program.processedArgs;
  await (action === "start" ? start() : Promise.all(ports.map({ stop, remove }[action])));
} catch (error) {
  const missing = error.code === "ENOENT" && error.path === "mvn";
  program.error(missing ? "Maven (mvn) is needed to fetch Elasticsearch." : `${error.message}\n${error.stdout ?? ""}`);
}
