import { readFile } from "node:fs/promises";
import { extname } from "node:path";
import { builtFile } from "../plugin/common/built.js";
import type { Endpoint } from "./endpoints.js";
import type { Handler, Monitor } from "./monitor.js";
import { reply } from "./reply.js";

const ASSETS = "app.js layout.js style.css inter.woff2 icon.svg docs.js swagger-ui.css swagger-ui-bundle.js".split(" ");

const TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".svg": "image/svg+xml",
  ".woff2": "font/woff2",
};

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "font-src 'self'",
  "img-src 'self' data:",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join("; ");

/** The inspector and the API reference. They hold no data, so they need no key. */
export function pageEndpoints(monitor: Monitor): Endpoint[] {
  const pages: [string, Handler][] = [
    ["/", page("index.html", (last) => (last === "" ? undefined : `./${last}/`))],
    ["/docs", page("docs.html", (last) => (last === "" ? "../docs" : undefined))],
    ...ASSETS.map((name): [string, Handler] => [`/inspector/${name}`, file(name)]),
  ];
  return pages.map(([path, handle]) => ({ method: "GET", path, handle: monitor.watch("pages", handle) }));
}

/** A page's links are relative, so its trailing slash matters. `moved` corrects it, given the URL's last segment. */
function page(name: string, moved: (last: string) => string | undefined): Handler {
  const send = file(name);
  return (request, response) => {
    const [path] = request.originalUrl.split("?");
    const location = moved(path.slice(path.lastIndexOf("/") + 1));
    return location ? reply(response, 302, "", { location }) : send(request, response);
  };
}

function file(name: string): Handler {
  return async (_request, response) =>
    reply(response, 200, await readFile(builtFile(`inspector/${name}`)), {
      "content-type": TYPES[extname(name)],
      "content-security-policy": POLICY,
      "referrer-policy": "same-origin",
    });
}
