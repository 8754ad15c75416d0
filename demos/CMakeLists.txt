find_path(VIADUCT_CJSON_HEADERS cjson/cJSON.h REQUIRED)
find_library(VIADUCT_CJSON_LIBRARY cjson REQUIRED)
add_library(viaduct_json INTERFACE)
target_include_directories(viaduct_json SYSTEM INTERFACE ${VIADUCT_CJSON_HEADERS})
target_link_libraries(viaduct_json INTERFACE ${VIADUCT_CJSON_LIBRARY})

add_library(viaduct_files STATIC
    files/dialect.c files/lines.c files/npy.c files/numeral.c files/row.c files/source.c
    files/table.c)
viaduct_configure(viaduct_files)
target_include_directories(viaduct_files PUBLIC .)

# The part of the particle demo that the tests call too.
add_library(viaduct_particles STATIC
    files/particle_file.c files/tipsy.c
    particles/galaxies.c particles/palette.c particles/scene.c particles/simulation.c)
viaduct_configure(viaduct_particles)
target_include_directories(viaduct_particles PUBLIC .)
target_link_libraries(viaduct_particles PRIVATE viaduct_kernel_nbody m)

add_executable(viaduct_command
    attempts.c console.c info.c inspect.c main.c options.c particles/command.c
    particles/user_step.c pen.c room.c stage.c
    scan/command.c scan/input.c scan/live.c scan/problem.c scan/steps.c scan/steps_picture.c
    scan/values.c)
viaduct_configure(viaduct_command)
set_target_properties(viaduct_command PROPERTIES
    OUTPUT_NAME viaduct RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
    INSTALL_RPATH $ORIGIN/../${CMAKE_INSTALL_LIBDIR})
target_link_libraries(viaduct_command PRIVATE
    viaduct_bench viaduct_conformance viaduct_particles viaduct_files viaduct_kernel_blelloch
    viaduct_kernel_waves viaduct_scan_check viaduct_kit viaduct_json viaduct_view m)
