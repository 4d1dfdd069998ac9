// Bundles the inspector and the API reference into dist/inspector, with all that they need to work offline.
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { build } from "rolldown";

const SOURCES = "server/inspector";
const TARGET = "dist/inspector";
const STYLES = ["base", "layout", "controls", "items", "workbench", "figures", "overview", "words"];
const FONT = "node_modules/@fontsource-variable/inter";
const SWAGGER = "node_modules/swagger-ui-dist";

const packages = new Set([FONT, SWAGGER]);
for (const [name, source] of Object.entries({ app: "app.tsx", layout: "layout.ts", docs: "docs.ts" })) {
  const { output } = await build({
    input: `${SOURCES}/${source}`,
    tsconfig: `${SOURCES}/tsconfig.json`,
    output: { file: `${TARGET}/${name}.js`, minify: true },
  });
  for (const module of output[0].moduleIds) {
    const folder = /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(module.replaceAll("\\", "/"));
    if (folder) packages.add(folder[0]);
  }
}

const read = (path) => readFileSync(path, "utf8");
const styles = STYLES.map((name) => read(`${SOURCES}/styles/${name}.css`));
writeFileSync(`${TARGET}/style.css`, styles.join("\n"));
for (const file of ["index.html", "docs.html", "icon.svg"]) copyFileSync(`${SOURCES}/${file}`, `${TARGET}/${file}`);
for (const file of ["swagger-ui.css", "swagger-ui-bundle.js", "swagger-ui-bundle.js.LICENSE.txt", "NOTICE"]) {
  copyFileSync(`${SWAGGER}/${file}`, `${TARGET}/${file}`);
}
copyFileSync(`${FONT}/files/inter-latin-wght-normal.woff2`, `${TARGET}/inter.woff2`);

const licences = [...packages].map((folder) => {
  const { name } = JSON.parse(read(`${folder}/package.json`));
  return `${name}\n\n${read(`${folder}/LICENSE`)}`;
});
writeFileSync(`${TARGET}/LICENSES.txt`, licences.join("\n\n"));
