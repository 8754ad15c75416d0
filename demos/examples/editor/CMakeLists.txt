find_package(glfw3 3.3 REQUIRED)
enable_language(CXX)

add_executable(example_editor gpu.cpp kernels.cu main.cpp renderer.cpp swapchain.cpp)
viaduct_configure(example_editor)
set_target_properties(example_editor PROPERTIES
    CXX_STANDARD 20 CXX_EXTENSIONS OFF LINKER_LANGUAGE CXX
    RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/..)
target_compile_options(example_editor PRIVATE
    $<$<COMPILE_LANGUAGE:CXX>:-Wno-missing-field-initializers>)
target_include_directories(example_editor SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(example_editor PRIVATE viaduct PkgConfig::viaduct_imgui glfw ${VIADUCT_VULKAN_LOADER})

if(VIADUCT_WITH_CUDA)
    target_link_libraries(example_editor PRIVATE CUDA::cudart_static)
else()
    set_source_files_properties(kernels.cu PROPERTIES LANGUAGE CXX)
endif()

file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/generated)
foreach(shader land.frag land.vert ui.frag ui.vert)
    string(REPLACE . _ name ${shader})
    set(source ${CMAKE_CURRENT_SOURCE_DIR}/shaders/${shader})
    set(header ${CMAKE_CURRENT_BINARY_DIR}/generated/${name}.h)
    add_custom_command(
        OUTPUT ${header}
        COMMAND ${VIADUCT_GLSLANG} --quiet -V --vn ${name} -o ${header} ${source}
        DEPENDS ${source})
    target_sources(example_editor PRIVATE ${header})
endforeach()
