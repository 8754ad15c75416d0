# Finds the CUDA toolkit, and sets VIADUCT_WITH_CUDA.

set(VIADUCT_WITH_CUDA OFF)
if(VIADUCT_CUDA)
    find_package(CUDAToolkit 12.0 QUIET)
    if(CUDAToolkit_FOUND AND CUDAToolkit_NVCC_EXECUTABLE)
        set(VIADUCT_WITH_CUDA ON)
    elseif(NOT VIADUCT_CUDA STREQUAL "AUTO")
        message(FATAL_ERROR "VIADUCT_CUDA is on, but there is no CUDA toolkit 12.0 or later")
    endif()
endif()

if(NOT VIADUCT_WITH_CUDA)
    message(NOTICE "Viaduct: no CUDA toolkit (12.0 or later) is in use, so this build has the "
                   "CPU side only")
    return()
endif()
message(STATUS "Viaduct: CUDA ${CUDAToolkit_VERSION}")

# Code for a major version's first architecture runs on the rest of it, and PTX on later ones.
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    execute_process(COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} --list-gpu-code OUTPUT_VARIABLE known)
    string(REGEX MATCHALL "[0-9]+" known "${known}")
    list(FILTER known INCLUDE REGEX "^(75|[89]0|1[0-9]0)$")
    list(SORT known COMPARE NATURAL)
    list(POP_BACK known newest)
    list(TRANSFORM known APPEND -real)
    set(CMAKE_CUDA_ARCHITECTURES ${known} ${newest})
endif()

if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
    set(CMAKE_CUDA_ARCHITECTURES $ENV{CUDAARCHS})
endif()

# The library itself holds its kernels as data, and needs no CUDA Runtime.
include(${CMAKE_CURRENT_LIST_DIR}/fatbin.cmake)
if(NOT VIADUCT_VIEW)
    return()
endif()

if(NOT CMAKE_CUDA_COMPILER)
    set(CMAKE_CUDA_COMPILER ${CUDAToolkit_NVCC_EXECUTABLE})
endif()
enable_language(CUDA)
