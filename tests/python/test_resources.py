"""Bridges, buffers, images and rings."""

import ctypes
import gc
import threading

import numpy as np
import pytest
import viaduct
from conftest import noise


def contents(library, buffer):
    with buffer.map(library.stream, "read") as mapped:
        return library.host(library.view(mapped))


def test_kernels_write_in_place(library, bridge):
    buffer = bridge.buffer((5, 3), np.int32, label="five")
    assert np.array_equal(contents(library, buffer), np.zeros((5, 3), np.int32))
    with bridge.map(buffer, bridge.buffer(1), stream=library.stream) as (mapped, _):
        library.fill(library.view(mapped), 7)
    assert np.array_equal(contents(library, buffer), np.full((5, 3), 7))


def test_both_protocols_view_the_same_memory(library, bridge):
    with bridge.buffer(8, "float16").map(library.stream) as mapped:
        cuda = library.compute == "cuda"
        assert hasattr(mapped, "__cuda_array_interface__") == cuda
        assert hasattr(mapped, "__array_interface__") != cuda
        library.fill(library.view(mapped), 1.5)
        if hasattr(library, "torch"):
            other = library.torch.as_tensor(mapped, device="cuda")
        elif cuda:
            other = (
                library.cupy.asarray(mapped) if hasattr(library, "cupy") else library.view(mapped)
            )
        else:
            other = np.from_dlpack(mapped)
        assert library.host(other).tolist() == [1.5] * 8


def test_memory_outlives_its_views_and_an_ended_block_exports_nothing(library):
    with viaduct.Bridge(compute=library.compute) as bridge:
        with bridge.buffer(1 << 20).map(library.stream) as mapped:
            view = library.view(mapped)
            library.fill(view, 3)
        for export in (type(mapped).__dlpack__, library.view, viaduct.scan):
            with pytest.raises(BufferError, match="has ended"):
                export(mapped)
    del bridge, mapped
    gc.collect()
    assert (library.host(view) == 3).all()


def test_a_status_becomes_an_exception(library, bridge):
    buffer = bridge.buffer(4, label="twice")
    with pytest.raises(ZeroDivisionError), buffer.map(library.stream):
        with pytest.raises(viaduct.OrderingError, match="'twice'") as caught, buffer.map():
            pass
        _ = 1 / 0
    assert caught.value.status == "VIA_ERROR_ALREADY_MAPPED"
    assert not contents(library, buffer).any()

    with pytest.raises(MemoryError):
        bridge.buffer(1 << 45, "uint8")
    with pytest.raises(viaduct.UnavailableError, match="RGBA8_UNORM"):
        bridge.image(4, 4, "rgb8_unorm")
    buffer.close()
    with pytest.raises(viaduct.ClosedError, match="Buffer is closed"):
        contents(library, buffer)


def test_shared_reads_overlap_and_keep_a_writer_out(library, bridge):
    buffer = bridge.buffer(4)
    with buffer.map(library.stream) as mapped:
        library.fill(library.view(mapped), 5)
    with buffer.map(library.stream, "read_shared") as first:
        with buffer.map(library.stream, "read_shared") as second:
            assert library.host(library.view(second)).tolist() == [5] * 4
        with pytest.raises(viaduct.OrderingError), buffer.map(library.stream, "write"):
            pass
        assert library.host(library.view(first)).tolist() == [5] * 4
    assert contents(library, buffer).tolist() == [5] * 4


def test_an_image_refuses_texels_of_another_type(library):
    with viaduct.Bridge("none", compute=library.compute) as bridge:
        image = bridge.image(8, 4)
        with image.map(library.stream) as mapped:
            for copy in (mapped.copy_from, mapped.copy_to):
                with pytest.raises(TypeError, match="float32; expected uint8"):
                    copy(library.array(np.zeros((4, 8, 4), np.float32)))
                with pytest.raises(ValueError, match=r"expected \(4, 8, 4\)"):
                    copy(library.array(np.zeros((4, 8), np.float32)))


@pytest.mark.parametrize(
    ("format", "levels", "parts"),
    [
        ("rg8_snorm", 1, [((12, 20, 2), np.int8)]),
        ("d16_unorm", 1, [((12, 20, 1), np.uint16)]),
        ("rgb10a2_unorm", 1, [((12, 20, 1), np.uint32)]),
        ("bc1_unorm", 2, [((3, 5, 2), np.uint32), ((2, 3, 2), np.uint32)]),
        ("bc7_srgb", 1, [((3, 5, 4), np.uint32)]),
        ("nv12", 1, [((12, 20, 1), np.uint8), ((6, 10, 2), np.uint8)]),
        ("d32_float_s8_uint", 1, [((12, 20, 1), np.float32), ((12, 20, 1), np.uint8)]),
    ],
)
def test_words_blocks_and_planes_are_arrays(library, format, levels, parts):
    with viaduct.Bridge("none", compute=library.compute) as bridge:
        image = bridge.image(20, 12, format, levels=levels)
        assert image.shape == parts[0][0]
        stored = [noise(shape, dtype) for shape, dtype in parts]
        with image.map(library.stream) as mapped:
            for index, elements in enumerate(stored):
                mapped.copy_from(library.array(elements), index)
            for index, elements in enumerate(stored):
                found = library.array(elements * 0)
                mapped.copy_to(found, index)
                assert np.array_equal(library.host(found), elements)


@pytest.mark.parametrize("api", ["vulkan", "none"])
def test_images_take_and_give_arrays(library, bridge, api):
    # A GPU's linear images, which the CPU side would share, have one level.
    on_a_gpu = api == "vulkan" and "llvmpipe" not in bridge.graphics_device
    transport = "staged" if on_a_gpu and library.compute == "cpu" else None
    with viaduct.Bridge(api, compute=library.compute, transport=transport) as own:
        image = own.image(21, 10, "rg32_float", kind="array", depth=3, levels=2)
        assert (image.shape, image.dtype, image.format) == ((3, 10, 21, 2), "float32", "rg32_float")
        for level, shape in enumerate([image.shape, (3, 5, 10, 2)]):
            texels = noise(shape, np.float32)
            found = library.array(texels * 0)
            with image.map(library.stream) as mapped:
                mapped.copy_from(library.array(texels), level)
            with image.map(library.stream, "read") as mapped:
                mapped.copy_to(found, level)
                with pytest.raises(ValueError, match=r"expected \(3, 10, 21, 2\)"):
                    mapped.copy_to(library.array(np.zeros(3, np.float32)))
                if library.compute == "cuda":
                    assert mapped.surface and mapped.texture
                elif level == 0:
                    assert np.array_equal(np.asarray(mapped), texels)
            assert np.array_equal(library.host(found), texels)


@pytest.mark.parametrize("latest", [False, True])
def test_a_ring_delivers_its_frames(library, bridge, latest):
    ring = bridge.buffer_ring(4, "int64", latest=latest)
    with pytest.raises(viaduct.OrderingError) as caught, ring.take():
        pass
    assert caught.value.status == "VIA_ERROR_RING_EMPTY"

    for frame in (1, 2, 3):
        with ring.map(library.stream) as mapped:
            library.fill(library.view(mapped), frame)
    bridge.wait()
    for frame in (3, 3) if latest else (1, 2, 3):
        with ring.take() as slot:
            assert slot.frame == frame and (contents(library, slot) == frame).all()
    with pytest.raises(viaduct.ClosedError):
        contents(library, slot)


def test_a_call_that_waits_releases_the_gil():
    with viaduct.Bridge("none", compute="cpu", timeout=30) as bridge:
        ring = bridge.image_ring(2, 2, blocking=True)

        def produce():
            with ring.map() as mapped:
                np.asarray(mapped)[...] = 9

        threading.Timer(0.2, produce).start()
        with ring.take() as slot, slot.map() as mapped:
            assert (np.asarray(mapped) == 9).all()


@pytest.fixture
def context():
    context = pytest.importorskip("moderngl").create_context(standalone=True, backend="egl")
    yield context
    context.release()


@pytest.fixture
def registering(library, context):
    transport = "registered" if library.compute == "cuda" else "staged"
    with viaduct.Bridge("opengl", compute=library.compute, transport=transport) as bridge:
        yield bridge


def test_moderngl_shares_its_own_objects(library, context, registering):
    theirs = context.buffer(np.arange(6, dtype=np.float32))
    with pytest.raises(ValueError, match="at most 24"):
        registering.register_buffer(theirs, (3, 3))
    with pytest.raises(TypeError, match="expected a texture"):
        registering.register_image(theirs)

    buffer = registering.register_buffer(theirs, (2, 3))
    assert contents(library, buffer).tolist() == [[0, 1, 2], [3, 4, 5]]
    with buffer.map(library.stream) as mapped:
        library.fill(library.view(mapped), 2)
    with buffer.use("read") as name:
        assert name == theirs.glo and theirs.read() == np.full(6, 2, np.float32).tobytes()

    texture, texels = context.texture((7, 5), 4), noise((5, 7, 4))
    image = registering.register_image(texture)
    with image.map(library.stream, "discard") as mapped:
        mapped.copy_from(library.array(texels))
    with registering.use(image, buffer):
        assert texture.read() == texels.tobytes()


def test_opengl_reads_a_bridges_buffer_by_name(library, context):
    get = ctypes.CDLL("libOpenGL.so.0").glGetNamedBufferSubData
    get.argtypes = ctypes.c_uint, ctypes.c_ssize_t, ctypes.c_ssize_t, ctypes.c_void_p
    found = np.zeros(100, np.int32)
    with viaduct.Bridge("opengl", compute=library.compute, allow_staged=True) as bridge:
        buffer = bridge.buffer(100, "int32")
        with buffer.map(library.stream) as mapped:
            library.fill(library.view(mapped), 5)
        with buffer.use() as name:
            get(name, 0, found.nbytes, found.ctypes.data)
    assert (found == 5).all()


def test_pyopengl_shares_objects_by_name(python):
    pytest.importorskip("OpenGL")
    program = """
import os, moderngl
os.environ["PYOPENGL_PLATFORM"] = "egl"
context = moderngl.create_context(standalone=True, backend="egl")
from OpenGL import GL
GL.glBindBuffer(GL.GL_ARRAY_BUFFER, name := GL.glGenBuffers(1))
GL.glBufferData(GL.GL_ARRAY_BUFFER, np.float32([1, 2]), GL.GL_DYNAMIC_DRAW)
GL.glBindTexture(GL.GL_TEXTURE_3D, texture := GL.glGenTextures(1))
GL.glTexStorage3D(GL.GL_TEXTURE_3D, 1, GL.GL_R16F, 4, 3, 2)
with viaduct.Bridge("opengl", compute="cpu", transport="staged") as bridge:
    with bridge.register_buffer(name).map() as mapped:
        print(np.asarray(mapped), bridge.register_image(texture, GL.GL_TEXTURE_3D).shape)
"""
    assert python(program) == "[1. 2.] (2, 3, 4, 1)\n"
