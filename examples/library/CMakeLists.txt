# With Brisk installed: cmake -S . -B build && cmake --build build && build/argon
cmake_minimum_required(VERSION 3.22)
project(argon LANGUAGES CXX)

find_package(brisk REQUIRED)
add_executable(argon argon.cpp)
target_link_libraries(argon PRIVATE brisk::brisk)
