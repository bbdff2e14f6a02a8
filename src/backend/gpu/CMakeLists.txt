find_path(OPENCL_INCLUDE_DIR CL/cl.h REQUIRED)

brisk_layer(backend/gpu USES brisk_plan brisk_trace PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
target_include_directories(brisk_gpu SYSTEM PRIVATE ${OPENCL_INCLUDE_DIR} ${XXHASH_INCLUDE_DIR})

# Kernels are compiled at run time, so their text goes into the binary.
file(GLOB_RECURSE kernel_files CONFIGURE_DEPENDS kernels/*)
list(APPEND kernel_files ${PROJECT_SOURCE_DIR}/src/physics/random/philox.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${kernel_files})
set(entries "")
foreach(file IN LISTS kernel_files)
    string(REGEX REPLACE "^.*/(kernels|physics)/" "" name ${file})
    file(READ ${file} text)
    string(APPEND entries "{\"${name}\", R\"kernel(${text})kernel\"},\n")
endforeach()
configure_file(kernel_files.cpp.in kernel_files.cpp @ONLY)
target_sources(brisk_gpu PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/kernel_files.cpp)
