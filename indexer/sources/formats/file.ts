import { isAscii, isUtf8 } from "node:buffer";
import { createReadStream, type ReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { pipeline } from "node:stream";
import { text as readAll } from "node:stream/consumers";
import { createGunzip } from "node:zlib";
import type { getDecoder } from "iconv-lite";
import { RevectorError } from "../../../plugin/common/errors.js";
import { quoted } from "../../../plugin/rows/values.js";
import { INPUT_LIMITS, peek, totalLength } from "./row.js";

const CHUNK_BYTES = 2 ** 16;
const NEWLINE = 10;
const GZIP = "1f8b";
/** By their first bytes: zip and xlsx, xls, Parquet in a pipe, bzip2, xz, Zstandard, SQLite. */
const OTHER_FORMATS = /^(?:504b0304|d0cf11e0|50415231|425a68..3141|fd377a58|28b52ffd|53514c6974652066)/;

/** Only a regular file is opened to see, because a pipe can be read just once. */
export async function isParquet(path: string): Promise<boolean> {
  try {
    return (await stat(path)).isFile() && (await readAll(createReadStream(path, { end: 3 }))) === "PAR1";
  } catch {
    // Reading it as text gives the error.
    return false;
  }
}

function openFile(path: string): ReadStream {
  return createReadStream(path, { highWaterMark: CHUNK_BYTES });
}

async function* bytesOf(path: string, stream = openFile(path)): AsyncGenerator<Buffer> {
  const file: AsyncGenerator<Buffer> = (async function* () {
    yield* stream;
  })();
  const [head, bytes] = await peek(file, (pieces) => totalLength(pieces) >= 8);
  const signature = Buffer.concat(head, 8).toString("hex");
  if (OTHER_FORMATS.test(signature)) {
    throw new RevectorError(
      "invalid",
      `${path} is a workbook, an archive or another binary file. Save it as CSV, TSV or JSON, plain or gzipped, or as a Parquet file`,
    );
  }
  if (!signature.startsWith(GZIP)) return yield* bytes;
  const gunzip = createGunzip({ chunkSize: CHUNK_BYTES });
  let unpacked = 0;
  // A failure on either side ends the loop, so the callback has nothing to add.
  for await (const piece of pipeline(bytes, gunzip, () => {})) {
    unpacked += piece.length;
    if (unpacked > Math.max(INPUT_LIMITS.gzipAllowance, INPUT_LIMITS.gzipExpansion * gunzip.bytesWritten)) {
      throw new RevectorError(
        "too-large",
        `${path} is past the gzipExpansion limit of ${INPUT_LIMITS.gzipExpansion} times its packed size. ` +
          "If it is a real export, unpack it first",
      );
    }
    yield piece;
  }
}

/** Undefined for a pipe, for a file that cannot be read, and for one whose start shows far fewer lines than `least`. */
export async function countLines(path: string, least: number): Promise<number | undefined> {
  let stream: ReadStream | undefined;
  try {
    const file = await stat(path);
    if (!file.isFile()) return undefined;
    stream = openFile(path);
    let [lines, isOpenEnded] = [0, false];
    for await (const piece of bytesOf(path, stream)) {
      // In UTF-16, other characters hold a newline's byte too.
      if (lines === 0 && piece.includes(0)) return undefined;
      for (let at = piece.indexOf(NEWLINE); at >= 0; at = piece.indexOf(NEWLINE, at + 1)) lines++;
      isOpenEnded = piece[piece.length - 1] !== NEWLINE;
      if (stream.bytesRead > 16 * CHUNK_BYTES && 2 * lines * file.size < least * stream.bytesRead) return undefined;
    }
    return lines + Number(isOpenEnded);
  } catch {
    // Reading its rows gives the error.
    return undefined;
  } finally {
    stream?.destroy();
  }
}

async function detectEncoding(sample: Buffer): Promise<string> {
  // The sample may end inside a character, and NUL bytes are a sign of UTF-16 or UTF-32.
  const lines = sample.subarray(0, sample.lastIndexOf("\n") + 1);
  if (!isAscii(lines) && isUtf8(lines) && !lines.includes(0)) return "UTF-8";
  const { analyse } = await import("chardet");
  const matches = analyse(sample);
  // Well-formed UTF-8 is no accident, yet chardet ranks English prose with a few such characters as Latin-1.
  const { name } = matches.find((match) => match.name === "UTF-8" && match.confidence > 10) ?? matches[0];
  return name === "ISO-8859-1" ? "windows-1252" : name;
}

/** ASCII is the same in every encoding but UTF-16 and UTF-32, so detection waits for the first other byte. */
async function* decoded(path: string, choose: (sample: Buffer) => Promise<string>): AsyncGenerator<string> {
  let decoder: ReturnType<typeof getDecoder> | undefined;
  let atStart = true;
  const bytes = bytesOf(path);
  for await (let piece of bytes) {
    if (!decoder && (!isAscii(piece) || (atStart && piece.subarray(0, 2).includes(0)))) {
      // The non-ASCII bytes may be at the very end of this piece, too few to detect from.
      piece = Buffer.concat([piece, (await bytes.next()).value ?? Buffer.alloc(0)]);
      const [{ default: iconv }, encoding] = await Promise.all([import("iconv-lite"), choose(piece)]);
      if (!iconv.encodingExists(encoding)) {
        throw new RevectorError("invalid", `${path}: cannot read the encoding ${quoted(encoding)}. Save it as UTF-8`);
      }
      decoder = iconv.getDecoder(encoding);
    }
    atStart = false;
    yield decoder ? decoder.write(piece) : piece.toString("latin1");
  }
  yield decoder?.end() ?? "";
}

/** A file's text in pieces, unpacked and decoded, with every line end as "\n". */
export async function* textOf(
  path: string,
  given: string | undefined,
  onEncoding: (name: string) => void,
): AsyncGenerator<string> {
  const choose = async (sample: Buffer): Promise<string> => {
    const encoding = given ?? (await detectEncoding(sample));
    if (encoding !== "UTF-8") onEncoding(encoding);
    return encoding;
  };
  let afterReturn = false;
  try {
    for await (const piece of decoded(path, choose)) {
      if (!piece) continue;
      const text = afterReturn && piece.startsWith("\n") ? piece.slice(1) : piece;
      afterReturn = piece.endsWith("\r");
      yield text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text;
    }
  } catch (cause) {
    if (cause instanceof RevectorError) throw cause;
    const { code, message } = cause as NodeJS.ErrnoException;
    const problem = code?.startsWith("Z_")
      ? `its gzip data is damaged or cut short (${message}). Export or copy it again`
      : `${message}. Check that the path names a file that you may read`;
    throw new RevectorError("invalid", `Cannot read ${path}: ${problem}`, { cause });
  }
}
