"""What was released still holds, and each comparison notices a break."""

import re
import shutil

import pytest
import release
from release import RECORDS, run

# A record never changes, so neither does a line of this table.
DIGESTS = {
    "1.0": "b9538191ca912bd281c6b46802dbba7dcc4789ecf67c6a6f5e6e1bbe7781913a",
    "1.1": "c63b3de74dd1fc335b7bb2fda6566cae5d7e20c0d2f2c56dc77494daf07c38e6",
}
FIRST = RECORDS / "1.0"


def digests(records):
    return {record.name: release.digest(record) for record in records.iterdir()}


@pytest.fixture(scope="module")
def present(program, tmp_path_factory):
    """This build, described as a record would describe it. A sanitize build never skips."""
    library = program.parent / "libviaduct.so"
    if "asan" not in run("readelf", "-d", library) and not release.has_debug_information(library):
        pytest.skip("this build has no debug information; the sanitize build has")
    folder = tmp_path_factory.mktemp("present")
    release.describe(program, folder)
    return folder


@pytest.fixture
def records(tmp_path):
    return shutil.copytree(RECORDS, tmp_path / "records")


def test_the_records_are_frozen():
    assert digests(RECORDS) == DIGESTS


def skip_without_mpi(program):
    if "libviaduct_mpi" not in release.libraries_of(program):
        pytest.skip("this build has no libviaduct_mpi")


@pytest.mark.parametrize(
    "version, library", [(dump.parent.name, dump.stem) for dump in sorted(RECORDS.glob("*/*.abi"))]
)
def test_the_abi_is_compatible(present, program, library, version):
    if library == "libviaduct_mpi":
        skip_without_mpi(program)
    release.compare_abi(RECORDS / version, present / f"{library}.abi")


@pytest.mark.parametrize("version", DIGESTS)
def test_nothing_was_removed_or_changed(present, version):
    now = (present / "interface.txt").read_text().splitlines()
    assert release.missing_from(now, RECORDS / version) == []


def test_recording_refuses_an_existing_release(program, records):
    with pytest.raises(SystemExit, match="recorded already"):
        release.record_release(program, "1.0", records)
    assert digests(records) == DIGESTS


def test_recording_refuses_a_build_that_lacks_a_library(tmp_path, records):
    for name in "libviaduct", "libviaduct_view", "libviaduct_io":
        (tmp_path / f"{name}.so").touch()
    with pytest.raises(SystemExit, match="lacks libviaduct_mpi;"):
        release.record_release(tmp_path / "viaduct", "99.0", records)
    assert digests(records) == DIGESTS


def test_recording_only_adds_a_folder(present, program, records):
    skip_without_mpi(program)
    made = release.record_release(program, "99.0", records)
    assert digests(records) == {**DIGESTS, "99.0": release.digest(made)}
    assert (made / "interface.txt").read_text() == (present / "interface.txt").read_text()

    dumps = {f"{library.stem}.abi" for library in program.parent.glob("libviaduct*.so")}
    assert {file.name for file in made.iterdir()} == {"growth.abignore", "interface.txt", *dumps}
    for dump in dumps:
        release.compare_abi(made, present / dump)


def test_a_record_holds_every_name_in_the_headers(present):
    headers = re.sub(r"/\*.*?\*/", "", release.text_of(release.HEADERS), flags=re.S)
    declared = {*re.findall(r"struct (via_\w+) \{|\b(VIA_\w+) =|#define (VIA_\w+)", headers)}
    unrecorded = r"VIA_(VERSION_.*|.*EXPORT|(BEGIN|END)_C)|(?i:via_runtime_)(pointer|[A-Z_]+)"
    names = {name for name in map("".join, declared) if not re.fullmatch(unrecorded, name)}
    assert "via_d3d12_access" in names and "VIA_MAX_VOXELS" in names
    assert names - {*re.findall(r"\w+", (present / "interface.txt").read_text())} == set()


def test_a_record_holds_every_json_key_in_the_source(present):
    folders = ("bench", "demos", "tests/conformance")
    files = (file for folder in folders for file in (release.ROOT / folder).rglob("*.c"))
    added = {key for file in files for key in release.ADDED_KEY.findall(file.read_text())}
    recorded = re.findall(r"^json .*\.(\w+)$", (present / "interface.txt").read_text(), re.M)
    assert "p99_error" in added and added - {*recorded} == set()


@pytest.mark.parametrize(
    "line",
    [
        "c++ buffer::map",
        "c++ ring_take::slot",
        "flag plot --log both",
        "flag particles --background white",
        "json bench.cases.p99_error",
        "json bench.cases.parts.ours_us",
        "json bench.skipped.reason",
        "json info.notes.fix",
        "json inspect.columns.softening",
        "json inspect.time",
        "json particles.accuracy",
        "json particles.categories",
        "json particles.colour_limits",
        "json particles.units",
        "json plot.count",
        "json scan.scan_us",
        "python Hit.position at 2",
        "python ImageMember.__init__(target=False) keyword_only",
        "python Particles.warnings",
        "python Viewer.look(lens) takes 'orthographic'",
        "python item(lit=True)",
    ],
)
def test_a_record_holds_each_kind_of_name(present, line):
    assert line in (present / "interface.txt").read_text().splitlines()


def test_a_record_lets_only_what_can_grow_do_so():
    pattern = re.search("name_regexp = (.*)", release.growth_rule())[1]
    growing = {name for name, _ in release.structs() if re.search(pattern, name)}
    assert {"via_box_desc", "via_hit", "via_machine_note", "via_particle_batch"} <= growing
    assert not {"via_attribute", "via_item_data", "via_plot_axis", "via_series"} & growing


@pytest.mark.parametrize(
    "damage",
    [
        lambda record: (record / "interface.txt").write_text(""),
        lambda record: (record / "growth.abignore").write_text("[suppress_type]\n"),
        lambda record: (record / "libviaduct.abi").unlink(),
        shutil.rmtree,
    ],
)
def test_a_changed_record_is_noticed(records, damage):
    damage(records / "1.0")
    assert digests(records) != DIGESTS


SMALL_LIBRARY = """
typedef struct via_thing_desc { long size; int width; int height; } via_thing_desc;
typedef struct via_pair { int first; int second; int reserved[2]; } via_pair;
typedef struct via_two { int reserved; int middle; int reserved2; } via_two;
int via_middle(const via_two *two) { return two->middle; }
int via_make(const via_thing_desc *desc, int count) { return desc->width * count; }
int via_sum(const via_pair *pair) { return pair->first; }
"""


def dump_small_library(folder, source):
    folder.mkdir()
    (folder / "small.h").write_text(source)
    (folder / "small.c").write_text('#include "small.h"\n')
    run("cc", "-g", "-shared", "-fPIC", "-o", folder / "small.so", folder / "small.c")
    return release.dump_abi(folder / "small.so", folder, [folder / "small.h"])


@pytest.mark.parametrize(
    "old, new, noticed",
    [
        ("int height;", "int height; long depth;", None),
        ("int via_sum", "int via_new(void) { return 0; } int via_sum", None),
        ("int reserved[2];", "float third; int reserved[1];", None),
        ("int reserved[2];", "long third;", None),
        ("reserved; int middle; int reserved2;", "left; int middle; int right;", None),
        ("via_sum", "via_total", "via_sum"),
        ("int count", "double count", "via_make"),
        ("int second;", "int second; int third;", "via_pair"),
        ("reserved[2]", "reserved[3]", "via_pair"),
        ("int reserved[2];", "int third;", "via_pair"),
        ("int second; int reserved[2];", "int reserved[2]; int second;", "via_pair"),
        ("long size;", "long size; long depth;", "width"),
        ("int height;", "float height; long depth;", "height"),
    ],
)
def test_a_broken_abi_is_noticed(tmp_path, old, new, noticed):
    record = tmp_path / "record"
    released = dump_small_library(record, SMALL_LIBRARY)
    (record / "interface.txt").write_text("\n".join(release.members([released])))
    shutil.copy(FIRST / "growth.abignore", record)
    dump = dump_small_library(tmp_path / "changed", SMALL_LIBRARY.replace(old, new))

    def compare():
        release.compare_abi(record, dump)
        assert release.missing_from(release.members([dump]), record) == []

    if noticed:
        with pytest.raises(AssertionError, match=noticed):
            compare()
    else:
        compare()


def lost(before, after):
    """The lines of 1.0's record that a change takes away."""
    return {*release.missing_from(after, FIRST)} - {*release.missing_from(before, FIRST)}


def test_a_changed_constant_is_noticed(tmp_path):
    folder = shutil.copytree(release.HEADERS[0].parent, tmp_path / "viaduct")
    (folder / "base.h").write_text((folder / "base.h").read_text().replace("OK = 0", "OK = -1"))
    changed = release.constants(tmp_path, sorted(folder.glob("*.h")))
    assert lost(release.constants(tmp_path), changed) == {"constant VIA_OK 0"}


def test_a_renamed_flag_or_json_key_is_noticed(program, tmp_path):
    def listing(command):
        return [*release.flags(command), *release.json_keys(command, [("inspect", "-")])]

    renamed = tmp_path / "renamed"
    renamed.write_text(f"""#!/bin/sh\n'{program}' "$@" | sed 's/--junit/--xml/; s/"count"/"n"/'""")
    renamed.chmod(0o755)
    expected = {"flag conformance --junit", "json inspect.count"}
    assert lost(listing(program), listing(renamed)) == expected


def test_a_changed_python_signature_is_noticed(monkeypatch):
    before = [*release.python_interface()]
    monkeypatch.setattr(release.package, "show", lambda: None)
    missing = lost(before, release.python_interface())
    assert missing and all(line.startswith("python show(") for line in missing)
