# Compiles a file of kernels into a header that holds their fatbin, as the array NAME_fatbin.

# What CMake would give nvcc for a CUDA source: the flags, host compiler and architectures.
function(viaduct_nvcc_flags result)
    string(TOUPPER "${CMAKE_BUILD_TYPE}" type)
    separate_arguments(flags NATIVE_COMMAND "${CMAKE_CUDA_FLAGS} ${CMAKE_CUDA_FLAGS_${type}}")
    list(PREPEND flags -forward-unknown-to-host-compiler)
    if(CMAKE_CUDA_HOST_COMPILER)
        list(APPEND flags -ccbin=${CMAKE_CUDA_HOST_COMPILER})
    endif()

    foreach(architecture ${CMAKE_CUDA_ARCHITECTURES})
        if(NOT architecture) # OFF leaves the choice to the flags
            continue()
        endif()
        string(REGEX REPLACE -.* "" number ${architecture})
        if(NOT number MATCHES ^[0-9])
            list(APPEND flags -arch=${architecture})
            continue()
        endif()
        if(NOT architecture MATCHES virtual)
            list(APPEND flags -gencode=arch=compute_${number},code=sm_${number})
        endif()
        if(NOT architecture MATCHES real)
            list(APPEND flags -gencode=arch=compute_${number},code=compute_${number})
        endif()
    endforeach()
    set(${result} ${flags} PARENT_SCOPE)
endfunction()

function(viaduct_embed_kernels target path)
    viaduct_nvcc_flags(flags)
    set(source ${PROJECT_SOURCE_DIR}/kernels/${path}.cu)
    cmake_path(GET path FILENAME name)
    add_custom_command(
        OUTPUT ${name}_fatbin.h
        COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} ${flags} -fatbin -std=c++17 -Xfatbin=-compress-all
                -I${PROJECT_SOURCE_DIR}/include -I${PROJECT_SOURCE_DIR}
                -MD -MF ${name}.d -MT ${name}_fatbin.h -o ${name}.fatbin ${source}
        COMMAND ${CMAKE_COMMAND} -DINPUT=${name}.fatbin -DOUTPUT=${name}_fatbin.h
                -DNAME=${name}_fatbin "-DTYPE=_Alignas(16) unsigned char"
                -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
        DEPENDS ${source}
        DEPFILE ${name}.d
        VERBATIM)
    target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${name}_fatbin.h)
    target_include_directories(${target} SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endfunction()
