cmake_minimum_required(VERSION 3.21)
project(fieldwright_example LANGUAGES CXX)

# In your own project, this is the path to a checkout of Fieldwright.
add_subdirectory(../.. fieldwright)

add_executable(orders orders.cpp)
target_link_libraries(orders PRIVATE fieldwright::core)
