# The command's tests find it beside the command.
add_library(break_path MODULE break_path.c)
viaduct_configure(break_path)
target_link_libraries(break_path PRIVATE viaduct ${CMAKE_DL_LIBS})

add_executable(test_nvrtc test_nvrtc.c)
viaduct_configure(test_nvrtc)
target_link_libraries(test_nvrtc PRIVATE viaduct_static ${VIADUCT_CMOCKA_LIBRARY})
viaduct_test(nvrtc test_nvrtc)
