# BRISK_SANITIZE builds everything with AddressSanitizer and UndefinedBehaviorSanitizer. With clang, the layers that
# parse also tell libFuzzer what they cover, and tests/fuzz is built.

if(BRISK_SANITIZE)
    set(CMAKE_CXX_FLAGS_RELEASE "-O1 -g1")
    add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_compile_definitions(_GLIBCXX_ASSERTIONS)
    add_link_options(-fsanitize=address,undefined)
    if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
        set(BRISK_FUZZ ON)
    endif()
endif()
