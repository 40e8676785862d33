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
function(fieldwright_patch_matcher pattern replacement)
  if(NOT matcher MATCHES "${pattern}")
    message(FATAL_ERROR "pcre2_match.c no longer holds '${pattern}', which this build patches")
  endif()
  string(REGEX REPLACE "${pattern}" "${replacement}" matcher "${matcher}")
  set(matcher "${matcher}" PARENT_SCOPE)
endfunction()
fieldwright_patch_matcher("BOOL utf = \\(mb->poptions & PCRE2_UTF\\) != 0" "BOOL utf = TRUE")
fieldwright_patch_matcher("mb->partial (!= 0|== 0|> 1)" "0 \\1")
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
list(APPEND fieldwright_libraries fieldwright_pcre2)
