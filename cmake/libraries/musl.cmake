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
                       "SHELL:-include \"${CMAKE_CURRENT_LIST_DIR}/../portable_math.h\"")
fieldwright_optimize(-Oz ${math_sources})
list(APPEND fieldwright_libraries fieldwright_math)
