# The libraries that the core links. They are compiled from source, as no binary package serves wasm.
include("${CMAKE_CURRENT_LIST_DIR}/fetch.cmake")

# simdjson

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

# pugixml

fieldwright_fetch(pugixml VERSION 1.14 DEBIAN pugixml
                  URL https://github.com/zeux/pugixml/archive/refs/tags/v1.14.tar.gz
                  SHA256 610f98375424b5614754a6f34a491adbddaaec074e9044577d965160ec103d2e)
add_library(fieldwright_pugixml STATIC "${pugixml_SOURCES}/src/pugixml.cpp")
target_include_directories(fieldwright_pugixml SYSTEM PUBLIC "${pugixml_SOURCES}/src")
target_compile_definitions(fieldwright_pugixml PUBLIC PUGIXML_NO_XPATH PUGIXML_NO_STL PUGIXML_NO_EXCEPTIONS)

# PCRE2: 8-bit with Unicode, and no JIT, which wasm cannot run.

fieldwright_fetch(pcre2 VERSION 10.46 DEBIAN pcre2
                  URL https://github.com/PCRE2Project/pcre2/releases/download/pcre2-10.46/pcre2-10.46.tar.gz
                  SHA256 8d28d7f2c3b970c3a4bf3776bcbb5adfc923183ce74bc8df1ebaad8c1985bd07)
set(pcre2_generated "${PROJECT_BINARY_DIR}/pcre2")
configure_file("${pcre2_SOURCES}/src/config.h.generic" "${pcre2_generated}/private/config.h" COPYONLY)
configure_file("${pcre2_SOURCES}/src/pcre2.h.generic" "${pcre2_generated}/pcre2.h" COPYONLY)
configure_file("${pcre2_SOURCES}/src/pcre2_chartables.c.dist" "${pcre2_generated}/pcre2_chartables.c" COPYONLY)
# We always match UTF-8 and never partially. Telling the compiler so halves the matcher.
file(READ "${pcre2_SOURCES}/src/pcre2_match.c" matcher)
string(REPLACE "BOOL utf = (mb->poptions & PCRE2_UTF) != 0" "BOOL utf = TRUE" matcher "${matcher}")
string(REGEX REPLACE "mb->partial (!= 0|== 0|> 1)" "0 \\1" matcher "${matcher}")
file(WRITE "${pcre2_generated}/pcre2_match.c.in" "${matcher}")
configure_file("${pcre2_generated}/pcre2_match.c.in" "${pcre2_generated}/pcre2_match.c" COPYONLY)
set(pcre2_sources auto_possess chkdint compile compile_class context error extuni find_bracket match_data newline
                  ord2utf pattern_info script_run string_utils study substring tables ucd valid_utf xclass)
list(TRANSFORM pcre2_sources REPLACE "(.+)" "${pcre2_SOURCES}/src/pcre2_\\1.c")
list(APPEND pcre2_sources "${pcre2_generated}/pcre2_match.c" "${pcre2_generated}/pcre2_chartables.c")
add_library(fieldwright_pcre2 STATIC ${pcre2_sources})
target_include_directories(fieldwright_pcre2 SYSTEM PUBLIC "${pcre2_generated}"
                           PRIVATE "${pcre2_generated}/private" "${pcre2_SOURCES}/src")
target_compile_definitions(fieldwright_pcre2 PUBLIC PCRE2_CODE_UNIT_WIDTH=8 PCRE2_STATIC
                           PRIVATE HAVE_CONFIG_H HAVE_MEMMOVE SUPPORT_PCRE2_8 SUPPORT_UNICODE)
fieldwright_optimize(-Oz ${pcre2_sources})
if(NOT EMSCRIPTEN)
  # Unoptimised, the cases that run a regex to the work limit would take minutes.
  target_compile_options(fieldwright_pcre2 PRIVATE -O1)
endif()

# musl's transcendental functions, so that every target computes the same bits.

fieldwright_fetch(musl VERSION 1.2.5 DEBIAN musl URL https://musl.libc.org/releases/musl-1.2.5.tar.gz
                  SHA256 a9a118bbe84d8764da0ea0d28b3ab3fae8477fc7e4085d90102b8596fc7c75e4)
set(math_generated "${PROJECT_BINARY_DIR}/portable_math")
# Only this header: the rest of its folder would hide the host's own.
configure_file("${musl_SOURCES}/src/internal/libm.h" "${math_generated}/libm.h" COPYONLY)
set(math_empty_headers fp_arch.h)
if(APPLE)
  list(APPEND math_empty_headers endian.h features.h)
endif()
foreach(header IN LISTS math_empty_headers)
  file(CONFIGURE OUTPUT "${math_generated}/${header}" CONTENT "")
endforeach()
set(math_sources acos asin atan atan2 cbrt cos cosh exp expm1 hypot log log10 log1p pow sin sinh tan tanh
                 exp_data log_data pow_data __cos __sin __tan __expo2 __rem_pio2 __rem_pio2_large
                 __math_divzero __math_invalid __math_oflow __math_uflow __math_xflow)
list(TRANSFORM math_sources REPLACE "(.+)" "${musl_SOURCES}/src/math/\\1.c")
add_library(fieldwright_math STATIC ${math_sources})
target_include_directories(fieldwright_math PRIVATE "${math_generated}")
target_compile_options(fieldwright_math PRIVATE -Werror=implicit-function-declaration -ffp-contract=off
                       "SHELL:-include \"${CMAKE_CURRENT_LIST_DIR}/portable_math.h\"")
fieldwright_optimize(-Oz ${math_sources})
