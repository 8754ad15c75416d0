"""viaduct.scan"""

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
