file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" src/*.cpp)
if(EMSCRIPTEN)
  list(FILTER sources EXCLUDE REGEX "^src/host/")
endif()

# The table kPacks: the kernel, and each folder of src/packs, whose pack.cpp describes it as kFolderNamePack.
file(GLOB pack_files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/src/packs" src/packs/*/pack.cpp)
foreach(file kernel/pack.cpp ${pack_files})
  cmake_path(GET file PARENT_PATH folder)
  string(REPLACE "-" ";" words "${folder}")
  set(symbol k)
  foreach(word IN LISTS words)
    string(SUBSTRING "${word}" 0 1 initial)
    string(SUBSTRING "${word}" 1 -1 rest)
    string(TOUPPER "${initial}" initial)
    string(APPEND symbol "${initial}${rest}")
  endforeach()
  string(APPEND declarations "extern const Pack ${symbol}Pack;\n")
  string(APPEND addresses "&${symbol}Pack, ")
endforeach()
configure_file(packs.cpp.in packs.cpp)
list(APPEND sources "${CMAKE_CURRENT_BINARY_DIR}/packs.cpp")

# The shipped wasm is optimised for speed where every record passes, for both where many do, and else for size.
set(hot_files
    kernel/base/arena kernel/base/buffer kernel/base/input_buffer kernel/base/key_index
    kernel/engine/engine kernel/engine/pipeline kernel/engine/source
    kernel/formats/json/line_reader
    kernel/json/layout_reader kernel/json/parser kernel/json/writer
    kernel/number/short_decimal
    kernel/record/cells
    kernel/runtime/call_node kernel/runtime/comparison kernel/runtime/edits kernel/runtime/json_selection
    kernel/runtime/operator_nodes kernel/runtime/path_node kernel/runtime/value_nodes
    kernel/value/projection kernel/value/value kernel/value/workspace
    packs/csv/rows packs/csv/shortcut
    packs/record-sets/group/aggregate packs/record-sets/group/collector packs/record-sets/group/totals
    packs/record-sets/join packs/record-sets/references/index packs/record-sets/references/records
    packs/record-sets/nest/collector packs/record-sets/nest/tree packs/record-sets/sort/key_bytes
    packs/record-sets/sort/radix_sort packs/record-sets/sort/runs packs/record-sets/sort/sorter
    packs/record-sets/storage/key_table packs/record-sets/storage/packed_origins
    packs/record-sets/storage/packed_values
    packs/reports/window packs/reports/window/running
    packs/schema/text_formats packs/schema/validator
    packs/time/fixed_layout packs/time/functions packs/time/read packs/time/write
    packs/xlsx-writer/cells
    packs/xlsx/cell_text packs/xlsx/sheet
    packs/xml/capture packs/xml/element_writer packs/xml/scanner packs/xml/values
    packs/xsd/simple_type packs/xsd/validator packs/xsd/validator_content)
set(warm_files
    kernel/base/json_tokens kernel/base/utf8
    kernel/formats/json/document_reader kernel/formats/json/extent kernel/formats/json/output
    kernel/formats/json/record_boundary
    kernel/functions/convert kernel/functions/number kernel/functions/ordering kernel/functions/presence
    kernel/json/layouts kernel/json/structural_index
    kernel/number/arithmetic kernel/number/decimal kernel/number/parse
    kernel/record/compare kernel/record/copy
    kernel/runtime/accumulation kernel/runtime/membership_node kernel/runtime/routine_nodes kernel/runtime/spool
    kernel/steps/branch_steps kernel/steps/guards kernel/steps/lookalikes kernel/steps/move_steps kernel/steps/moves
    kernel/xml/characters
    packs/csv/cell_writer packs/csv/held_rows packs/csv/reader packs/csv/row_feed packs/csv/separated_reader
    packs/csv/table/header packs/csv/table/total_row packs/csv/text_input
    packs/fixed/field_text packs/fixed/input packs/fixed/output
    packs/record-sets/group/batch packs/record-sets/limit_and_distinct packs/record-sets/output_totals
    packs/record-sets/references/reader packs/record-sets/sort
    packs/reports/pivot/collector packs/reports/window/collector packs/reports/within
    packs/schema/checkpoints
    packs/time/fields packs/time/named_format
    packs/xlsx-writer/sheet_writer packs/xlsx-writer/workbook_writer
    packs/xlsx/part packs/xlsx/table
    packs/xml/start_tag
    packs/xsd/input_check packs/xsd/particle packs/xsd/pattern packs/xsd/primitives packs/xsd/times)

add_library(fieldwright_core STATIC)
add_library(fieldwright::core ALIAS fieldwright_core)
target_include_directories(fieldwright_core PUBLIC include)
target_compile_features(fieldwright_core PUBLIC cxx_std_20)
target_link_libraries(fieldwright_core PRIVATE ${fieldwright_libraries})
if(EMSCRIPTEN)
  target_compile_definitions(fieldwright_core PUBLIC FIELDWRIGHT_NO_DOCS)
  target_link_options(fieldwright_core PUBLIC -fwasm-exceptions)
endif()

function(fieldwright_core_part name level)
  add_library(${name} OBJECT ${ARGN})
  target_sources(fieldwright_core PRIVATE $<TARGET_OBJECTS:${name}>)
  target_include_directories(${name} PRIVATE include ${fieldwright_source_roots})
  # A fused multiply-add would make doubles differ between platforms.
  target_compile_options(${name} PRIVATE -ffp-contract=off)
  target_link_libraries(${name} PRIVATE ${fieldwright_libraries})
  fieldwright_warnings(${name})
  if(EMSCRIPTEN)
    target_compile_definitions(${name} PRIVATE FIELDWRIGHT_NO_DOCS)
    target_compile_options(${name} PRIVATE $<$<CONFIG:Release>:${level}>)
    target_precompile_headers(${name} PRIVATE <algorithm> <array> <memory> <optional> <span> <string> <vector>)
  endif()
  # Each folder compiles as one unit, in a fraction of the time. So private names must be unique in it.
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS ARGN)
    cmake_path(GET source PARENT_PATH folder)
    string(REPLACE "${CMAKE_CURRENT_BINARY_DIR}" generated folder "${folder}")
    string(MAKE_C_IDENTIFIER "${folder}" folder)
    set_source_files_properties("${source}" PROPERTIES UNITY_GROUP "${folder}")
  endforeach()
endfunction()

if(EMSCRIPTEN)
  foreach(part hot warm)
    foreach(name IN LISTS ${part}_files)
      if(NOT "src/${name}.cpp" IN_LIST sources)
        message(FATAL_ERROR "${part}_files lists ${name}, but there is no core/src/${name}.cpp")
      endif()
      list(APPEND ${part} "src/${name}.cpp")
    endforeach()
  endforeach()
  list(REMOVE_ITEM sources ${hot} ${warm})
  set_source_files_properties(src/kernel/json/structural_index.cpp PROPERTIES COMPILE_OPTIONS "${fieldwright_drop_virtuals}")
  # Of a template that is not inlined, the linker keeps the first copy. So the smallest comes first.
  fieldwright_core_part(fieldwright_cold -Oz ${sources})
  fieldwright_core_part(fieldwright_warm -Os ${warm})
  fieldwright_core_part(fieldwright_hot -O2 ${hot})
else()
  fieldwright_core_part(fieldwright_objects "" ${sources})
endif()
