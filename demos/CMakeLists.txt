find_path(VIADUCT_CJSON_HEADERS cjson/cJSON.h REQUIRED)
find_library(VIADUCT_CJSON_LIBRARY cjson REQUIRED)
add_library(viaduct_json INTERFACE)
target_include_directories(viaduct_json SYSTEM INTERFACE ${VIADUCT_CJSON_HEADERS})
target_link_libraries(viaduct_json INTERFACE ${VIADUCT_CJSON_LIBRARY})

add_library(viaduct_files STATIC
    files/dialect.c files/lines.c files/npy.c files/numeral.c files/row.c files/source.c
    files/table.c files/particle_batch.c files/particle_file.c files/records.c
    files/las.c files/npy_points.c files/ply.c files/ply_header.c files/text_points.c files/tipsy.c)
viaduct_configure(viaduct_files)
target_include_directories(viaduct_files PUBLIC .)
target_link_libraries(viaduct_files PRIVATE m)

# The part of the particle demo that the benchmarks and the tests call too.
add_library(viaduct_particles STATIC
    room.c particles/cloud.c particles/galaxies.c particles/model.c particles/palette.c
    particles/scene.c
    particles/sheets.c particles/simulation.c particles/spheres.c)
viaduct_configure(viaduct_particles)
target_link_libraries(viaduct_particles
    PUBLIC viaduct_files viaduct_json viaduct_view
    PRIVATE viaduct_kernel_collide viaduct_kernel_flow viaduct_kernel_nbody m)

add_executable(viaduct_command
    console.c info.c inspect.c main.c options.c outputs.c pen.c stage.c stopwatch.c
    particles/command.c particles/controls.c particles/gravity.c particles/overlay.c
    particles/player.c particles/still.c particles/user_step.c
    scan/command.c scan/input.c scan/live.c scan/problem.c scan/steps.c scan/steps_picture.c
    scan/values.c)
viaduct_configure(viaduct_command)
set_target_properties(viaduct_command PROPERTIES
    OUTPUT_NAME viaduct RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
    INSTALL_RPATH $ORIGIN/../${CMAKE_INSTALL_LIBDIR})
target_link_libraries(viaduct_command PRIVATE
    viaduct_bench viaduct_conformance viaduct_particles viaduct_kernel_blelloch viaduct_kernel_paint
    viaduct_kernel_waves viaduct_scan_check viaduct_kit viaduct_json viaduct_view m)
add_subdirectory(info)
