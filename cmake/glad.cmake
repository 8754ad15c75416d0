# Generates the OpenGL loader with glad 2, offline, and sets viaduct_glad_folder.

foreach(candidate ${Python_EXECUTABLE} python3 /usr/bin/python3)
    if(NOT VIADUCT_GLAD_PYTHON)
        execute_process(COMMAND ${candidate} -c "import glad.generator.c"
                        RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
        if(NOT failed)
            set(VIADUCT_GLAD_PYTHON ${candidate})
        endif()
    endif()
endforeach()
if(NOT VIADUCT_GLAD_PYTHON)
    message(FATAL_ERROR "Viaduct needs glad 2: install python3-glad, or 'pip install glad2'")
endif()

set(viaduct_glad_folder ${PROJECT_BINARY_DIR}/glad)
set(viaduct_gl_extensions
    GL_ARB_buffer_storage GL_ARB_compressed_texture_pixel_storage GL_ARB_copy_image
    GL_ARB_direct_state_access GL_ARB_texture_view
    GL_EXT_memory_object GL_EXT_memory_object_fd GL_EXT_memory_object_win32 GL_EXT_semaphore
    GL_EXT_semaphore_fd GL_EXT_semaphore_win32 GL_NV_timeline_semaphore)
list(JOIN viaduct_gl_extensions , viaduct_gl_extensions)

if(${CMAKE_CURRENT_LIST_FILE} IS_NEWER_THAN ${viaduct_glad_folder}/src/gl.c)
    execute_process(
        COMMAND ${VIADUCT_GLAD_PYTHON} -m glad --quiet --reproducible --api gl:core=4.5
                --extensions ${viaduct_gl_extensions} --out-path ${viaduct_glad_folder} c --mx
        COMMAND_ERROR_IS_FATAL ANY)
endif()

# The generated functions get our prefix, so that a static link leaves an engine's glad alone.
set(viaduct_glad_names
    gladLoadGLContext=via_glad_load gladLoadGLContextUserPtr=via_glad_load_with_pointer)
add_library(viaduct_glad OBJECT ${viaduct_glad_folder}/src/gl.c)
set_target_properties(viaduct_glad PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
target_include_directories(viaduct_glad PRIVATE ${viaduct_glad_folder}/include)
target_compile_definitions(viaduct_glad PRIVATE
    ${viaduct_glad_names} malloc=via_glad_allocate free=via_glad_free)
