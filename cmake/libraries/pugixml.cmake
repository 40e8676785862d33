fieldwright_fetch(pugixml VERSION 1.14 DEBIAN pugixml
                  URL https://github.com/zeux/pugixml/archive/refs/tags/v1.14.tar.gz
                  SHA256 610f98375424b5614754a6f34a491adbddaaec074e9044577d965160ec103d2e)
add_library(fieldwright_pugixml STATIC "${pugixml_SOURCES}/src/pugixml.cpp")
target_include_directories(fieldwright_pugixml SYSTEM PUBLIC "${pugixml_SOURCES}/src")
target_compile_definitions(fieldwright_pugixml PUBLIC PUGIXML_NO_XPATH PUGIXML_NO_STL PUGIXML_NO_EXCEPTIONS)
list(APPEND fieldwright_libraries fieldwright_pugixml)
