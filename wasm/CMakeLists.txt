file(GLOB bindings CONFIGURE_DEPENDS bindings/*.cpp)
fieldwright_optimize(-Oz ${bindings})
set(instantiate "${CMAKE_CURRENT_SOURCE_DIR}/bindings/instantiate.js")

# Gives NAME.wasm and its loader NAME.js.
function(fieldwright_module name core)
  set(target ${name}_wasm)
  add_executable(${target} ${ARGN})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} LINK_DEPENDS "${instantiate}")
  target_link_libraries(${target} PRIVATE ${core} embind)
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}/core/src")
  target_compile_definitions(${target} PRIVATE EMSCRIPTEN_HAS_UNBOUND_TYPE_NAMES=0)
  fieldwright_warnings(${target})
  target_link_options(${target} PRIVATE
    -Wno-version-check -msimd128 --no-entry
    # This picks the build of Embind that, like the bindings, names types without RTTI.
    -fno-rtti
    "$<$<CONFIG:Release>:-flto;-Oz>"
    # Binaryen would inline every function that has one caller. A JIT compiles small ones sooner and better.
    $<$<CONFIG:Release>:-sBINARYEN_EXTRA_PASSES=--one-caller-inline-max-function-size=40,--gufa,--low-memory-unused,-Oz>
    $<$<BOOL:${FIELDWRIGHT_SPLIT}>:--profiling-funcs>
    # One loader for every runtime: it generates no code, imports nothing, and is handed a compiled module.
    -sDYNAMIC_EXECUTION=0 -sEMBIND_AOT -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=web -sFILESYSTEM=0
    -sINCOMING_MODULE_JS_API=[] -sWASM_ASYNC_COMPILATION=0 "--pre-js=${instantiate}"
    # With the stack below the data, an overflow traps instead of overwriting it.
    -sSTACK_SIZE=2MB -Wl,--stack-first
    # Larger steps of growth would take the densest stream past a worker's 128 MiB; smaller ones cost collections.
    -sMEMORY_GROWTH_GEOMETRIC_STEP=0.07
    -sINITIAL_MEMORY=4MB -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -sABORTING_MALLOC=0 -sTEXTDECODER=2)
endfunction()

option(FIELDWRIGHT_SPLIT "Prepare the wasm for toolchain/split.js, which needs its names and relocations" OFF)

fieldwright_module(fieldwright fieldwright_core ${bindings})
target_compile_definitions(fieldwright_wasm PRIVATE FIELDWRIGHT_SLIM=0 FIELDWRIGHT_SPLIT=$<BOOL:${FIELDWRIGHT_SPLIT}>)
if(FIELDWRIGHT_SPLIT)
  target_link_options(fieldwright_wasm PRIVATE -Wl,--emit-relocs
    "--js-transform='${CMAKE_COMMAND}' -P '${CMAKE_CURRENT_SOURCE_DIR}/keep-linked.cmake'")
endif()

list(FILTER bindings EXCLUDE REGEX "/tasks\\.cpp$")
fieldwright_module(slim fieldwright_slim_core ${bindings})
target_compile_definitions(slim_wasm PRIVATE FIELDWRIGHT_SLIM=1 FIELDWRIGHT_SPLIT=0)
# LLVM would inline every function that has one caller, but near copies of a template compress better apart.
target_link_options(slim_wasm PRIVATE -sMALLOC=emmalloc "$<$<CONFIG:Release>:-Wl,-mllvm,-inline-threshold=-14900>")
