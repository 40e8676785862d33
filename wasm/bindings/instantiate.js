// Placed inside Emscripten's loader. After a trap the next call needs a new instance at once, and the loader's
// own hook for a module that is compiled already is asynchronous, so its two loading functions are replaced.
findWasmBinary = () => "";
instantiateSync = (_file, imports) => [Module.instantiate(imports)];
