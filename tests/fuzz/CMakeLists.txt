add_library(viaduct_fuzz_entry OBJECT fuzz_files.c)
viaduct_configure(viaduct_fuzz_entry)

find_program(VIADUCT_CLANG NAMES clang)
if(NOT VIADUCT_CLANG OR NOT VIADUCT_SANITIZE MATCHES address)
    return()
endif()

# libFuzzer comes with Clang, so the readers are compiled again, by hand, for it.
get_target_property(sources viaduct_io_objects SOURCES)
list(TRANSFORM sources PREPEND src/io/)
list(APPEND sources tests/fuzz/fuzz_files.c src/base/descriptor.c src/base/error.c src/base/hash.c
     src/base/saved_message.c src/base/text.c src/os/posix/clock.c src/os/posix/file.c
     src/os/posix/mutex.c src/os/posix/system.c src/os/posix/thread.c src/os/posix/utf16.c)
set(definitions $<TARGET_PROPERTY:viaduct_io_objects,COMPILE_DEFINITIONS>)
set(folders $<TARGET_PROPERTY:viaduct_io_objects,INCLUDE_DIRECTORIES>)
set(sanitizers address,undefined -fno-sanitize-recover=all)

foreach(source ${sources})
    string(MAKE_C_IDENTIFIER ${source} object)
    add_custom_command(OUTPUT ${object}.o DEPENDS ${PROJECT_SOURCE_DIR}/${source} DEPFILE ${object}.d
        COMMAND ${VIADUCT_CLANG} -g -O1 -fsanitize=fuzzer-no-link,${sanitizers}
                "-D$<JOIN:${definitions},;-D>" "-I$<JOIN:${folders},;-I>"
                -MD -c ${PROJECT_SOURCE_DIR}/${source} -o ${object}.o
        COMMAND_EXPAND_LISTS VERBATIM)
    list(APPEND objects ${object}.o)
endforeach()

# The readers' own libraries are files, targets or plain names.
get_target_property(linked viaduct_io_objects LINK_LIBRARIES)
foreach(library ${linked})
    if(TARGET ${library})
        get_target_property(type ${library} TYPE)
        if(type STREQUAL INTERFACE_LIBRARY)
            set(library $<TARGET_PROPERTY:${library},INTERFACE_LINK_LIBRARIES>)
        else()
            set(library $<TARGET_LINKER_FILE:${library}>)
        endif()
    elseif(NOT IS_ABSOLUTE ${library})
        set(library -l${library})
    endif()
    list(APPEND libraries ${library})
endforeach()

add_custom_command(OUTPUT fuzz_files DEPENDS ${objects} COMMAND_EXPAND_LISTS VERBATIM
    COMMAND ${VIADUCT_CLANG} --driver-mode=g++ -fsanitize=fuzzer,${sanitizers} ${objects}
            "${libraries}" -o fuzz_files)
add_custom_target(viaduct_fuzzer ALL DEPENDS fuzz_files)

list(APPEND environment VIADUCT_FUZZER=${CMAKE_CURRENT_BINARY_DIR}/fuzz_files)
viaduct_test(fuzz ${VIADUCT_PYTEST} -q -rs -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR})
