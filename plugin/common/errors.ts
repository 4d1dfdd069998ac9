/** What went wrong, in terms that the command line and HTTP can each translate. */
export type ErrorCode =
  | "invalid" // bad input, settings or request
  | "too-large" // past a stated limit
  | "not-found"
  | "no-model" // the generation was not trained for this question
  | "not-ready" // nothing has been published yet
  | "outdated" // the store has an older format, and needs `revector migrate`
  | "unavailable" // the store cannot be reached just now
  | "gone" // the generation was removed while it was being read
  | "damaged" // a checksum fails, or the format is newer than this release
  | "locked"
  | "refused"; // a safety check stopped a publish

/** An expected failure. Its message is written for the user and is safe to show. */
export class RevectorError extends Error {
  override readonly name = "RevectorError";

  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

export function hasCode<Code extends ErrorCode>(error: unknown, code: Code): error is RevectorError & { code: Code } {
  return error instanceof RevectorError && error.code === code;
}
