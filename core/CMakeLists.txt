file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
if(EMSCRIPTEN)
  list(FILTER sources EXCLUDE REGEX "/core/src/host/")
endif()

add_library(fieldwright_core STATIC ${sources})
add_library(fieldwright::core ALIAS fieldwright_core)
target_include_directories(fieldwright_core PUBLIC include PRIVATE src)
target_compile_features(fieldwright_core PUBLIC cxx_std_20)
# A fused multiply-add would make doubles differ between platforms.
target_compile_options(fieldwright_core PRIVATE -ffp-contract=off)
target_link_libraries(fieldwright_core PRIVATE fieldwright_simdjson fieldwright_pugixml fieldwright_pcre2 fieldwright_math)
fieldwright_warnings(fieldwright_core)

if(EMSCRIPTEN)
  target_compile_definitions(fieldwright_core PUBLIC FIELDWRIGHT_NO_DOCS)
  target_link_options(fieldwright_core PUBLIC -fwasm-exceptions)
endif()

set(cold ${sources})
list(FILTER cold INCLUDE REGEX "/core/src/(imports/|mapping/|expression/(lexer|parser|compile))")
fieldwright_optimize(-Oz ${cold})
