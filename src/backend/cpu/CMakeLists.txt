include(CheckCXXSourceRuns)

brisk_layer(backend/cpu USES brisk_domain PRIVATE OpenMP::OpenMP_CXX FFTW::fftw3 FFTW::fftw3f EXCLUDE /cpu/simd/)

# Only Highway's headers are used, so the program does not need its library.
find_path(HIGHWAY_INCLUDE_DIR hwy/highway.h REQUIRED)
file(GLOB simd_sources CONFIGURE_DEPENDS simd/*.cpp)
# These leave plain loops to the compiler, which unrolls and vectorises them only at this level.
set_property(SOURCE simd/lanes.cpp force_moments.cpp APPEND PROPERTY COMPILE_OPTIONS -O3)

# Compiles simd/ into the namespace brisk::cpu::<name>. It is optimised in every kind of build: a shared inline
# function that stayed out of line could be picked by the linker for processors that lack these instructions.
# `feature` tells whether this machine has the set; it is empty if every machine does. Sets come best first.
function(brisk_instruction_set name feature)
    if(BRISK_NATIVE_ONLY)
        get_target_property(better_sets brisk_cpu INSTRUCTION_SETS)
        if(better_sets)
            return()
        endif()
        if(feature)
            check_cxx_source_runs("int main() { return !__builtin_cpu_supports(\"${feature}\"); }" machine_has_${name})
            if(NOT machine_has_${name})
                return()
            endif()
        endif()
    endif()
    set_property(SOURCE instruction_sets.cpp APPEND PROPERTY COMPILE_DEFINITIONS BRISK_WITH_${name})
    set(target brisk_cpu_${name})
    add_library(${target} OBJECT ${simd_sources})
    target_include_directories(${target} PRIVATE ${PROJECT_BINARY_DIR}/layers/cpu)
    target_include_directories(${target} SYSTEM PRIVATE ${HIGHWAY_INCLUDE_DIR})
    target_link_libraries(${target} PRIVATE brisk_plan)
    target_compile_definitions(${target} PRIVATE BRISK_ISA=${name} HWY_DISABLE_PCLMUL_AES)
    target_compile_options(${target} PRIVATE -O2 -ffp-contract=fast -Wno-psabi ${ARGN})
    if(BRISK_SANITIZE)  # Those checks would make the kernels take minutes to compile.
        target_compile_options(${target} PRIVATE -fno-sanitize=undefined)
    endif()
    target_sources(brisk_cpu PRIVATE $<TARGET_OBJECTS:${target}>)
    set_property(TARGET brisk_cpu APPEND PROPERTY INSTRUCTION_SETS ${name})
endfunction()

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    set(avx2_flags -mavx2 -mfma -mf16c -mbmi -mbmi2 -mpopcnt)
    brisk_instruction_set(avx512 avx512vl -DHWY_COMPILE_ONLY_STATIC ${avx2_flags}
                          -mavx512f -mavx512cd -mavx512vl -mavx512dq -mavx512bw)
    brisk_instruction_set(avx2 avx2 -DHWY_COMPILE_ONLY_STATIC ${avx2_flags})
    brisk_instruction_set(sse4 sse4.2 -DHWY_COMPILE_ONLY_STATIC -msse4.2 -mpopcnt)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
    # Highway declares its NEON functions with the cryptography extension, though those used here do not need it.
    brisk_instruction_set(neon "" -DHWY_COMPILE_ONLY_STATIC -march=armv8-a+crypto)
endif()
# Highway avoids its emulated vectors under g++ 12.2 for a fault in integer products, which are not used here.
brisk_instruction_set(portable "" -DHWY_COMPILE_ONLY_EMU128 -DHWY_BROKEN_EMU128=0)
