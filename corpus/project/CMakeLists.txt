cmake_minimum_required(VERSION 3.18)
project(sums C CXX)

add_library(checksum checksum.c)
add_executable(sums main.cpp)
target_link_libraries(sums checksum)
