import type { Operation } from "../plugin/api/operations.js";
import type { Engine } from "../plugin/engine.js";

/** An operation that the engine has a method for. */
type EngineOperation = Operation & keyof Engine;

/** Which key a call needs. */
export type Permission = "read" | "write";

/**
 * One call of the API. Its parameters are those of the operation's schema: the ones that the path names come from the
 * path, and the rest from the JSON body (POST, PUT) or the query string (GET, DELETE).
 */
export interface Route {
  method: "GET" | "POST" | "PUT" | "DELETE";
  path: string;
  operation: EngineOperation;
  needs: Permission;
  summary: string;
  /** The one parameter that the whole body stands for. */
  bodyAs?: string;
}

function read(method: Route["method"], path: string, operation: EngineOperation, summary: string): Route {
  return { method, path, operation, summary, needs: "read" };
}

function write(method: Route["method"], path: string, operation: EngineOperation, summary: string): Route {
  return { method, path, operation, summary, needs: "write" };
}

/** By the heading that the API reference shows them under. */
export const ROUTES: Record<string, Route[]> = {
  Recommendations: [
    read("GET", "/v1/users/:user/recommendations", "recommend", "Recommend items to a user"),
    read("POST", "/v1/recommendations", "recommend", "Recommend items to a user, a cart or nobody, under shop rules"),
    read("GET", "/v1/items/:item/together", "together", "List what is bought with an item"),
    read("GET", "/v1/trending", "trending", "List what sells now"),
  ],
  Ratings: [
    read("POST", "/v1/predictions", "predict", "Predict the ratings of user and item pairs"),
    read("GET", "/v1/users/:user/items/:item/reviews", "nearestReviews", "Find the reviews that a user might write"),
    read("GET", "/v1/items/:item/highlights", "highlights", "List what reviewers praise and criticise"),
    read("POST", "/v1/sentiment", "sentiment", "Tell the rating that a text reads as"),
  ],
  Search: [
    read("GET", "/v1/search", "search", "Search items"),
    read("POST", "/v1/search", "search", "Search items, with the request in the body"),
    read("GET", "/v1/suggest", "suggest", "Complete what a shopper is typing"),
    read("GET", "/v1/items/:item/similar", "similar", "List the items nearest to an item"),
    read("GET", "/v1/domains", "domains", "List the domains, and how far they agree"),
  ],
  "Your own queries": [
    read("POST", "/v1/rerank", "rerank", "Reorder the hits of your own search for a user"),
    read("POST", "/v1/boosts", "boosts", "Get a clause that personalises your own Elasticsearch query"),
    read("POST", "/v1/vectors", "vectors", "Get a vector for your own kNN query"),
  ],
  Writes: [
    write("POST", "/v1/reviews", "addReviews", "Add reviews"),
    write("POST", "/v1/events", "addEvents", "Add views, carts, purchases and returns"),
    { ...write("PUT", "/v1/items/:item", "putItem", "Add or change an item"), bodyAs: "fields" },
    write("PUT", "/v1/items", "putItems", "Add or change many items, as a stock feed does"),
    write("DELETE", "/v1/users/:user", "deleteUser", "Erase a user"),
    write("DELETE", "/v1/items/:item", "deleteItem", "Delete an item"),
    write("DELETE", "/v1/reviews/:id", "deleteReview", "Delete a review"),
  ],
  Inspection: [
    read("GET", "/v1/status", "status", "Describe the current and earlier generations"),
    read("GET", "/v1/items/:item", "item", "Show an item"),
    read("GET", "/v1/users/:user/history", "history", "List what a user has reviewed, viewed and bought"),
    read("GET", "/v1/attributes", "attributes", "List the attributes that a filter may name"),
    // User ids are often e-mail addresses, so the read key cannot list them.
    write("GET", "/v1/users", "users", "List users"),
    read("GET", "/v1/words", "words", "List TransRev's word vectors"),
  ],
};

export function hasBody(route: Route): boolean {
  return route.method === "POST" || route.method === "PUT";
}

export function pathParameters(route: Route): string[] {
  return Array.from(route.path.matchAll(/:(\w+)/g), ([, name]) => name);
}
