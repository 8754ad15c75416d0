"""Ordering on CUDA streams. Each race also runs without its ordering, and must then go wrong."""

import numpy as np
import pytest
import viaduct
from viaduct import _native, _source, _streams


def assert_ordered(race, sabotage, monkeypatch):
    """`race` says whether it saw the value. The first run loads its kernels, which may wait."""
    assert race(1) and race(2)
    with monkeypatch.context() as patch:
        sabotage(patch)
        assert not race(3), "the race is right without its ordering, so it proves nothing"


def on_a_stranger(library, array):
    stranger = library.new_stream()

    def sabotage(patch):
        find = _source.find
        wrong = find(array)._replace(stream=_streams.handle(stranger, 0))
        patch.setattr(_source, "find", lambda each: wrong if each is array else find(each))
        without_following(patch)

    return sabotage


def without_following(patch):
    patch.setattr(_native, "stream_follow", lambda *arguments: None)


def test_an_update_follows_the_arrays_stream(on_cuda, viewer, monkeypatch):
    array = on_cuda.array(np.zeros((256, 256, 3), np.uint8))

    def race(value):
        on_cuda.stall()
        on_cuda.fill(array, value)
        viewer.update(array)
        return (on_cuda.host(viewer.frame())[..., :3] == value).all()

    assert_ordered(race, on_a_stranger(on_cuda, array), monkeypatch)


def test_a_scan_follows_the_arrays_stream(on_cuda, monkeypatch):
    array, out = (on_cuda.array(np.zeros(1000, np.int32)) for _ in range(2))

    def race(value):
        on_cuda.stall()
        on_cuda.fill(array, value)
        return on_cuda.host(viaduct.scan(array, out=out))[-1] == 1000 * value

    assert_ordered(race, on_a_stranger(on_cuda, array), monkeypatch)


def test_an_update_waits_for_nothing(on_cuda, viewer):
    if not on_cuda.is_busy:
        pytest.skip("its streams cannot be asked")
    array = on_cuda.array(np.zeros((256, 256), np.float32))
    for _ in range(2):
        viewer.update(array)
        viaduct.scan(array)
        viewer.frame()
    for _ in range(5):
        on_cuda.stall()
    for _ in range(50):
        viewer.update(array)
    viaduct.scan(array)
    assert on_cuda.is_busy()


@pytest.mark.parametrize("late", ["writer", "reader"])
def test_dlpack_orders_a_consumer_on_another_stream(on_cuda, bridge, monkeypatch, late):
    if hasattr(on_cuda, "cuda"):
        pytest.skip("Numba launches on the stream that maps")
    buffer = bridge.buffer(1000, "int32")
    first, second, third = (on_cuda.new_stream() for _ in range(3))

    def race(value):
        with buffer.map(first) as mapped, on_cuda.on(second if late == "writer" else first):
            view = on_cuda.view(mapped)
            on_cuda.stall()
            on_cuda.fill(view, value)
        with buffer.map(first) as mapped, on_cuda.on(third if late == "reader" else first):
            return (on_cuda.host(on_cuda.view(mapped)) == value).all()

    assert_ordered(race, without_following, monkeypatch)
