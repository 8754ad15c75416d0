target_sources(viaduct_conformance PRIVATE switching.c)
