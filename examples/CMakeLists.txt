# Builds the example against an installed peep.
cmake_minimum_required(VERSION 3.18)
project(peep_example C)

find_package(peep 0.1 REQUIRED)
add_executable(optimize optimize.c)
target_link_libraries(optimize peep::peep)
