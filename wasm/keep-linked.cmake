# Emscripten runs this between the linker and Binaryen, whose output no longer fits the relocations.
file(COPY_FILE fieldwright.wasm linked.wasm)
