# Each shader becomes two headers. points.vert gives SPIR-V for Vulkan as points_vert, in
# points_vert.h, and its text for OpenGL as points_vert_source, in points_vert_source.h.

find_program(VIADUCT_GLSLANG NAMES glslangValidator glslang HINTS $ENV{VULKAN_SDK}/bin REQUIRED)

foreach(shader glow.comp points.frag points.vert spheres.frag spheres.vert)
    string(REPLACE . _ name ${shader})
    add_custom_command(
        OUTPUT ${name}.h ${name}_source.h
        COMMAND ${CMAKE_COMMAND} -DINPUT=${CMAKE_CURRENT_SOURCE_DIR}/${shader} -DNAME=${name}_source
                -DOUTPUT=${name}_source.h -DTYPE=char -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
        COMMAND ${VIADUCT_GLSLANG} --quiet -V --vn ${name} -o ${name}.h
                ${CMAKE_CURRENT_SOURCE_DIR}/${shader}
        DEPENDS ${shader})
    list(APPEND headers ${CMAKE_CURRENT_BINARY_DIR}/${name}.h)
endforeach()

add_library(viaduct_shaders INTERFACE ${headers})
target_include_directories(viaduct_shaders SYSTEM INTERFACE ${CMAKE_CURRENT_BINARY_DIR})
