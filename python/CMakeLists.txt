find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_path(VIADUCT_DLPACK_HEADERS dlpack/dlpack.h REQUIRED DOC "DLPack 1, which ./dev installs")

viaduct_find_sources(sources native)
add_library(viaduct_python MODULE ${sources})
viaduct_configure(viaduct_python)
target_include_directories(viaduct_python SYSTEM PRIVATE ${Python_INCLUDE_DIRS} ${VIADUCT_DLPACK_HEADERS})
target_compile_definitions(viaduct_python PRIVATE Py_LIMITED_API=0x030A0000)
target_link_libraries(viaduct_python PRIVATE viaduct_io viaduct_kit viaduct_view)
set_target_properties(viaduct_python PROPERTIES
    OUTPUT_NAME _native PREFIX "" SUFFIX .abi3.so
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/viaduct INSTALL_RPATH $ORIGIN/lib)

# With these links, the build's python folder can go on PYTHONPATH.
file(GLOB sources CONFIGURE_DEPENDS viaduct/*.py)
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/viaduct)
foreach(source ${sources})
    cmake_path(GET source FILENAME name)
    file(CREATE_LINK ${source} ${CMAKE_CURRENT_BINARY_DIR}/viaduct/${name} SYMBOLIC)
endforeach()

# A wheel cannot hold links, so each library goes in once, under the name that is asked for.
if(SKBUILD)
    set_target_properties(viaduct viaduct_io viaduct_view PROPERTIES VERSION ${PROJECT_VERSION_MAJOR})
    set_target_properties(viaduct_command PROPERTIES INSTALL_RPATH $ORIGIN/../lib)
    install(TARGETS viaduct viaduct_io viaduct_view LIBRARY DESTINATION viaduct/lib NAMELINK_SKIP)
    install(TARGETS viaduct_command DESTINATION viaduct/bin)
    install(TARGETS viaduct_python DESTINATION viaduct)
    install(FILES ${viaduct_font_licence} DESTINATION viaduct RENAME dejavu-copyright OPTIONAL)
endif()
