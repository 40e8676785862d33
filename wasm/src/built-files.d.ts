// Files that the build puts beside the compiled TypeScript.

declare module "*.wasm" {
  const module: WebAssembly.Module;
  export default module;
}

declare module "*.wasm?module" {
  const module: WebAssembly.Module;
  export default module;
}

declare module "*/wasm-base64.js" {
  export const main: string;
  export const importers: string;
}

declare module "*/slim-base64.js" {
  export const main: string;
}

declare module "*/catalog-json.js" {
  const json: string;
  export default json;
}
