target_sources(viaduct_conformance PRIVATE
    compatibility.c errors.c fixed_function.c instances.c switching.c textures.c)
