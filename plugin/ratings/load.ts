export { loadRater } from "./rater.js";
