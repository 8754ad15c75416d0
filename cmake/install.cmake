# What `cmake --install` puts in place.

install(DIRECTORY include/viaduct TYPE INCLUDE)
install(TARGETS viaduct viaduct_static)
if(VIADUCT_VIEW)
    install(TARGETS viaduct_view viaduct_command)
endif()
