export const DEFAULT_DATA_DIR = "revector-data";
export const DEFAULT_INDEX_PREFIX = "revector";

/** How to reach a cluster: by `elasticsearch` or by `cloudId`. */
export interface ElasticsearchSettings {
  /** The URL of a node, or those of several with commas between. A URL may hold a user name and password. */
  elasticsearch?: string;
  cloudId?: string;
  indexPrefix?: string;
  elasticsearchApiKey?: string;
  elasticsearchUsername?: string;
  elasticsearchPassword?: string;
  /** A PEM file with the certificate authority to trust. */
  elasticsearchCa?: string;
  /** Milliseconds that a read may take. */
  elasticsearchTimeout?: number;
  shards?: number;
  replicas?: number;
}

/** Names a store. Given both a directory and a cluster, the cluster is the store. */
export interface StoreSettings extends ElasticsearchSettings {
  dataDir?: string;
}
