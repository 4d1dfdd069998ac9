import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Attribute } from "../../../plugin/api/attributes.js";
import type { Status } from "../api.js";

/** What every page may read. */
export interface ShopInfo {
  status: Status;
  attributes: Attribute[];
  choices: URLSearchParams;
}

export const ShopContext = createContext<ShopInfo | undefined>(undefined);

export function useShop(): ShopInfo {
  return useContext(ShopContext) as ShopInfo;
}

export function useChoice(name: string): string | undefined {
  return useShop().choices.get(name) || undefined;
}
