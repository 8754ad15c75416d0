# The settings that every target of the project shares.

set(viaduct_warnings -Wall -Wextra -Wconversion)
if(VIADUCT_WERROR)
    list(APPEND viaduct_warnings -Werror)
endif()
list(JOIN viaduct_warnings , viaduct_host_warnings)

# The C files of some folders, and of the folders inside them.
function(viaduct_find_sources result)
    list(TRANSFORM ARGN APPEND /*.c)
    file(GLOB_RECURSE sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS ${ARGN})
    set(${result} ${sources} PARENT_SCOPE)
endfunction()

function(viaduct_configure target)
    set_target_properties(${target} PROPERTIES
        C_STANDARD 11 C_EXTENSIONS OFF CUDA_STANDARD 17 CUDA_RUNTIME_LIBRARY None
        POSITION_INDEPENDENT_CODE ON LINKER_LANGUAGE C
        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
    target_include_directories(${target} PRIVATE
        ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR})
    target_include_directories(${target} SYSTEM PRIVATE
        ${VIADUCT_VULKAN_HEADERS} ${viaduct_opengl_headers})
    target_compile_definitions(${target} PRIVATE _GNU_SOURCE ${viaduct_glad_names})
    target_compile_options(${target} PRIVATE
        "$<$<COMPILE_LANGUAGE:C,CXX>:${viaduct_warnings}>"
        "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=${viaduct_host_warnings}>")

    # The tests interpose on drivers' functions, so their own symbols stay visible.
    file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
    if(NOT folder MATCHES ^tests)
        set_target_properties(${target} PROPERTIES C_VISIBILITY_PRESET hidden)
    endif()
    if(VIADUCT_WITH_CUDA)
        target_compile_definitions(${target} PRIVATE VIA_WITH_CUDA)
        target_include_directories(${target} SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
    endif()
    if(VIADUCT_SANITIZE)
        set(sanitizers -fsanitize=${VIADUCT_SANITIZE} -fno-sanitize-recover=all)
        target_compile_options(${target} PRIVATE
            "$<$<COMPILE_LANGUAGE:C,CXX>:${sanitizers};-fno-omit-frame-pointer>")
        target_link_options(${target} PRIVATE ${sanitizers})
        get_target_property(type ${target} TYPE)
        if(type STREQUAL EXECUTABLE)
            target_sources(${target} PRIVATE ${PROJECT_SOURCE_DIR}/tests/keep_loaded.c)
        endif()
    endif()
endfunction()

# A shared library that exports what its headers mark, and nothing from the archives linked into it.
function(viaduct_shared_library target)
    add_library(${target} SHARED ${ARGN})
    add_library(viaduct::${target} ALIAS ${target})
    viaduct_configure(${target})
    set_target_properties(${target} PROPERTIES
        VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR} INSTALL_RPATH $ORIGIN)
    target_link_options(${target} PRIVATE LINKER:--exclude-libs=ALL LINKER:--no-undefined)
    target_include_directories(${target} INTERFACE
        $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
        $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
endfunction()
