// What the worker threads run.
import { REQUEST } from "../../plugin/search/fields.js";
import type { Embedding } from "../domains/embedding.js";
import { releaseMatrices } from "../domains/matrices.js";
import { nearestNeighbours, type TextNeighbours } from "../domains/neighbours.js";
import { embedDomain } from "../domains/ppmi.js";
import { domainsOf } from "../domains/texts.js";
import { countRequests } from "../domains/vocabulary.js";
import { seededRandom } from "../random.js";
import { type Knowledge, type Material, study } from "./knowledge.js";

export { compareDomains } from "../domains/agreement.js";
export { countLibrary } from "../domains/vocabulary.js";
export { learnWeights } from "./learn.js";

export function studyAll(material: Material): { knowledge: Knowledge; neighbours: TextNeighbours } {
  const { library, requests, seed } = material;
  const knowledge = study(material, requests.links);
  return { knowledge, neighbours: nearestNeighbours(knowledge.overall, library.itemCount, seededRandom(seed)) };
}

export function embedDomains(material: Material): Embedding[] {
  const { library, catalogue, requests, seed } = material;
  const embeddings = domainsOf(library).map(({ field }, space) => {
    releaseMatrices(catalogue.cell.length);
    const counts = field === REQUEST ? countRequests(material, requests.links, false) : catalogue;
    return embedDomain({ space, field, itemCount: library.itemCount, counts, links: library.links, seed });
  });
  releaseMatrices(catalogue.cell.length);
  return embeddings;
}
