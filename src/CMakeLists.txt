find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

# Each layer uses only layers above it.
brisk_layer(base USES fmt::fmt)
brisk_layer(physics USES brisk_base)
brisk_layer(model USES brisk_physics)
brisk_layer(trace USES brisk_physics)
brisk_layer(plan USES brisk_model PRIVATE FFTW::fftw3)

brisk_layer(backend/reference USES brisk_plan)
add_subdirectory(backend/cpu)
add_subdirectory(backend/gpu)

brisk_layer(io USES brisk_base PRIVATE ZLIB::ZLIB Threads::Threads)
target_include_directories(brisk_io SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
brisk_layer(engine USES brisk_plan PRIVATE brisk_reference brisk_cpu brisk_gpu OpenMP::OpenMP_CXX Threads::Threads)
brisk_layer(frontend/lammps USES brisk_engine brisk_io PRIVATE OpenMP::OpenMP_CXX)
brisk_layer(frontend/gromacs USES brisk_engine brisk_io PRIVATE OpenMP::OpenMP_CXX)

find_package(nlohmann_json REQUIRED)
brisk_layer(frontend/bench USES brisk_gromacs brisk_lammps PRIVATE nlohmann_json::nlohmann_json)
