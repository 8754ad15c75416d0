find_library(VIADUCT_CMOCKA_LIBRARY cmocka REQUIRED)
find_program(VIADUCT_PYTEST NAMES pytest-3 pytest REQUIRED)

# LeakSanitizer guesses the bounds of a loaded library's thread-local storage, and a wrong guess
# crashes it. It keeps what the loader allocated as roots anyway.
set(leak_options print_suppressions=0:intercept_tls_get_addr=0)

set(environment
    VIADUCT=$<TARGET_FILE:viaduct_command>
    VIADUCT_LOSE=$<TARGET_FILE:lose_device>
    PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/support:${PROJECT_BINARY_DIR}/python
    TSAN_OPTIONS=halt_on_error=1:suppressions=${CMAKE_CURRENT_SOURCE_DIR}/races.supp
    LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/leaks.supp:${leak_options})

if(WIN32)
    set(environment VIADUCT=$<TARGET_FILE:viaduct_command>)
    set(validate "") # Wine's Vulkan loader has no layers
else()
    set(validate --validate)
endif()

# ThreadSanitizer cannot see OpenMP's own barriers.
if(VIADUCT_SANITIZE MATCHES thread)
    list(APPEND environment OMP_THREAD_LIMIT=1)
endif()

function(viaduct_test name)
    add_test(NAME ${name} COMMAND ${ARGN} WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    set_tests_properties(${name} PROPERTIES
        ENVIRONMENT "${environment}" SKIP_RETURN_CODE 77 TIMEOUT 1200)
endfunction()

function(viaduct_unit name)
    cmake_parse_arguments(unit "" "" "SOURCES;LIBRARIES" ${ARGN})
    add_executable(test_${name} unit/test_${name}.c ${unit_SOURCES})
    viaduct_configure(test_${name})
    target_link_libraries(test_${name} PRIVATE ${unit_LIBRARIES} ${VIADUCT_CMOCKA_LIBRARY} m)
    if(MINGW) # cmocka's header has it check for an older C runtime's formats
        target_compile_options(test_${name} PRIVATE -Wno-format)
    endif()
endfunction()

viaduct_unit(allocator LIBRARIES viaduct viaduct_kit)
viaduct_unit(choose LIBRARIES viaduct_static)
viaduct_unit(failure LIBRARIES viaduct_static)
viaduct_unit(hand_over LIBRARIES viaduct_static)
viaduct_unit(ledger LIBRARIES viaduct_static SOURCES
    unit/ledger_model.c ../src/interop/rules/ledger.c ../src/interop/rules/timeline_ledger.c)
target_compile_definitions(test_ledger PRIVATE
    VIA_TIMELINES_OF_A_KIND=4 VIA_MOST_USE_WAITS=4 VIA_MOST_BINARY_TIMELINES=3)
viaduct_unit(notes LIBRARIES viaduct_static)
viaduct_unit(pool LIBRARIES viaduct_static)
viaduct_unit(ring_ledger LIBRARIES viaduct_static)
viaduct_unit(input LIBRARIES viaduct_static SOURCES
    ../src/view/input/controls.c ../src/view/input/events.c ../src/view/input/panel.c
    ../src/view/input/steering.c ../src/view/scene/camera.c)
foreach(name allocator choose failure hand_over input ledger notes pool ring_ledger)
    viaduct_test(${name} test_${name})
endforeach()

viaduct_unit(dispatch SOURCES unit/unit.c LIBRARIES viaduct_kernel_fill viaduct)
viaduct_unit(nbody SOURCES unit/unit.c LIBRARIES viaduct_particles viaduct)
viaduct_unit(tree SOURCES unit/unit.c LIBRARIES viaduct_references)
viaduct_unit(models SOURCES unit/unit.c LIBRARIES viaduct_references)
viaduct_unit(view SOURCES unit/unit.c LIBRARIES viaduct_view)
viaduct_unit(preview SOURCES unit/unit.c LIBRARIES viaduct_view viaduct_kit)
viaduct_unit(scene SOURCES unit/unit.c LIBRARIES viaduct_references viaduct_view viaduct_kit)
viaduct_unit(figure SOURCES unit/unit.c ../src/view/figure/ticks.c LIBRARIES viaduct_view viaduct_kit)
viaduct_unit(scan_layouts SOURCES unit/unit.c LIBRARIES viaduct_kernel_fill viaduct m)
viaduct_unit(scan SOURCES unit/unit.c LIBRARIES viaduct_scan_check viaduct_kernel_fill viaduct)

enable_language(CXX)
add_executable(test_cpp unit/test_cpp.cpp unit/unit.c)
viaduct_configure(test_cpp)
set_target_properties(test_cpp PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS OFF LINKER_LANGUAGE CXX)
target_link_libraries(test_cpp PRIVATE viaduct_view ${VIADUCT_CMOCKA_LIBRARY})

if(VIADUCT_WITH_CUDA_RUNTIME)
    target_link_libraries(test_scan PRIVATE CUDA::cudart_static)
endif()
foreach(compute cpu cuda)
    viaduct_test(cpp.${compute} test_cpp ${compute})
    viaduct_test(dispatch.${compute} test_dispatch ${compute})
    viaduct_test(scan.${compute} test_scan ${compute})
    viaduct_test(scan_layouts.${compute} test_scan_layouts ${compute})
    viaduct_test(nbody.${compute} test_nbody ${compute})
    viaduct_test(tree.${compute} test_tree ${compute})
    viaduct_test(models.${compute} test_models ${compute})
    viaduct_test(view.${compute} test_view ${compute})
    viaduct_test(scene.${compute} test_scene ${compute})
    viaduct_test(figure.${compute} test_figure ${compute})
    viaduct_test(preview.${compute} test_preview ${compute})
    viaduct_test(conformance.${compute} viaduct_command conformance ${validate} --compute ${compute})
endforeach()
set_tests_properties(conformance.cuda PROPERTIES
    SKIP_REGULAR_EXPRESSION "nothing could be tested")

viaduct_test(conformance.threads viaduct_command conformance --compute cpu --filter threads.*)
set_tests_properties(conformance.threads preview.cpu PROPERTIES LABELS threads)

if(WIN32)
    add_subdirectory(windows)
    if(VIADUCT_WITH_CUDA)
        add_subdirectory(model)
    endif()
    return()
endif()

viaduct_test(conformance.runtime viaduct_command conformance ${validate} --runtime host --jobs 2)

add_library(lose_device MODULE command/lose_device.c)
viaduct_configure(lose_device)
target_link_libraries(lose_device PRIVATE viaduct_monitor viaduct)

file(GLOB scripts CONFIGURE_DEPENDS command/test_*.py)
foreach(script ${scripts})
    cmake_path(GET script STEM name)
    string(REPLACE test_ command. name ${name})
    viaduct_test(${name} ${VIADUCT_PYTEST} -q -rs -p no:cacheprovider ${script})
endforeach()

viaduct_test(python ${VIADUCT_PYTEST} -q -rs -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/python)
if(VIADUCT_SANITIZE MATCHES address)
    # The interpreter was not built with the sanitizer, and frees little at its exit.
    execute_process(COMMAND ${CMAKE_C_COMPILER} -print-file-name=libasan.so
                    OUTPUT_VARIABLE runtime OUTPUT_STRIP_TRAILING_WHITESPACE)
    set(preload LD_PRELOAD=${runtime}:libstdc++.so.6 ASAN_OPTIONS=detect_leaks=0)
    set_property(TEST python command.release APPEND PROPERTY ENVIRONMENT ${preload})

    find_package(Python REQUIRED)
    add_custom_target(record_release VERBATIM
        COMMAND ${CMAKE_COMMAND} -E env ${environment} ${preload} ${Python_EXECUTABLE}
                ${CMAKE_CURRENT_SOURCE_DIR}/support/release.py
                ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
    if(TARGET viaduct_mpi)
        add_dependencies(record_release viaduct_mpi)
    endif()
    add_dependencies(record_release viaduct_command viaduct_python)
endif()

if(NOT VIADUCT_SANITIZE)
    list(APPEND environment VIADUCT_BUILD=${PROJECT_BINARY_DIR})
    viaduct_test(package ${VIADUCT_PYTEST} -q -rs -p no:cacheprovider
                 ${CMAKE_CURRENT_SOURCE_DIR}/package)
    # Only other builds have these. As objects here, they get warnings and static analysis.
    add_library(viaduct_consumer OBJECT
        package/consumer.c ../src/gl/absent.c ../demos/particles/saving/gadget_absent.c)
    viaduct_configure(viaduct_consumer)
endif()

file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
list(FILTER lists EXCLUDE REGEX "/(conformance|model|package|windows)/CMakeLists.txt$")
foreach(list ${lists})
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory(${folder})
endforeach()
