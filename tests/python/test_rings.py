"""Rings of several members, and producers that acquire their slot."""

import numpy as np
import pytest
import viaduct
from viaduct import BufferMember, ImageMember


def contents(library, buffer):
    with buffer.map(library.stream, "read") as mapped:
        return library.host(library.view(mapped))


@pytest.mark.parametrize("latest", [False, True])
def test_members_pass_together(library, bridge, latest):
    ring = bridge.ring(BufferMember((5, 3)), BufferMember(6, "int32"), latest=latest)
    for frame in (1, 2, 3):
        with ring.map(library.stream) as (vertices, indices):
            library.fill(library.view(vertices), frame)
            library.fill(library.view(indices), -frame)
    bridge.wait()

    for frame in (3, 3) if latest else (1, 2, 3):
        with ring.take() as (vertices, indices):
            assert vertices.frame == indices.frame == frame
            assert np.array_equal(contents(library, vertices), np.full((5, 3), frame))
            assert np.array_equal(contents(library, indices), np.full(6, -frame))
    with pytest.raises(viaduct.ClosedError):
        contents(library, indices)


def test_an_exception_publishes_nothing(library, bridge):
    ring = bridge.ring(BufferMember(1), ImageMember(4, 2), slots=1)
    with pytest.raises(KeyError), ring.acquire() as (_, image):
        assert isinstance(image, viaduct.Image) and image.shape == (2, 4, 4)
        raise KeyError
    with pytest.raises(viaduct.OrderingError, match="no frame is ready"), ring.take():
        pass

    with ring.acquire() as (pose, _), pose.map(library.stream) as mapped:
        library.fill(library.view(mapped), 8)
    with ring.take() as (pose, _):
        assert pose.frame == 1 and contents(library, pose) == [8]


def test_opengl_produces(library):
    moderngl = pytest.importorskip("moderngl")
    context = moderngl.create_context(standalone=True, backend="egl", require=450)
    with viaduct.Bridge("opengl", compute=library.compute, allow_staged=True) as bridge:
        ring = bridge.image_ring(4, 2, target=True)
        for red in (10, 20):
            with ring.acquire() as slot, slot.use("discard") as name:
                texture = context.external_texture(name, (4, 2), 4, 0, "f1")
                context.framebuffer(texture).clear(red / 255, 0, 0, 1)

        for red in (10, 20):
            found = library.array(np.zeros((2, 4, 4), np.uint8))
            with ring.take() as slot, slot.map(library.stream, "read") as mapped:
                mapped.copy_to(found)
            assert (library.host(found) == [red, 0, 0, 255]).all()
    context.release()


def test_bad_members_are_named(bridge):
    with pytest.raises(ValueError, match="no members"):
        bridge.ring()
    with pytest.raises(TypeError, match="got a tuple; expected a BufferMember"):
        bridge.ring((4, 3))
    with pytest.raises(viaduct.Error, match="at most 16 resources, not 17"):
        bridge.ring(*[BufferMember(1)] * 17)
