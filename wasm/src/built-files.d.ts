// Files that the build puts beside the compiled TypeScript.

declare module "*/fieldwright.wasm" {
  const module: WebAssembly.Module;
  export default module;
}

declare module "*/fieldwright.wasm?module" {
  const module: WebAssembly.Module;
  export default module;
}

declare module "*/wasm-base64.js" {
  const base64: string;
  export default base64;
}

declare module "*/catalog-json.js" {
  const json: string;
  export default json;
}
