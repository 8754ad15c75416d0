# libFuzzer comes with Clang, so the readers are compiled again, by hand, for it.
add_library(viaduct_fuzz_entry OBJECT fuzz_particles.c)
viaduct_configure(viaduct_fuzz_entry)
target_link_libraries(viaduct_fuzz_entry PRIVATE viaduct_files)

find_program(VIADUCT_CLANG NAMES clang)
if(NOT VIADUCT_CLANG OR NOT VIADUCT_SANITIZE MATCHES address)
    return()
endif()

get_target_property(sources viaduct_files SOURCES)
list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/demos/)
list(APPEND sources ${CMAKE_CURRENT_SOURCE_DIR}/fuzz_particles.c
     ${PROJECT_SOURCE_DIR}/src/base/error.c ${PROJECT_SOURCE_DIR}/src/base/text.c
     ${PROJECT_SOURCE_DIR}/src/os/posix/file.c)
add_custom_command(OUTPUT fuzz_particles DEPENDS ${sources} viaduct_files
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    COMMAND ${VIADUCT_CLANG} -g -O1 -D_GNU_SOURCE -Iinclude -Isrc -I. ${sources}
            -lm -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all
            -o ${CMAKE_CURRENT_BINARY_DIR}/fuzz_particles)
add_custom_target(viaduct_fuzzer ALL DEPENDS fuzz_particles)

list(APPEND environment VIADUCT_FUZZER=${CMAKE_CURRENT_BINARY_DIR}/fuzz_particles)
viaduct_test(fuzz ${VIADUCT_PYTEST} -q -rs -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR})
