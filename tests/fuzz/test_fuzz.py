"""A seeded run of libFuzzer over each reader. VIADUCT_FUZZ_RUNS makes it longer."""

import os
import subprocess

import pytest
from point_files import SAMPLES
from tipsy import tipsy

BODIES = {"gas": [(1, 2, 3, 4)], "dark": [(2, 3, 4, 5)], "stars": [(3, 4, 5, 6)]}
SEEDS = {**SAMPLES, **{f"tipsy {order}": tipsy(order, **BODIES) for order in "<>"}}


@pytest.mark.parametrize("reader", ["las", "npy", "ply", "text", "tipsy"])
def test_no_input_breaks_a_reader(tmp_path, reader):
    for index, name in enumerate(name for name in SEEDS if name.startswith(reader)):
        (tmp_path / str(index)).write_bytes(SEEDS[name])

    runs = os.environ.get("VIADUCT_FUZZ_RUNS", 10000)
    limits = [f"-runs={runs}", "-seed=1", "-timeout=20", "-malloc_limit_mb=64"]
    command = [os.environ["VIADUCT_FUZZER"], *limits, "."]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, errors="replace")
    assert done.returncode == 0 and f"Done {runs} runs" in done.stderr, done.stderr[-4000:]
