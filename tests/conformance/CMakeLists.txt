find_package(glfw3 3.3 REQUIRED)

add_library(viaduct_monitor STATIC imports.c monitor.c stand_ins.c)
viaduct_configure(viaduct_monitor)

# The cases are part of the viaduct command, so that an installed copy can test a machine.
add_library(viaduct_conformance OBJECT
    command.c inventory.c junit.c plan.c report.c supervisor.c worker.c
    cases.c control.c crew.c errands.c gl_painter.c image_errands.c painter.c trial.c vk_painter.c
    host/contexts.c host/host.c host/process.c
    cases/host_bridges.c cases/host_control.c cases/host_views.c
    cases/devices.c cases/faults.c cases/load.c cases/random_calls.c
    cases/arguments.c cases/buffers.c cases/cost.c cases/image_arrays.c cases/image_misuse.c
    cases/images.c cases/lifetime.c cases/misuse.c cases/objects.c cases/opengl.c cases/ordering.c
    cases/engine.c cases/engine_memory.c cases/engine_semaphores.c cases/links.c cases/modules.c
    cases/rendering.c cases/rings.c cases/threads.c cases/vulkan.c)
viaduct_configure(viaduct_conformance)
target_include_directories(viaduct_conformance PRIVATE . ${PROJECT_SOURCE_DIR}/demos)
target_link_libraries(viaduct_conformance PRIVATE
    viaduct_monitor viaduct_kernel_move viaduct_kernel_texels viaduct_json glfw Threads::Threads)
target_compile_definitions(viaduct_conformance PRIVATE GLFW_INCLUDE_NONE)

if(VIADUCT_WITH_CUDA)
    target_sources(viaduct_conformance PRIVATE cases/cuda.c cases/cuda_driver.c)
endif()
add_subdirectory(cases/gl)
