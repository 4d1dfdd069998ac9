const [name, input] = process.argv.slice(2);
const { default: job } = await import(`./${name}.mjs`);
try {
  console.log(JSON.stringify((await job(JSON.parse(input))) ?? null));
} catch (error) {
  console.error(`${name}: ${error.message}`);
  process.exitCode = 1;
}
