// Runs a real Elasticsearch node on loopback, for tests and trials. It needs Maven and Java, and no Docker.
import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { Client } from "@elastic/elasticsearch";
import { Argument, program } from "commander";

const VERSIONS = { 8: "8.19.4", 9: "9.2.0" };
const UNPACK = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:unpack";

program
  .name("npm run elasticsearch --")
  .addArgument(
    new Argument("[action]", "stop keeps the node's data, remove deletes it")
      .choices(["start", "stop", "remove"])
      .default("start"),
  )
  .option("--port <port>", "the HTTP port", "9200")
  .option("--version <version>", "8, 9 or an exact version", "8")
  .option("--heap <size>", "the Java heap", "1g")
  .option("--secure", "require TLS and a password")
  .option("--roles <json>", "with --secure: roles by name, each with a user of that name and the same password", "{}")
  .parse();
const options = program.opts();
/** Remembers where this port's node lives. The node is in the temporary folder, which its own user can reach. */
const record = fileURLToPath(new URL(`../.cache/elasticsearch/${options.port}.json`, import.meta.url));

function run(command, args, settings) {
  return execFileSync(command, args, { encoding: "utf8", stdio: "pipe", ...settings });
}

/** `ES_JAVA_HOME`, else the newest of Maven's Java and those installed beside it. */
function findJava(version) {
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
  run("bash", [join(node.home, "bin", tool), ...args], { cwd: node.home, env, ...account() });
}

function install(version) {
  const java = findJava(version);
  const folder = mkdtempSync(join(tmpdir(), "revector-elasticsearch-"));
  const artifact = `org.elasticsearch.distribution.integ-test-zip:elasticsearch:${version}:zip`;
  console.error(`Fetching Elasticsearch ${version}`);
  run("mvn", ["--batch-mode", "--quiet", UNPACK, `-Dartifact=${artifact}`, `-DoutputDirectory=${folder}`], {
    cwd: folder,
  });
  const home = join(folder, `elasticsearch-${version}`);
  const node = { version, java, folder, home, heap: options.heap, url: `http://127.0.0.1:${options.port}` };
  const settings = {
    "discovery.type": "single-node",
    "network.host": "127.0.0.1",
    "http.port": options.port,
    "transport.port": 0,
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

function secure(node) {
  const password = `p${randomBytes(12).toString("hex")}`;
  const keystore = join(node.home, "config/node.p12");
  const ca = join(node.folder, "ca.pem");
  const roles = Object.entries(JSON.parse(options.roles));
  const lines = roles.map(([name, role]) => `${name}: ${JSON.stringify(role)}\n`);
  writeFileSync(join(node.home, "config/roles.yml"), lines.join(""));
  for (const [user, role] of [["admin", "superuser"], ...roles.map(([name]) => [name, name])]) {
    runTool(node, "elasticsearch-users", ["useradd", user, "-p", password, "-r", role]);
  }
  const certificate = ["--self-signed", "--ip", "127.0.0.1", "--pass", "", "--out", keystore];
  runTool(node, "elasticsearch-certutil", ["cert", ...certificate]);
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

async function start(node) {
  const version = VERSIONS[options.version] ?? options.version;
  if (node && (node.version !== version || Boolean(node.ca) !== Boolean(options.secure))) {
    throw new Error(`Port ${options.port} has a node with other settings. Run the action "remove", or pass --port.`);
  }
  node ??= install(version);
  mkdirSync(dirname(record), { recursive: true });
  writeFileSync(record, JSON.stringify(node), { mode: 0o600 });
  if (!processOf(node)) runTool(node, "elasticsearch", ["--daemonize", "--pidfile", join(node.home, "pid")]);
  const client = new Client({ node: node.url, tls: node.ca && { ca: readFileSync(node.ca) } });
  await client.cluster.health({ wait_for_status: "yellow", timeout: "60s" });
  await client.close();
  console.log(`Elasticsearch ${version} is ready at ${node.url}`);
  if (node.ca) console.log(`Its certificate is in ${node.ca}`);
}

async function stop(node) {
  const pid = node && processOf(node);
  if (pid) process.kill(pid);
  while (pid && processOf(node)) await sleep(100);
  console.log(pid ? `Stopped the node on port ${options.port}` : `No node of ours runs on port ${options.port}`);
}

async function remove(node) {
  await stop(node);
  if (node) rmSync(node.folder, { recursive: true });
  rmSync(record, { force: true });
}

try {
  const known = existsSync(record) ? JSON.parse(readFileSync(record, "utf8")) : undefined;
  await { start, stop, remove }[program.processedArgs[0]](known && existsSync(known.home) ? known : undefined);
} catch (error) {
  const missing = error.code === "ENOENT" && error.path === "mvn";
  program.error(missing ? "Maven (mvn) is needed to fetch Elasticsearch." : `${error.message}\n${error.stdout ?? ""}`);
}
