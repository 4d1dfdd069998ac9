import { Agent, FormData, fetch } from "undici";
import { z } from "zod";
import { RevectorError } from "../../plugin/common/errors.js";
import type { ElasticsearchSettings } from "../../plugin/stores/contract/settings.js";
import {
  authorityOf,
  type Credentials,
  credentialsOf,
  parseAddress,
} from "../../plugin/stores/elasticsearch/connection.js";
import { dashboardId, savedObjects } from "./objects.js";

const TIMEOUT_MS = 60_000;

export interface KibanaSettings extends ElasticsearchSettings {
  /** Kibana's URL. Without a user and password in it, the credentials for Elasticsearch are used. */
  kibana: string;
  space?: string;
}

const answerSchema = z.object({
  success: z.boolean(),
  successCount: z.number(),
  errors: z.array(z.object({ id: z.string(), error: z.object({ type: z.string() }) })).default([]),
  successResults: z.array(z.object({ type: z.string(), destinationId: z.string().optional() })).default([]),
});

function authorization(credentials: Credentials): string {
  if ("apiKey" in credentials) return `ApiKey ${credentials.apiKey}`;
  return `Basic ${Buffer.from(`${credentials.username}:${credentials.password}`).toString("base64")}`;
}

/** Imports the data views and the dashboard, over those of an earlier import. */
export async function importIntoKibana(settings: KibanaSettings): Promise<{ imported: number; dashboard: string }> {
  const { url, username, password } = parseAddress(settings.kibana, "Kibana");
  const base = settings.space ? `${url}/s/${encodeURIComponent(settings.space)}` : url;
  const credentials = username ? { username, password } : credentialsOf(settings);
  const body = new FormData();
  body.set("file", new Blob([savedObjects(settings.indexPrefix)]), "revector.ndjson");
  const dispatcher = new Agent({ connect: { ca: authorityOf(settings) } });
  try {
    const response = await fetch(`${base}/api/saved_objects/_import?overwrite=true`, {
      method: "POST",
      headers: { "kbn-xsrf": "true", ...(credentials && { authorization: authorization(credentials) }) },
      body,
      dispatcher,
      redirect: "manual",
      signal: AbortSignal.timeout(TIMEOUT_MS),
    }).catch((error: Error) => {
      const reason = ((error.cause ?? error) as Error).message;
      throw new RevectorError("unavailable", `Kibana at ${url} cannot be reached (${reason}).`);
    });
    const answer = answerSchema.safeParse(await response.json().catch(() => undefined)).data;
    if (!answer) {
      const remedy = [401, 403].includes(response.status)
        ? "Give credentials that may manage saved objects"
        : "Check that this is Kibana's address, with its base path, and that the space exists";
      throw new RevectorError("refused", `Kibana at ${url} answered ${response.status} to the import. ${remedy}.`);
    }
    if (!answer.success) {
      const failures = answer.errors.map(({ id, error }) => `${id} (${error.type})`).join(", ");
      throw new RevectorError("refused", `Kibana at ${url} did not import ${failures}.`);
    }
    // Kibana gives a new id to an object whose own is taken in another space.
    const moved = answer.successResults.find(({ type }) => type === "dashboard")?.destinationId;
    const dashboard = `${base}/app/dashboards#/view/${moved ?? dashboardId(settings.indexPrefix)}`;
    return { imported: answer.successCount, dashboard };
  } finally {
    await dispatcher.close();
  }
}
