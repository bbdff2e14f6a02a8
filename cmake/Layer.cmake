# Compiles the sources of each folder as one unit, which takes a fifth of the time of compiling and linting them one by
# one. File-local names must therefore differ within a folder. A source with options of its own stays apart.
function(brisk_unite_folders target)
    get_target_property(sources ${target} SOURCES)
    foreach(source IN LISTS sources)
        cmake_path(ABSOLUTE_PATH source)
        cmake_path(GET source PARENT_PATH folder)
        cmake_path(GET folder FILENAME group)
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endforeach()
    set_target_properties(${target} PROPERTIES UNITY_BUILD ${BRISK_UNITY} UNITY_BUILD_MODE GROUP
                          UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")
endfunction()

# brisk_layer(<folder under src> [USES <target>...] [PRIVATE <target>...] [EXCLUDE <regex>])
#
# Makes the target brisk_<last part of folder> from every .cpp file below the folder. Its include path holds a link to
# that folder alone, so including a header of a layer that is not in USES fails to compile.
function(brisk_layer folder)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "EXCLUDE" "USES;PRIVATE")
    cmake_path(GET folder FILENAME name)
    set(source_dir ${PROJECT_SOURCE_DIR}/src/${folder})
    set(include_root ${PROJECT_BINARY_DIR}/layers/${name})

    cmake_path(GET folder PARENT_PATH parent)
    file(MAKE_DIRECTORY ${include_root}/${parent})
    file(CREATE_LINK ${source_dir} ${include_root}/${folder} SYMBOLIC)

    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${source_dir}/*.cpp)
    if(arg_EXCLUDE)
        list(FILTER sources EXCLUDE REGEX ${arg_EXCLUDE})
    endif()
    if(sources)
        add_library(brisk_${name} STATIC ${sources})
        brisk_unite_folders(brisk_${name})
        target_include_directories(brisk_${name} PUBLIC ${include_root})
        target_link_libraries(brisk_${name} PUBLIC ${arg_USES} PRIVATE ${arg_PRIVATE})
    else()
        add_library(brisk_${name} INTERFACE)
        target_include_directories(brisk_${name} INTERFACE ${include_root})
        target_link_libraries(brisk_${name} INTERFACE ${arg_USES})
    endif()
endfunction()
