// What every entry exports beside its own `compile`.
export * from "./catalog.ts";
export { type Diagnostic, MappingError } from "./errors.ts";
export { init } from "./loader.ts";
export type { Mapper } from "./mapper.ts";
export type * from "./types.ts";
