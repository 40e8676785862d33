# cmake -P this file: fetches the JSON Schema Test Suite, and prints its folder.
cmake_minimum_required(VERSION 3.21)
include("${CMAKE_CURRENT_LIST_DIR}/../../../cmake/fetch.cmake")
fieldwright_fetch(json_schema_test_suite VERSION 2.0.0 DEBIAN json-schema-test-suite
                  URL https://github.com/json-schema-org/JSON-Schema-Test-Suite/archive/refs/tags/2.0.0.tar.gz
                  SHA256 a25820cc7a1f99c63ab137c5b1b7524bceda048854030d21562a1bd8df785bca)
message(STATUS "Folder: ${json_schema_test_suite_SOURCES}")
