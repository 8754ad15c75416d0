# Compiles a file of kernels into a header that holds their fatbin, as the array NAME_fatbin.

function(viaduct_embed_kernels target name)
    foreach(architecture ${CMAKE_CUDA_ARCHITECTURES})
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

    set(source ${PROJECT_SOURCE_DIR}/kernels/${name}.cu)
    add_custom_command(
        OUTPUT ${name}_fatbin.h
        COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} -fatbin -std=c++17 -Xfatbin=-compress-all ${flags}
                -I${PROJECT_SOURCE_DIR}/include -o ${name}.fatbin ${source}
        COMMAND ${CMAKE_COMMAND} -DINPUT=${name}.fatbin -DOUTPUT=${name}_fatbin.h
                -DNAME=${name}_fatbin "-DTYPE=_Alignas(16) unsigned char"
                -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
        DEPENDS ${source} ${ARGN}
        VERBATIM)
    target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${name}_fatbin.h)
    target_include_directories(${target} SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endfunction()
