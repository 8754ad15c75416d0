add_library(viaduct_support OBJECT
    support/clock.c support/descriptor.c support/egl_context.c support/layout.c
    support/opengl_format.c support/opengl_table.c support/text.c support/vulkan_queue.c
    support/vulkan_table.c)
viaduct_configure(viaduct_support)

add_library(viaduct_objects OBJECT
    gl/context.c gl/external.c gl/objects.c gl/register.c gl/registered.c gl/side.c gl/staged.c
    gl/transfer.c gl/use.c
    interop/attachment.c interop/batch.c interop/bridge.c interop/compute.c interop/cpu.c
    interop/cpu_image.c interop/cuda_memory.c interop/error.c interop/format.c interop/handles.c
    interop/image.c interop/image_convert.c interop/image_copy.c ../kernels/convert_cpu.c
    interop/ledger.c interop/lifetime.c interop/map.c interop/names.c interop/no_graphics.c
    interop/refusal.c interop/resource.c interop/ring.c interop/ring_ledger.c interop/semaphore.c
    interop/staging.c interop/timelines.c interop/trace.c interop/use.c
    link/link.c link/offers.c link/service.c link/wire.c
    module/input.c module/module.c module/nvrtc.c
    scan/scan.c ../kernels/scan_cpu.c
    setup/choose.c setup/create.c setup/judge.c setup/judge_opengl.c setup/judge_vulkan.c
    setup/machine.c setup/needs.c setup/probe.c
    vk/adopt.c vk/adopt_semaphore.c vk/barriers.c vk/blocks.c vk/brackets.c vk/courier.c
    vk/device.c vk/halves.c vk/image.c vk/instance.c vk/semaphores.c vk/side.c vk/storage.c
    vk/submit.c vk/use.c)
viaduct_configure(viaduct_objects)

set(dependencies Threads::Threads ${CMAKE_DL_LIBS})
if(VIADUCT_WITH_CUDA)
    target_sources(viaduct_objects PRIVATE
        interop/cuda.c interop/cuda_driver.c interop/cuda_image.c interop/cuda_import.c
        interop/cuda_loader.c interop/cuda_registration.c)
    viaduct_embed_kernels(viaduct_objects scan ../kernels/scan_job.h ../kernels/scalar.h)
    viaduct_embed_kernels(viaduct_objects convert
        ../kernels/convert.h ../kernels/grid.h ../kernels/half.h ../kernels/scalar.h)
else()
    target_sources(viaduct_objects PRIVATE interop/cuda_absent.c)
endif()

set(objects $<TARGET_OBJECTS:viaduct_objects> $<TARGET_OBJECTS:viaduct_support>
    $<TARGET_OBJECTS:viaduct_glad>)
viaduct_shared_library(viaduct ${objects})
target_link_libraries(viaduct PRIVATE ${dependencies})

add_library(viaduct_static STATIC ${objects})
add_library(viaduct::viaduct_static ALIAS viaduct_static)
viaduct_configure(viaduct_static)
set_target_properties(viaduct_static PROPERTIES OUTPUT_NAME viaduct)
target_link_libraries(viaduct_static PRIVATE ${dependencies})
target_include_directories(viaduct_static INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
