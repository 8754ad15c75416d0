# A strict model of the drivers, for the paths that Wine cannot share handles on. One DLL holds it,
# and small ones with the drivers' names forward to that. A program beside them loads those.
set(folder ${PROJECT_BINARY_DIR}/model)

viaduct_find_sources(sources win32)
add_library(driver_model SHARED ${sources} ${PROJECT_SOURCE_DIR}/kernels/scan/scan_cpu.c
            ${PROJECT_SOURCE_DIR}/kernels/scan/compact_cpu.c ${PROJECT_SOURCE_DIR}/src/dxgi/driver/guids.c)
viaduct_configure(driver_model)
set_target_properties(driver_model PROPERTIES PREFIX "" RUNTIME_OUTPUT_DIRECTORY ${folder})

function(viaduct_model_driver name)
    list(TRANSFORM ARGN REPLACE .+ "\\0 = driver_model.model_\\0\n" OUTPUT_VARIABLE exports)
    string(JOIN "" exports ${exports})
    file(CONFIGURE OUTPUT ${name}.def CONTENT "EXPORTS\n${exports}")
    file(CONFIGURE OUTPUT ${name}.c CONTENT "typedef int nothing;\n")
    add_library(model_${name} MODULE ${CMAKE_CURRENT_BINARY_DIR}/${name}.c
                ${CMAKE_CURRENT_BINARY_DIR}/${name}.def)
    set_target_properties(model_${name} PROPERTIES
        PREFIX "" OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY ${folder})
    add_dependencies(driver_model model_${name})
endfunction()

viaduct_model_driver(nvcuda cuGetProcAddress_v2)
viaduct_model_driver(vulkan-1 vkGetInstanceProcAddr)
viaduct_model_driver(opengl32 wglCreateContext wglDeleteContext wglMakeCurrent wglGetCurrentContext
                     wglGetCurrentDC wglGetProcAddress wglChoosePixelFormat wglSetPixelFormat)
viaduct_model_driver(dxgi CreateDXGIFactory1)
viaduct_model_driver(d3d11 D3D11CreateDevice)
viaduct_model_driver(d3d12 D3D12CreateDevice)

add_executable(break_a_rule rules/win32/break_a_rule.c)
viaduct_configure(break_a_rule)
target_link_libraries(break_a_rule PRIVATE viaduct_kit viaduct)

add_executable(import_handles foreign/win32/import_handles.c)
viaduct_configure(import_handles)
target_link_libraries(import_handles PRIVATE viaduct_kit viaduct driver_model)

set(programs import_handles viaduct_command example_d3d11 example_d3d12 break_a_rule viaduct viaduct_view viaduct_io)
list(TRANSFORM programs REPLACE .+ $<TARGET_FILE:\\0> OUTPUT_VARIABLE files)
add_custom_target(model_programs ALL COMMAND ${CMAKE_COMMAND} -E copy_if_different ${files} ${folder})
add_dependencies(model_programs driver_model ${programs})

# `options` go to the model. Any rule that is broken fails the test, unless the test expects it.
function(viaduct_model_test name options program)
    viaduct_test(model.${name} ${CMAKE_CROSSCOMPILING_EMULATOR} ${folder}/${program}.exe ${ARGN})
    set_property(TEST model.${name} APPEND PROPERTY ENVIRONMENT
        VIADUCT_MODEL=${options} WINEDLLOVERRIDES=dxgi,d3d11,d3d12,opengl32=n)
    set_tests_properties(model.${name} PROPERTIES FAIL_REGULAR_EXPRESSION "broken rule|not set up")
endfunction()

function(viaduct_model_expect name words)
    set_tests_properties(model.${name} PROPERTIES
        FAIL_REGULAR_EXPRESSION "" PASS_REGULAR_EXPRESSION "${words}")
endfunction()

# The rest of the cases need device code, or calls of CUDA's, that the model lacks.
set(cases buffer.batch_* buffer.keeps_* buffer.reaches_* buffer.starts_*
    cost.* d3d1?.* device.* fault.* image.formats_* image.copies image.srgb
    image.starts_as_zeros lifetime.* misuse.* order.* pool.* ring.* shared.* threads.*
    stall.a_* stall.destroying_frees_* stall.destruction_* stall.driver_* stall.streams_*)
list(JOIN cases , cases)
foreach(api d3d11 d3d12)
    set(run viaduct conformance --compute cuda --api ${api})
    viaduct_model_test(${api} "" ${run} --filter ${cases})
    viaduct_model_test(${api}.kernel_fault "" ${run} --transport external --semaphores timeline
                       --long --filter fault.a_kernel_faults)
    viaduct_model_test(${api}.example "" example_${api})

    set(run ${run} --transport external --semaphores timeline --filter)
    viaduct_model_test(${api}.dropped_queue_wait drop-queue-waits ${run} order.graphics_waits_for_kernel)
    viaduct_model_test(${api}.dropped_stream_wait drop-stream-waits ${run} order.kernel_waits_for_graphics)
    viaduct_model_expect(${api}.dropped_queue_wait "a later access overtook an earlier one")
    viaduct_model_expect(${api}.dropped_stream_wait "a later access overtook an earlier one")
endforeach()

# The model refuses the signal that vulkan.withheld_signal_times_out withholds, so that is left out.
# Only timelines have the fault cases.
set(run viaduct conformance --compute cuda --api vulkan --transport external --semaphores)
set(cases buffer.batch_* buffer.keeps_* buffer.reaches_* buffer.starts_* device.* engine.*
    image.formats_* image.copies image.starts_as_zeros lifetime.* order.* pool.* ring.*
    sync2.*)
list(JOIN cases , cases)
viaduct_model_test(vulkan.nt "" ${run} timeline --filter ${cases},link.*,fault.*)
set_property(TEST model.vulkan.nt APPEND PROPERTY FAIL_REGULAR_EXPRESSION "NT handles")
viaduct_model_test(vulkan.nt.binary "" ${run} binary --filter order.*,ring.*)
viaduct_model_test(vulkan.nt.kernel_fault "" ${run} binary --long --filter fault.a_kernel_faults)
viaduct_model_test(vulkan.kmt.kernel_fault kmt ${run} binary --long --filter fault.a_kernel_faults)
viaduct_model_test(vulkan.kmt kmt ${run} binary --filter ${cases})
viaduct_model_test(vulkan.kmt.link kmt ${run} binary --filter link.*)
viaduct_model_expect(vulkan.kmt.link "needs .* NT handles")
foreach(side "queue;graphics_waits_for_kernel" "stream;kernel_waits_for_graphics")
    list(POP_FRONT side waiter case)
    viaduct_model_test(vulkan.dropped_${waiter}_wait drop-${waiter}-waits
                       ${run} timeline --filter order.${case})
    viaduct_model_expect(vulkan.dropped_${waiter}_wait "a later access overtook an earlier one")
endforeach()

# On a software renderer, the library would give each of OpenGL's buffers a block of its own.
set(run viaduct conformance --compute cuda --api opengl --transport)
set(cases buffer.batch_* buffer.keeps_* buffer.reaches_* buffer.starts_* image.formats_*
    image.copies image.starts_as_zeros lifetime.* order.* pool.* ring.* share_group.*)
list(JOIN cases , cases)
set(more cost.*,fault.*,misuse.*,shared.*,threads.*,opengl.context_dies_first,opengl.switches_context)
viaduct_model_test(opengl.nt discrete ${run} external --semaphores timeline --filter ${cases},${more},link.*)
viaduct_model_test(opengl.nt.binary discrete ${run} external --semaphores binary --filter order.*,ring.*)
set_property(TEST model.vulkan.nt.binary model.opengl.nt.binary APPEND PROPERTY
    FAIL_REGULAR_EXPRESSION "graphics_waits[a-z_]*: proved nothing")
viaduct_model_test(opengl.kmt discrete,kmt ${run} external --semaphores binary
                   --filter buffer.keeps_*,image.formats_2d,order.alternating_rounds,pool.*)
viaduct_model_test(opengl.kernel_fault discrete ${run} external --semaphores binary
                   --long --filter fault.a_kernel_faults)
viaduct_model_test(opengl.registered "" ${run} registered --filter ${cases},${more})
foreach(side "queue;graphics_waits_for_kernel" "stream;kernel_waits_for_graphics")
    list(POP_FRONT side waiter case)
    viaduct_model_test(opengl.dropped_${waiter}_wait drop-${waiter}-waits
                       ${run} external --semaphores timeline --filter order.${case})
    viaduct_model_expect(opengl.dropped_${waiter}_wait "a later access overtook an earlier one")
endforeach()

# The demo ends soon afterwards, at its first kernel that the model lacks.
viaduct_model_test(demo.falls_back unshared viaduct particles --headless --count 9)
viaduct_model_expect(demo.falls_back "taking the next transport, because a test round trip.*byte 0")
viaduct_model_test(demo.tries_an_image stray-arrays viaduct particles --headless --count 9 --api d3d11)
viaduct_model_expect(demo.tries_an_image "taking the next transport, because a test round trip")
viaduct_model_test(demo.keeps_a_choice unshared viaduct particles --headless --transport external)
viaduct_model_expect(demo.keeps_a_choice "^viaduct: a test round trip")

set(run viaduct conformance --runtime driver --filter buffer.keeps_*,image.copies,import.*,order.*,runtime.a_*,runtime.bad_*,runtime.kernels_*)
viaduct_model_test(runtime.vulkan "" ${run} --api vulkan --transport external)
viaduct_model_test(runtime.d3d12 "" ${run} --api d3d12)

set(run viaduct conformance --transport peer --filter)
viaduct_model_test(peer contexts,discrete ${run} buffer.keeps_*,cost.*,image.copies,order.*_waits_for_*)
viaduct_model_test(peer.faults contexts ${run} fault.in_resources_* --api d3d12)
viaduct_model_test(sli.opengl sli,discrete viaduct conformance --transport registered --api opengl --filter buffer.keeps_*)
viaduct_model_test(sli.d3d11 sli viaduct conformance --compute cuda --transport external --filter d3d11.adopts_a_device)
viaduct_model_expect(sli.opengl "not set up: SLI .*alternate frames")
viaduct_model_expect(sli.d3d11 "SLI draws d3d11's frames on 2 GPUs in turn")

viaduct_model_test(import.opaque "" viaduct conformance --compute cuda --api vulkan --filter import.*)
viaduct_model_test(import.handles "" import_handles)
viaduct_model_test(import.freed "" import_handles freed)
viaduct_model_test(import.fence "" import_handles fence)
viaduct_model_expect(import.freed "broken rule: .*freed while CUDA has it")
viaduct_model_expect(import.fence "broken rule: .*not one of its NvSciSync")

viaduct_model_test(d3d11.without_fences no-fences example_d3d11)

viaduct_model_test(d3d12.linked_nodes linked-nodes example_d3d12)
viaduct_model_expect(d3d12.linked_nodes "links several GPUs; turn SLI off")

viaduct_model_test(rules.none "" break_a_rule)
foreach(rule "type:is of the type" "rights:only GENERIC_ALL" "size:bytes is imported as"
        "dedicated:imported as dedicated" "closed:no open NT handle" "unclosed:never closed"
        "rising:signalled with 1 after 2" "early:before its signal" "state:starts from the state"
        "leak:ID3D12Fence was never released" "mutex:without its keyed mutex"
        "mapping:bytes is mapped as" "device:through one device context"
        "unlisted:does not list an object" "mapped:that CUDA has mapped"
        "busy:before its waits and signals" "orphan:whose owner has gone")
    string(REPLACE : ";" rule "${rule}")
    list(POP_FRONT rule name words)
    viaduct_model_test(rules.${name} kmt break_a_rule ${name})
    viaduct_model_expect(rules.${name} "broken rule: .*${words}")
endforeach()
