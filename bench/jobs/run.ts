import { JOBS, type JobName } from "./job.js";

const [name, input] = process.argv.slice(2);
const { default: job } = await JOBS[name as JobName]();
try {
  console.log(JSON.stringify((await job(JSON.parse(input))) ?? null));
} catch (error) {
  console.error(`${name}: ${(error as Error).message}`);
  process.exitCode = 1;
}
