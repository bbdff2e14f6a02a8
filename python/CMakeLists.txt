find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(_core NB_SUPPRESS_WARNINGS bindings.cpp)
target_link_libraries(_core PRIVATE brisk_api)
target_compile_options(nanobind-static PRIVATE -w)

if(SKBUILD)
    install(TARGETS _core DESTINATION briskmd COMPONENT wheel)
    install(TARGETS brisk DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT wheel)
else()
    # With this folder on PYTHONPATH, the package runs from the build.
    set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY briskmd)
    file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/briskmd)
    file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} briskmd/*.py)
    foreach(file IN LISTS files)
        file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${file} ${CMAKE_CURRENT_BINARY_DIR}/${file} SYMBOLIC)
    endforeach()
endif()
