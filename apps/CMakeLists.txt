find_package(CLI11 REQUIRED)

add_executable(brisk main.cpp check.cpp info.cpp)
target_link_libraries(brisk PRIVATE brisk_bench brisk_gromacs brisk_lammps brisk_mpi brisk_report CLI11::CLI11)
if(NOT BRISK_SANITIZE)  # The sanitizer has an allocator of its own.
    target_sources(brisk PRIVATE allocation.cpp)
endif()
target_compile_definitions(brisk PRIVATE BRISK_VERSION="${PROJECT_VERSION}")
# CLI11 is slow to optimise, and runs once.
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0)
set_target_properties(brisk PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
