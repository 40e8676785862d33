# The libraries that the core links. They are compiled from source, as no binary package serves wasm.
include("${CMAKE_CURRENT_LIST_DIR}/fetch.cmake")

# Each adds its target to fieldwright_libraries.
file(GLOB library_files CONFIGURE_DEPENDS "${CMAKE_CURRENT_LIST_DIR}/libraries/*.cmake")
foreach(file IN LISTS library_files)
  include("${file}")
endforeach()
