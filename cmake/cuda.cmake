# Finds the CUDA toolkit, and sets VIADUCT_WITH_CUDA and viaduct_oldest_architecture.

set(VIADUCT_WITH_CUDA OFF)
if(VIADUCT_CUDA)
    # FindCUDAToolkit overlooks the chosen compiler until the language is enabled.
    if(NOT CMAKE_CUDA_COMPILER AND EXISTS "$ENV{CUDACXX}")
        set(CMAKE_CUDA_COMPILER $ENV{CUDACXX} CACHE FILEPATH "The CUDA compiler")
    endif()
    if(IS_ABSOLUTE "${CMAKE_CUDA_COMPILER}" AND NOT DEFINED CUDAToolkit_ROOT)
        cmake_path(GET CMAKE_CUDA_COMPILER PARENT_PATH CUDAToolkit_ROOT)
    endif()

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

execute_process(COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} --list-gpu-code OUTPUT_VARIABLE known)
string(REGEX MATCHALL "[0-9]+" known "${known}")
list(SORT known COMPARE NATURAL)

# Machine code for a major version's first architecture runs on the rest of it, except on Jetson
# (87 and 101). Any other GPU compiles the PTX of the oldest or of the newest.
function(viaduct_default_architectures result)
    set(wanted "[89]0|1[0-9]0")
    if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
        string(APPEND wanted "|87|101")
    endif()
    list(FILTER known INCLUDE REGEX "^(${wanted})$")
    list(POP_BACK known newest)
    list(TRANSFORM known APPEND -real)
    set(${result} 75 ${known} ${newest} PARENT_SCOPE)
endfunction()

# Turing, unless the build asks for an older one. A newer one does not raise it, because a program
# with its own kernels needs none of ours. Names such as "native" may mean any that nvcc knows.
function(viaduct_find_oldest_architecture result)
    string(REGEX MATCHALL "[0-9]+" numbers "${CMAKE_CUDA_ARCHITECTURES}")
    if(NOT numbers)
        set(numbers ${known})
    endif()
    list(APPEND numbers 75)
    list(SORT numbers COMPARE NATURAL)
    list(GET numbers 0 oldest)
    set(${result} ${oldest} PARENT_SCOPE)
endfunction()

if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT "$ENV{CUDAARCHS}" STREQUAL "")
    set(CMAKE_CUDA_ARCHITECTURES "$ENV{CUDAARCHS}" CACHE STRING "CUDA architectures")
elseif(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
    viaduct_default_architectures(CMAKE_CUDA_ARCHITECTURES)
endif()
viaduct_find_oldest_architecture(viaduct_oldest_architecture)

# The libraries hold their kernels as data. Only the benchmarks' CUB baseline is CUDA C++.
if(NOT VIADUCT_VIEW)
    # Enabling the language would read these. They get names of our own in the cache, so that a
    # parent project can still enable it later.
    set(VIADUCT_CUDAHOSTCXX "$ENV{CUDAHOSTCXX}" CACHE STRING "CUDAHOSTCXX at the first configure")
    set(VIADUCT_CUDAFLAGS "$ENV{CUDAFLAGS}" CACHE STRING "CUDAFLAGS at the first configure")
    mark_as_advanced(VIADUCT_CUDAHOSTCXX VIADUCT_CUDAFLAGS)
    if(NOT CMAKE_CUDA_HOST_COMPILER)
        set(CMAKE_CUDA_HOST_COMPILER "${VIADUCT_CUDAHOSTCXX}")
    endif()
    if(NOT DEFINED CMAKE_CUDA_FLAGS)
        set(CMAKE_CUDA_FLAGS "${VIADUCT_CUDAFLAGS}")
    endif()
    return()
endif()

if(NOT CMAKE_CUDA_COMPILER)
    set(CMAKE_CUDA_COMPILER ${CUDAToolkit_NVCC_EXECUTABLE})
endif()
enable_language(CUDA)
