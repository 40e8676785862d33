# Unicode normalisation for the native host. In WebAssembly, JavaScript supplies it.
if(NOT EMSCRIPTEN)
  fieldwright_fetch(utf8proc VERSION 2.9.0 DEBIAN utf8proc
                    URL https://github.com/JuliaStrings/utf8proc/archive/refs/tags/v2.9.0.tar.gz
                    SHA256 18c1626e9fc5a2e192311e36b3010bfc698078f692888940f1fa150547abb0c1)
  add_library(fieldwright_utf8proc STATIC "${utf8proc_SOURCES}/utf8proc.c")
  target_include_directories(fieldwright_utf8proc SYSTEM PUBLIC "${utf8proc_SOURCES}")
  target_compile_definitions(fieldwright_utf8proc PUBLIC UTF8PROC_STATIC)
  if(FIELDWRIGHT_SANITIZE)
    # To measure a result it adds to a null pointer, which it never follows.
    target_compile_options(fieldwright_utf8proc PRIVATE -fno-sanitize=pointer-overflow)
  endif()
  list(APPEND fieldwright_libraries fieldwright_utf8proc)
endif()
