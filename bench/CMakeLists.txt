add_library(viaduct_references STATIC reference_gravity.c reference_sheets.c reference_spheres.c)
viaduct_configure(viaduct_references)
target_include_directories(viaduct_references PUBLIC .)
target_link_libraries(viaduct_references PUBLIC viaduct_particles PRIVATE viaduct_kernel_flow)

add_library(viaduct_bench OBJECT
    command.c gl_handoff.c gl_work.c handoff.c points.c ring.c scan.c simulations.c step.c
    timing.c work.c)
viaduct_configure(viaduct_bench)
target_include_directories(viaduct_bench PRIVATE ${PROJECT_SOURCE_DIR}/demos)
target_link_libraries(viaduct_bench PRIVATE
    viaduct_kernel_fill viaduct_references viaduct_scan_check viaduct_json Threads::Threads)

if(VIADUCT_WITH_CUDA)
    target_sources(viaduct_bench PRIVATE cub_scan.cu gl_raw.c raw.c raw_share.c)
else()
    target_sources(viaduct_bench PRIVATE raw_absent.c)
endif()
