"""What the tests of the binary formats share."""

import warnings

import numpy as np
import pytest
import viaduct


def read(folder, contents, warns=(), name="file", **options):
    """Each of `warns` is part of one warning, and there are no others."""
    path = folder / name
    if contents is not None:
        path.write_bytes(contents)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", viaduct.FileWarning)
        data = viaduct.read(path, **options)

    assert len(data.warnings) == len(warns), data.warnings
    for part in warns:
        assert any(part in warning for warning in data.warnings), data.warnings
    return data


def refuse(folder, contents, cause, name="file"):
    with pytest.raises(viaduct.FileError, match=cause) as caught:
        read(folder, contents, name=name)
    assert str(folder) in str(caught.value)
    assert "\n" not in str(caught.value)


def assert_same(found, expected):
    """In type too, but for the byte order."""
    assert found.dtype == expected.dtype.newbyteorder("=")
    np.testing.assert_array_equal(found, expected)
