# Each shader becomes a header that holds its SPIR-V: points.vert gives points_vert in points_vert.h.

find_program(VIADUCT_GLSLANG NAMES glslangValidator glslang HINTS $ENV{VULKAN_SDK}/bin REQUIRED)

foreach(shader glow.comp points.frag points.vert)
    string(REPLACE . _ name ${shader})
    add_custom_command(
        OUTPUT ${name}.h
        COMMAND ${VIADUCT_GLSLANG} --quiet -V --vn ${name} -o ${name}.h
                ${CMAKE_CURRENT_SOURCE_DIR}/${shader}
        DEPENDS ${shader})
    list(APPEND headers ${CMAKE_CURRENT_BINARY_DIR}/${name}.h)
endforeach()

add_library(viaduct_shaders INTERFACE ${headers})
target_include_directories(viaduct_shaders SYSTEM INTERFACE ${CMAKE_CURRENT_BINARY_DIR})
