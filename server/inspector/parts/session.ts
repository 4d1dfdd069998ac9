import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Status } from "../api.js";

/** What every page may read. */
export interface Session {
  status: Status;
  choices: URLSearchParams;
  enterKey(key: string): void;
}

export const SessionContext = createContext<Session | undefined>(undefined);

export function useSession(): Session {
  return useContext(SessionContext) as Session;
}
