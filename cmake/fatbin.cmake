# Compiles a file of kernels into a fatbin: the array NAME_fatbin, in "generated/NAME_fatbin.h".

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

# `path` is relative to kernels/, without the extension. Further arguments are flags for nvcc.
# Without CUDA the array is empty, so that the C code which names it needs no #ifdef.
function(viaduct_embed_kernels target path)
    viaduct_nvcc_flags(flags)
    set(source ${PROJECT_SOURCE_DIR}/kernels/${path}.cu)
    cmake_path(GET path FILENAME name)
    set(fatbin ${CMAKE_CURRENT_BINARY_DIR}/${name}.fatbin)
    if(VIADUCT_WITH_CUDA)
        add_custom_command(
            OUTPUT ${fatbin}
            COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} ${flags} ${ARGN} -fatbin -std=c++17
                    -Xfatbin=-compress-all -I${PROJECT_SOURCE_DIR}/include -I${PROJECT_SOURCE_DIR}
                    -MD -MF ${name}.d -o ${fatbin} ${source}
            DEPENDS ${source}
            DEPFILE ${name}.d
            VERBATIM)
    else()
        file(CONFIGURE OUTPUT ${fatbin} CONTENT "")
    endif()
    viaduct_embed_file(${target} ${fatbin} ${name}_fatbin "_Alignas(16) unsigned char")
endfunction()
