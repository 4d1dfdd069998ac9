import { readFileSync } from "node:fs";
import querystring from "node:querystring";
import { RevectorError } from "../../common/errors.js";
import type { ElasticsearchSettings } from "../contract/settings.js";

export type Credentials = { apiKey: string } | { username: string; password: string };

export interface Address {
  /** Without credentials or a closing slash, so that it can be shown anywhere. */
  url: string;
  username: string;
  password: string;
}

/** No message repeats the text, which may hold a password. */
export function parseAddress(text: string, product: "Elasticsearch" | "Kibana"): Address {
  const url = URL.parse(text);
  // An @ after the host means that a password with a slash was read as a port and a path.
  if (!url || !/^https?:$/.test(url.protocol) || `${url.pathname}${url.search}${url.hash}`.includes("@")) {
    const form = "https://host:port, with any user and password percent-encoded";
    throw new RevectorError("invalid", `The ${product} URL must look like ${form}.`);
  }
  return {
    url: url.origin + url.pathname.replace(/\/$/, ""),
    username: querystring.unescape(url.username),
    password: querystring.unescape(url.password),
  };
}

/** Only a comma before a scheme parts two addresses, since a password may hold one. */
export function addressesOf({ elasticsearch }: ElasticsearchSettings): Address[] {
  const texts = elasticsearch ? elasticsearch.split(/, ?(?=https?:\/\/)/) : [];
  return texts.map((text) => parseAddress(text, "Elasticsearch"));
}

/** An API key, else the user and password of the settings, else those in the URLs. */
export function credentialsOf(settings: ElasticsearchSettings): Credentials | undefined {
  const apiKey = settings.elasticsearchApiKey?.trim();
  if (apiKey && !/^[\w+/=-]+$/.test(apiKey)) {
    throw new RevectorError(
      "invalid",
      'The Elasticsearch API key must be the "encoded" value that Elasticsearch gave.',
    );
  }
  if (apiKey) return { apiKey };
  const [address, ...others] = addressesOf(settings).filter(({ username, password }) => username || password);
  if (others.some(({ username, password }) => username !== address.username || password !== address.password)) {
    throw new RevectorError("invalid", "The Elasticsearch URLs hold different users or passwords. Give one for all.");
  }
  const username = settings.elasticsearchUsername || address?.username;
  const password = settings.elasticsearchPassword || address?.password;
  if (username && password) return { username, password };
  if (username || password) throw new RevectorError("invalid", "Give both an Elasticsearch user and a password.");
  return undefined;
}

export function authorityOf({ elasticsearchCa }: ElasticsearchSettings): Buffer | undefined {
  try {
    return elasticsearchCa ? readFileSync(elasticsearchCa) : undefined;
  } catch (error) {
    throw new RevectorError("invalid", `The certificate authority cannot be read: ${(error as Error).message}`);
  }
}

/** Only what connecting needs: a caller's settings may also hold functions and streams, which no thread can take. */
export function connectionOf(settings: ElasticsearchSettings): ElasticsearchSettings {
  const connecting = ([name]: [string, unknown]): boolean => /^(elasticsearch|cloudId$|indexPrefix$)/.test(name);
  return Object.fromEntries(Object.entries(settings).filter(connecting));
}
