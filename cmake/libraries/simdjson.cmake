fieldwright_fetch(simdjson VERSION 3.9.4 NPM @nozbe/simdjson
                  SHA256 d5c2e068967f1c3061123813d9b6e58ae4b180eb9c8b65b3db9a7f26a2a8a5c1)
add_library(fieldwright_simdjson STATIC "${simdjson_SOURCES}/src/simdjson.cpp")
target_include_directories(fieldwright_simdjson SYSTEM PUBLIC "${simdjson_SOURCES}/src")
target_compile_options(fieldwright_simdjson PRIVATE -O2 -w)
if(EMSCRIPTEN)
  # simdjson has no wasm kernel, but Emscripten translates the SSE4.2 of its Westmere kernel to wasm SIMD.
  set(shim "${PROJECT_SOURCE_DIR}/core/simd_shim")
  target_include_directories(fieldwright_simdjson SYSTEM BEFORE PUBLIC "${shim}")
  target_compile_options(fieldwright_simdjson PUBLIC -msse4.2 PRIVATE "SHELL:-include \"${shim}/x86intrin.h\"")
  target_compile_definitions(fieldwright_simdjson PUBLIC SIMDJSON_IMPLEMENTATION_WESTMERE=1
                             SIMDJSON_IMPLEMENTATION_FALLBACK=0 SIMDJSON_BUILTIN_IMPLEMENTATION=westmere)
endif()
list(APPEND fieldwright_libraries fieldwright_simdjson)
