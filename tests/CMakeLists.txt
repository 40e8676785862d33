fieldwright_fetch(doctest VERSION 2.4.11 DEBIAN doctest
                  URL https://github.com/doctest/doctest/archive/refs/tags/v2.4.11.tar.gz
                  SHA256 632ed2c05a7f53fa961381497bf8069093f0d6628c5f26286161fbd32a560186)

# A program that may use the core's internal headers.
function(fieldwright_program name)
  add_executable(${name} ${ARGN})
  target_include_directories(${name} PRIVATE "${PROJECT_SOURCE_DIR}/core/src" "${PROJECT_SOURCE_DIR}/tests/native")
  target_link_libraries(${name} PRIVATE fieldwright::core fieldwright_simdjson fieldwright_pugixml fieldwright_pcre2)
  fieldwright_warnings(${name})
endfunction()

find_package(Threads REQUIRED)
file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS native/*.cpp)
fieldwright_program(fieldwright_tests ${test_sources})
target_include_directories(fieldwright_tests SYSTEM PRIVATE "${doctest_SOURCES}" "${doctest_SOURCES}/doctest")
target_link_libraries(fieldwright_tests PRIVATE Threads::Threads)
# A definition for this one file keeps the others cacheable across checkouts.
set_source_files_properties(native/support/files.cpp PROPERTIES
                            COMPILE_DEFINITIONS FIELDWRIGHT_ROOT="${PROJECT_SOURCE_DIR}")
set_target_properties(fieldwright_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
set_source_files_properties(native/main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_test(NAME fieldwright_tests COMMAND fieldwright_tests)

fieldwright_program(fieldwright_native tools/native.cpp)
fieldwright_program(fieldwright_outcomes EXCLUDE_FROM_ALL tools/outcomes.cpp native/support/case.cpp
                    native/support/files.cpp)
fieldwright_program(fieldwright_describe EXCLUDE_FROM_ALL tools/describe.cpp)
