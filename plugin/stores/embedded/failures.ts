import { accessSync, constants, statSync } from "node:fs";
import { RevectorError } from "../../common/errors.js";

/** A file, and how to speak of it when it cannot be trusted. */
export interface StoreFile {
  path: string;
  /** Such as "Generation 7". */
  subject: string;
  remedy: string;
}

export function damaged({ subject, path, remedy }: StoreFile, problem = "fails its checksum"): RevectorError {
  return new RevectorError("damaged", `${subject} is damaged: ${path} ${problem}. ${remedy}`);
}

export function codeOf(error: unknown): string {
  return String((error as NodeJS.ErrnoException | undefined)?.code);
}

/** For `catch`, where a missing file is an answer. */
export function unlessMissing(error: unknown): undefined {
  if (codeOf(error) !== "ENOENT") throw error;
}

/** How the system and SQLite refuse access, whatever the reason. */
export const DENIED = /^(EACCES|EPERM|EROFS|SQLITE_(READONLY|CANTOPEN))/;
const MISPLACED = /^(ENOTDIR|EEXIST)/;
const CAUSES: [codes: RegExp, cause: string][] = [
  [
    /^(ENOSPC|EDQUOT|EFBIG|SQLITE_FULL)/,
    "the disk is full. Free some space and try again; what was published is unchanged",
  ],
  [DENIED, "this user may not read and write it. Run every command as its owner"],
  [MISPLACED, "a file is in its place. Choose another --data-dir"],
  [/^(EIO|SQLITE_IOERR)/, "the disk reported an error, and may be full"],
  [/^SQLITE_BUSY/, "another process keeps its journal busy. Try again"],
];

/** Why nobody can write to a directory, not even its owner, if that is so. */
function whyReadOnly(error: unknown, directory: string): string | undefined {
  let code = codeOf(error);
  try {
    if (!(statSync(directory).mode & 0o222)) return "its permissions make it read-only. To change it, allow writing";
    accessSync(directory, constants.W_OK);
  } catch (refusal) {
    if (codeOf(refusal) === "EROFS") code = "EROFS";
  }
  return code === "EROFS" ? "it is on a read-only file system. To change it, mount it for writing" : undefined;
}

/** Puts what the operating system or SQLite refused in the user's terms. Other errors pass unchanged. */
export function explained(error: unknown, directory: string): unknown {
  const readOnly = DENIED.test(codeOf(error)) ? whyReadOnly(error, directory) : undefined;
  const cause = readOnly ?? CAUSES.find(([codes]) => codes.test(codeOf(error)))?.[1];
  if (!cause) return error;
  const code = MISPLACED.test(codeOf(error)) ? "invalid" : "unavailable";
  return new RevectorError(code, `Cannot use the data directory ${directory}: ${cause}.`, { cause: error });
}
