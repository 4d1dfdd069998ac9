import { withoutContacts } from "../../plugin/text/masking.js";
import { WordNumbers } from "../../plugin/text/word-numbers.js";
import { type TextColumn, textAt } from "./text-column.js";

/** Numbers the words of a column's texts, without decoding them. */
export class WordEncoder extends WordNumbers {
  /** The word numbers of one text, up to `maxWords`. The next call overwrites them. */
  encode({ chunks, spans }: TextColumn, row: number, maxWords?: number): Int32Array {
    return this.encodeBytes(chunks[spans[3 * row]], spans[3 * row + 1], spans[3 * row + 2], maxWords);
  }

  /** As `encode`, but without the text's e-mail addresses and phone numbers. */
  encodeMasked(column: TextColumn, row: number): Int32Array {
    const text = textAt(column, row);
    const masked = withoutContacts(text);
    return masked === text ? this.encode(column, row) : this.encodeText(masked);
  }
}
