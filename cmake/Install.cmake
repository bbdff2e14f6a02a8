# The shared library, and what `cmake --install` and `cpack` hold: it, its headers and the program.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# Only what the headers mark is visible, so the layers' own names cannot clash with a user's.
add_library(brisk_library SHARED $<TARGET_OBJECTS:brisk_api>)
target_link_libraries(brisk_library PRIVATE brisk_api)
target_include_directories(brisk_library INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                           $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(brisk_library INTERFACE cxx_std_20)
set_target_properties(brisk_library PROPERTIES OUTPUT_NAME brisk EXPORT_NAME brisk VERSION ${PROJECT_VERSION}
                      SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
add_library(brisk::brisk ALIAS brisk_library)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/brisk)
write_basic_package_version_file(briskConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(TARGETS brisk)
install(TARGETS brisk_library EXPORT brisk)
install(DIRECTORY include/brisk TYPE INCLUDE)
install(EXPORT brisk NAMESPACE brisk:: FILE briskConfig.cmake DESTINATION ${package_dir})
install(FILES ${PROJECT_BINARY_DIR}/briskConfigVersion.cmake DESTINATION ${package_dir})
install(FILES README.md LICENSE TYPE DOC)
install(DIRECTORY docs examples TYPE DOC)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Brisk project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Molecular dynamics on GPUs and CPUs, from LAMMPS scripts and GROMACS inputs")
set(CPACK_PACKAGE_DESCRIPTION "The program brisk, and its C++ library for neighbour lists, forces and simulations.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "ocl-icd-libopencl1, openmpi-bin")
include(CPack)
