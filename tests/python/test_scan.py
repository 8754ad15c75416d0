"""viaduct.scan, cumsum and compact"""

import numpy as np
import pytest
import viaduct
from conftest import noise

RESULTS = {
    "int32": "int32",
    "float64": "float64",
    "uint8": "int64",
    "bool": "int64",
    "float16": "float32",
}


@pytest.mark.parametrize("dtype", RESULTS)
def test_it_matches_numpy_and_keeps_the_library(library, dtype):
    values = noise((101, 303), dtype)
    array = library.array(values)
    for given, flat in ((array, values.ravel()), (library.permute(array, 1, 0), values.T.ravel())):
        for op, ufunc in (("sum", np.add), ("min", np.minimum), ("max", np.maximum)):
            result = viaduct.scan(given, op)
            found = library.host(result)
            assert type(result) is type(array) and found.dtype == RESULTS[dtype]
            assert np.array_equal(found, ufunc.accumulate(flat.astype(found.dtype)))


def test_exclusive_initial_in_place_and_empty(library):
    array = library.array([3, 1, 7, 0])
    assert viaduct.scan(array, exclusive=True, initial=2**60, out=array) is array
    assert (library.host(array) - 2**60).tolist() == [0, 3, 4, 11]
    assert viaduct.scan(library.array(np.zeros(0))).shape == (0,)


def test_a_mapping_and_a_stranger_with_dlpack(library, bridge):
    with bridge.buffer(3).map(library.stream) as mapped:
        library.fill(library.view(mapped), 2)
        viaduct.scan(mapped, out=mapped)

        class Stranger:
            __dlpack__, __dlpack_device__ = mapped.__dlpack__, mapped.__dlpack_device__

        result = viaduct.scan(Stranger())
    assert isinstance(result, viaduct.Array)
    assert library.host(library.view(result)).tolist() == [2, 6, 12]


def test_halves_convert_exactly():
    halves = np.arange(1 << 16, dtype=np.uint16).view(np.float16)
    rising = np.sort(halves[~np.isnan(halves)])
    assert np.array_equal(viaduct.scan(rising, "max"), rising.astype(np.float32))
    assert np.array_equal(viaduct.scan(rising[::-1], "min"), rising[::-1].astype(np.float32))


@pytest.mark.parametrize("dtype", ["bool", "int8", "uint16", "int32", "float32", "float64"])
def test_cumsum_gives_what_the_library_would(library, dtype):
    random = np.random.default_rng(2)
    for _ in range(12):
        shape = [int(2 ** random.uniform(0, 6)) for _ in range(random.integers(1, 4))]
        shape[random.integers(len(shape))] = int(2 ** random.uniform(0, 18 - 6 * (len(shape) - 1)))
        values = (noise(shape) % 5).astype(dtype)
        array = library.array(values)
        for dim in (None, *range(-1, len(shape))):
            wanted = np.cumsum(values, dim)
            if hasattr(library, "torch") and wanted.dtype == np.uint64:
                wanted = wanted.astype(np.int64)
            found = library.host(viaduct.cumsum(array, dim))
            assert found.dtype == wanted.dtype and np.array_equal(found, wanted), (shape, dim)


def test_cumsum_accumulates_halves_wide_and_takes_strided_arrays(library):
    values = np.ones((3, 5000), np.float16)
    transposed = library.permute(library.array(values), 1, 0)
    found = library.host(viaduct.cumsum(transposed, axis=0))
    assert found.dtype == np.float16
    assert np.array_equal(found, np.cumsum(values.T, 0, np.float32).astype(np.float16))
    assert library.host(viaduct.cumsum(transposed, 0, dtype=float))[-1].tolist() == [5000] * 3
    assert library.host(viaduct.cumsum(transposed, 0, dtype="f8")).dtype == np.float64
    assert viaduct.cumsum(library.array(np.zeros((4, 0, 3))), 1).shape == (4, 0, 3)


def test_segments_run_both_ways(library):
    array = library.array([1, 2, 3, 4, 5, 6])
    heads = library.array([True, False, True, False, False, True])
    for segments in ({"heads": heads}, {"offsets": library.array([0, 2, 2, 5, 6])}):
        for options, wanted in (
            ({}, [1, 3, 3, 7, 12, 6]),
            ({"reverse": True}, [3, 2, 12, 9, 5, 6]),
            ({"op": "product", "exclusive": True, "initial": 10}, [10, 10, 10, 30, 120, 10]),
        ):
            assert library.host(viaduct.scan(array, **segments, **options)).tolist() == wanted


def test_a_total_starts_the_next_scan(library):
    array, carry = library.array(np.uint8([200, 100])), library.array([7])
    viaduct.scan(array, initial=carry, total=carry)
    assert library.host(viaduct.scan(array, initial=carry, total=carry)).tolist() == [507, 607]
    assert library.host(carry).tolist() == [607]


def test_compaction_keeps_rows_in_order(library):
    values = noise((5000, 3), np.float32)
    keep = values[:, 0] > 100
    array, flags = library.array(values), library.array(keep)
    for out in (None, array):
        kept, count = viaduct.compact(array, flags, out=out)
        assert library.host(count).tolist() == [keep.sum()]
        assert np.array_equal(library.host(kept)[: keep.sum()], values[keep])


@pytest.mark.parametrize(
    ("options", "kind", "words"),
    [
        ({"dim": 2}, ValueError, "dim is 2; expected -2 to 1"),
        ({"offsets": np.array([3, 2])}, ValueError, r"offsets\[1\] is 2; expected 3 to 6"),
        ({"offsets": np.array([7])}, ValueError, r"offsets\[0\] is 7"),
        ({"offsets": np.array([1.0])}, TypeError, "dtype of offsets is float64"),
        ({"heads": np.ones(5, bool)}, ValueError, "heads has 5 elements; expected 6"),
        ({"heads": np.ones(6, bool), "dim": 0}, ValueError, "at most one"),
        ({"dim": 0, "total": np.ones(1)}, ValueError, "no one total"),
        ({"dtype": "int8"}, TypeError, "dtype is int8"),
        ({"dtype": "int32"}, ValueError, "floats to integers"),
        ({"initial": np.ones(2)}, ValueError, "expected one float64"),
    ],
)
def test_a_wrong_option_is_named(options, kind, words):
    with pytest.raises(kind, match=words):
        viaduct.scan(np.ones((2, 3)), **options)
