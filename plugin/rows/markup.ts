import { createRequire } from "node:module";
import type * as HtmlToText from "html-to-text";

/** "Cable <USB-C>" is no markup, so a text needs a closing tag, a comment or a tag that never closes. */
const TAG = /<\/[a-z]\w*\s*>|<!--|<(?:br|hr|p|li|img|a|div|span|meta)(?:\s[^<>]*)?\/?>/i;
const ENTITY = /&(?:#\d+|#x[\da-f]+|[a-z]\w{1,30});/i;

let convert: ((html: string) => string) | undefined;

function loadConverter(): (html: string) => string {
  const { compile }: typeof HtmlToText = createRequire(import.meta.url)("html-to-text");
  const blocks = ["h1", "h2", "h3", "h4", "h5", "h6", "ul", "ol", "li", "blockquote", "hr", "tr", "td", "th"];
  return compile({
    wordwrap: false,
    preserveNewlines: true,
    limits: { maxDepth: 200, ellipsis: "" },
    selectors: [
      { selector: "a", format: "inline" },
      ...["img", "script", "style"].map((selector) => ({ selector, format: "skip" })),
      ...blocks.map((selector) => ({ selector, format: "block" })),
    ],
  });
}

/** What a browser would show of a catalogue's text. */
export function plainText(text: string): string {
  const hasTags = TAG.test(text);
  if (!hasTags && !ENTITY.test(text)) return text.trim();
  convert ??= loadConverter();
  return convert(hasTags ? text : text.replaceAll("<", "&lt;"))
    .replace(/\s+/g, (space) => (space.includes("\n") ? "\n" : " "))
    .trim();
}
