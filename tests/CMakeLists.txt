find_package(GTest REQUIRED)
set(test_optimisation $<IF:$<BOOL:${BRISK_SANITIZE}>,-O0,-O1>)

# brisk_test(<folder under tests> <target>... [ARGUMENTS <word>...]): one program from every .cpp file below the folder.
function(brisk_test folder)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" ARGUMENTS)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/*.cpp)
    string(REPLACE "/" "_" name test_${folder})
    add_executable(${name} ${sources})
    brisk_unite_folders(${name})
    target_compile_options(${name} PRIVATE ${test_optimisation})
    target_include_directories(${name} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
    target_link_libraries(${name} PRIVATE ${arg_UNPARSED_ARGUMENTS} GTest::gtest_main GTest::gmock)
    add_test(NAME ${folder} COMMAND ${name} ${arg_ARGUMENTS})
endfunction()
brisk_test(trace brisk_trace)

add_library(test_support STATIC support/frames.cpp support/potentials.cpp support/programs.cpp support/samples.cpp
            support/listed_examples.cpp support/molecular_frames.cpp support/molecule_builder.cpp support/molecules.cpp)
brisk_unite_folders(test_support)
target_compile_options(test_support PRIVATE ${test_optimisation})
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_support PUBLIC brisk_engine GTest::gtest)

# PoCL takes some ten seconds to compile the kernels of a case, so all but one for each pipeline have a label.
set(first_on_opencl "*.TrajectoryFollowsTheReference/opencl_mixed:*.MolecularWater/opencl_mixed")
brisk_test(backend/common test_support brisk_gpu brisk_mpi ARGUMENTS --gtest_filter=-*opencl*)
add_test(NAME backend/common/opencl COMMAND test_backend_common --gtest_filter=${first_on_opencl})
foreach(shard RANGE 3)
    set(name backend/common/opencl_${shard})
    add_test(NAME ${name} COMMAND test_backend_common --gtest_filter=*opencl*-${first_on_opencl})
    set_tests_properties(${name} PROPERTIES LABELS slow ENVIRONMENT "GTEST_TOTAL_SHARDS=4;GTEST_SHARD_INDEX=${shard}")
endforeach()

find_program(MPIRUN mpirun)
if(BRISK_MPI AND MPIRUN)
    add_test(NAME backend/common/ranks COMMAND ${MPIRUN} --allow-run-as-root --oversubscribe -np 3
             $<TARGET_FILE:test_backend_common> --gtest_filter=*cpu*-*Scheme*:*Reproducible*:*Tolerant*)
    set_tests_properties(backend/common/ranks PROPERTIES PROCESSORS 3 LABELS slow)
endif()

brisk_test(model test_support)
brisk_test(physics test_support)

brisk_test(backend/cpu test_support brisk_cpu brisk_reference OpenMP::OpenMP_CXX)
get_target_property(instruction_sets brisk_cpu INSTRUCTION_SETS)
list(REMOVE_ITEM instruction_sets portable)
foreach(name ${instruction_sets})
    add_test(NAME backend/cpu/symbols_${name}
             COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DNAME=${name} "-DOBJECTS=$<TARGET_OBJECTS:brisk_cpu_${name}>"
                     -P ${CMAKE_CURRENT_SOURCE_DIR}/backend/cpu/shared_symbols.cmake)
endforeach()
brisk_test(backend/gpu brisk_gpu test_support)

find_package(rapidcheck REQUIRED)
brisk_test(base brisk_base rapidcheck)
brisk_test(io brisk_io rapidcheck)
brisk_test(frontend brisk_gromacs brisk_lammps rapidcheck)
target_compile_definitions(test_frontend PRIVATE BRISK_DOCS="${PROJECT_SOURCE_DIR}/docs"
                           BRISK_ZOO="${CMAKE_CURRENT_SOURCE_DIR}/frontend/gromacs/zoo")
set_tests_properties(base io frontend PROPERTIES ENVIRONMENT RC_PARAMS=seed=1)

find_program(PYTEST NAMES pytest-3 pytest REQUIRED)
set(pytest ${PYTEST} -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/cli)
set(slow_tests "test_ranks or test_examples or browser")
add_test(NAME cli COMMAND ${pytest} -k "not (${slow_tests})")
add_test(NAME cli/slow COMMAND ${pytest} -k ${slow_tests})
set_tests_properties(cli cli/slow PROPERTIES ENVIRONMENT "BRISK=$<TARGET_FILE:brisk>;PYTHONDONTWRITEBYTECODE=1")
set_tests_properties(cli PROPERTIES COST 100)
set_tests_properties(cli/slow PROPERTIES LABELS slow)
brisk_test(plan test_support)
brisk_test(engine test_support)

add_executable(example_argon ../examples/library/argon.cpp)
target_link_libraries(example_argon PRIVATE brisk::brisk)
add_test(NAME library COMMAND example_argon)
# The fluid's first shell, and its energy.
set_tests_properties(library PROPERTIES PASS_REGULAR_EXPRESSION "neighbours: 12\\.[0-9]+\nEnergy of an atom: -0\\.05")

if(BRISK_PYTHON)
    add_test(NAME python COMMAND ${Python_EXECUTABLE} -B -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/python)
    set_tests_properties(python PROPERTIES LABELS slow ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python)
endif()

if(BRISK_FUZZ)
    add_executable(fuzzer fuzz/parsers.cpp fuzz/mutations.cpp)
    target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
    target_link_libraries(fuzzer PRIVATE brisk_gromacs brisk_lammps)
    foreach(layer base io lammps gromacs)
        target_compile_options(brisk_${layer} PRIVATE -fsanitize=fuzzer-no-link)
    endforeach()

    # Under sanitizers the tests take five times as long, so this is a share of them: parsers, output and CPU kernels.
    add_custom_target(sanitized_tests DEPENDS brisk fuzzer test_base test_io test_backend_common)
    add_test(NAME fuzz COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/fuzz/fuzz.py ${PROJECT_BINARY_DIR} fuzzed 0)
    add_test(NAME backend/common/cpu COMMAND test_backend_common --gtest_filter=*cpu_mixed-*Tolerant*:*Scheme*:*RunKeepsItsPairs*:*EachPotentialAlone*)
    add_test(NAME cli/inputs COMMAND ${PYTEST} -q -p no:cacheprovider test_peer.py test_data_files.py test_gromacs_physics.py
             WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/cli)
    set_tests_properties(cli/inputs PROPERTIES ENVIRONMENT "BRISK=$<TARGET_FILE:brisk>;PYTHONDONTWRITEBYTECODE=1")
    set_tests_properties(base io fuzz backend/common/cpu cli/inputs PROPERTIES LABELS sanitized)
else()
    # So that it is compiled and linted everywhere.
    add_library(fuzzer OBJECT fuzz/parsers.cpp fuzz/mutations.cpp)
    target_compile_options(fuzzer PRIVATE -O0)
    target_link_libraries(fuzzer PRIVATE brisk_gromacs brisk_lammps)
endif()
