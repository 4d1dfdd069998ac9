export { RevectorError } from "./plugin/errors.js";
