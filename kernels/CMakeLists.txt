find_package(OpenMP REQUIRED COMPONENTS C)

# Each kernel is NAME.c and, with CUDA, NAME.cu.
foreach(kernel array/measure array/pack overlay/figures overlay/image overlay/plot render/paint
        render/raster render/scatter scan/blelloch scan/waves simulate/collide simulate/flow
        simulate/nbody testing/fill testing/move testing/texels)
    cmake_path(GET kernel FILENAME name)
    set(target viaduct_kernel_${name})
    add_library(${target} STATIC ${kernel}.c)
    viaduct_configure(${target})
    target_link_libraries(${target} PRIVATE OpenMP::OpenMP_C m)
    target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:C>:-O3;-fno-math-errno>")

    if(VIADUCT_WITH_CUDA)
        target_sources(${target} PRIVATE ${kernel}.cu)
        target_link_libraries(${target} PRIVATE CUDA::cudart_static stdc++)
    endif()
endforeach()

# These make an inverse square root one instruction (CUDA), or one and a Newton step (CPU).
target_compile_options(viaduct_kernel_nbody PRIVATE
    $<$<COMPILE_LANGUAGE:C>:-ffast-math> $<$<COMPILE_LANGUAGE:CUDA>:-ftz=true>)

target_compile_options(viaduct_kernel_flow PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--use_fast_math>)

add_library(viaduct_scan_check STATIC scan/scan_check.c)
viaduct_configure(viaduct_scan_check)
target_link_libraries(viaduct_scan_check PRIVATE m)
