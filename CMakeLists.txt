cmake_minimum_required(VERSION 3.22)
project(brisk VERSION 0.1.0 LANGUAGES CXX)

option(BRISK_TESTS "Build the tests" OFF)
option(BRISK_NATIVE_ONLY "Build the CPU kernels only for the best instruction set of this machine" OFF)
option(BRISK_UNITY "Compile the sources of each folder as one unit" ON)
option(BRISK_SANITIZE "Build with address and undefined-behaviour sanitizers; with clang, also the fuzzer" OFF)
option(BRISK_WERROR "Treat warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
include(cmake/Sanitizers.cmake)
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -Wno-missing-braces -fno-math-errno
                    $<$<BOOL:${BRISK_WERROR}>:-Werror>)

find_package(fmt REQUIRED)
find_package(OpenMP REQUIRED)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)

find_path(FFTW_INCLUDE_DIR fftw3.h REQUIRED)
foreach(name fftw3 fftw3f)
    find_library(${name}_LIBRARY ${name} REQUIRED)
    add_library(FFTW::${name} UNKNOWN IMPORTED)
    set_target_properties(FFTW::${name} PROPERTIES IMPORTED_LOCATION ${${name}_LIBRARY}
                                                   INTERFACE_INCLUDE_DIRECTORIES ${FFTW_INCLUDE_DIR})
endforeach()

include(cmake/Layer.cmake)
add_subdirectory(src)
add_subdirectory(apps)

if(BRISK_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
