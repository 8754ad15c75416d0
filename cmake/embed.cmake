# Embeds a file in a target as a C array, which every compiler accepts at any size.

# Run as a script, this writes the header: INPUT's bytes and a zero, as the array NAME of TYPE.
if(CMAKE_SCRIPT_MODE_FILE)
    file(READ ${INPUT} digits HEX)
    # Each match is slow, so one takes eight bytes. The last few bytes go one by one.
    string(LENGTH "${digits}" length)
    math(EXPR whole "${length} / 16 * 16")
    string(SUBSTRING "${digits}" 0 ${whole} rows)
    string(SUBSTRING "${digits}" ${whole} -1 rest)
    string(REGEX REPLACE "(..)(..)(..)(..)(..)(..)(..)(..)"
           "0x\\1,0x\\2,0x\\3,0x\\4,0x\\5,0x\\6,0x\\7,0x\\8,\n" rows "${rows}")
    string(REGEX REPLACE "(..)" "0x\\1," rest "${rest}")
    file(WRITE ${OUTPUT} "static const ${TYPE} ${NAME}[] = {\n${rows}${rest}0};\n")
    return()
endif()

# Lets the target's sources include "generated/NAME.h", which defines the array `name` of `type`:
# the file's bytes, then a zero. Call it from the folder that made the target.
function(viaduct_embed_file target file name type)
    set(header ${CMAKE_CURRENT_BINARY_DIR}/generated/${name}.h)
    add_custom_command(
        OUTPUT ${header}
        COMMAND ${CMAKE_COMMAND} -DINPUT=${file} -DOUTPUT=${header} -DNAME=${name} -DTYPE=${type}
                -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
        DEPENDS ${file} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
        VERBATIM)
    target_sources(${target} PRIVATE ${header})
    get_target_property(kind ${target} TYPE)
    if(NOT kind STREQUAL INTERFACE_LIBRARY)
        target_include_directories(${target} SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
    endif()
endfunction()
