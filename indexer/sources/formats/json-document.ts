import { Tokenizer, TokenParser, TokenType } from "@streamparser/json";
import { RevectorError } from "../../../plugin/common/errors.js";
import { checkLength, type InputRow, toRow } from "./row.js";

class ExactTokenizer extends Tokenizer {
  protected override parseNumber(digits: string): number {
    // The library passes on whatever this returns, though it is typed as a number.
    return (/^-?\d{16,}$/.test(digits) ? BigInt(digits) : Number(digits)) as number;
  }
}

/** The rows of a JSON file, found at `jsonPath`: "$.*" for an array, "$.reviews.*" inside an object, "$" side by side. */
export async function* jsonDocument(
  text: AsyncIterable<string>,
  path: string,
  jsonPath: string,
): AsyncGenerator<InputRow[]> {
  const tokenizer = new ExactTokenizer();
  const parser = new TokenParser({ paths: [jsonPath], keepStack: false, separator: "" });
  const rowDepth = jsonPath.split(".").length - 1;
  let rows: InputRow[] = [];
  let [line, firstLine, depth, length] = [1, 1, 0, 0];

  tokenizer.onToken = (parsed) => {
    if (depth === rowDepth) firstLine = line;
    if (parsed.token === TokenType.LEFT_BRACE || parsed.token === TokenType.LEFT_BRACKET) depth++;
    if (parsed.token === TokenType.RIGHT_BRACE || parsed.token === TokenType.RIGHT_BRACKET) depth--;
    parser.write(parsed);
  };
  parser.onValue = ({ value }) => {
    rows.push(toRow(firstLine, value));
    length = 0;
  };

  function refuse(problem: string): never {
    throw new RevectorError("invalid", `${path}, line ${line}: the JSON ${problem}. Correct it, or export it again`);
  }

  for await (const piece of text) {
    length += piece.length;
    try {
      // Line by line, because the tokenizer counts bytes alone.
      for (const part of piece.split(/(?<=\n)/)) {
        tokenizer.write(part);
        if (part.endsWith("\n")) line++;
      }
    } catch {
      refuse("is broken here (it allows no NaN, comment or trailing comma), so later rows cannot be found");
    }
    checkLength(length, path, firstLine);
    yield rows;
    rows = [];
  }
  if (depth > 0) refuse("ends in the middle");
}
