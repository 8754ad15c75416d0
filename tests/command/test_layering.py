"""The source keeps the rules of support/layering.py, and each rule notices a break."""

import json
import os
import subprocess

import layering
import pytest
from conftest import ROOT

RULES = layering.SOURCE_RULES + layering.OBJECT_RULES


@pytest.fixture(scope="module")
def tree(program):
    return layering.Tree(ROOT, program.parent)


@pytest.mark.parametrize("rule", RULES)
def test_the_source_keeps_a_rule(tree, rule):
    if rule in layering.OBJECT_RULES and not (tree.build / "compile_commands.json").exists():
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up("this build has no compile_commands.json; those of the presets have")
    violations = list(rule(tree))
    assert not violations, "\n".join(violations)


def test_the_table_of_layers_points_one_way():
    names = list(layering.LAYERS)
    for index, name in enumerate(names):
        assert (ROOT / name).is_dir()
        assert layering.LAYERS[name] <= set(names[: index + 1]), name


def test_only_the_core_library_may_use_its_insides():
    insides = {"src/interop", "src/interop/rules", "src/vk", "src/gl", "src/setup"}
    for name in ("src/kit", "src/view", "python/native", "demos", "demos/examples", "bench"):
        assert not layering.LAYERS[name] & insides, name


# A small tree that keeps every rule, and uses what each one has to allow.
SOUND = {
    "include/viaduct/base.h": "int via_public(void);",
    "src/base/text.h": "#include <string.h>\nint via_text(void);",
    "src/base/text.c": '#include "base/text.h"\nint via_text(void) { return 0; }',
    "src/os/file.h": "#include <unistd.h>\nstatic inline int via_close(int f) { return close(f); }",
    "src/interop/rules/ledger.h": '#include "base/text.h"',
    "src/interop/rules/ledger.c": '#include "interop/rules/ledger.h"\n'
    "int via_plan(char *s) { return via_text() + (int)strlen(s); }",
    "src/interop/map/map.h": "int via_inside(void); /* the courier's ssize_t */",
    "src/interop/map/map.c": '#include "interop/map/map.h"\n#include "os/file.h"\n'
    "int via_inside(void) { return via_close(0); } int via_public(void) { return 0; }",
    "src/view/scene/draw.h": '#include "generated/points_vert.h"',
    "src/view/scene/draw.c": "int via_public(void); int via_draw(void) { return via_public(); }",
    "demos/files/numeral.h": "extern char decimal_mark;",
}


def calling(function, name="caller"):
    return f"\nint {function}(); int {name}(void) {{ return {function}(); }}"


# The rule, and what is added to the ends of which files to break it.
BREAKS = [
    ("the_core_uses_its_allocator", {"src/interop/map/a.h": "#define DROP(p) free(p)"}),
    ("includes_carry_their_folder", {"src/base/more.h": '#include "text.h"'}),
    ("includes_carry_their_folder", {"src/view/a.h": '#include "../interop/map/map.h"'}),
    ("includes_carry_their_folder", {"src/view/scene/a.h": '#include "scene/draw.h"'}),
    ("includes_carry_their_folder", {"src/view/a.h": "#include <base/text.h>"}),
    ("includes_carry_their_folder", {"src/view/a.h": '#include "points_vert.h"'}),
    ("includes_point_down", {"src/view/deep/er/a.h": '#include "interop/map/map.h"'}),
    ("includes_point_down", {"demos/app/a.h": '#  include "src/interop/map/map.h"'}),
    ("includes_point_down", {"python/native/a.h": "#include <interop/map/map.h>"}),
    ("includes_point_down", {"kernels/scan/a.cuh": '#include "view/scene/draw.h"'}),
    ("includes_point_down", {"src/interop/rules/a.h": '#include "interop/map/map.h"'}),
    ("includes_point_down", {"src/base/a.h": '#include "os/file.h"'}),
    ("includes_point_down", {"src/unlisted/a.h": ""}),
    (
        "no_include_cycle",
        {"src/base/a.h": '#include "base/text.h"', "src/base/text.c": '#include "base/a.h"'},
    ),
    ("base_and_rules_are_portable", {"src/base/a.h": "#include <cuda.h>"}),
    ("base_and_rules_are_portable", {"src/interop/rules/a.h": "#include <viaduct/vulkan.h>"}),
    ("only_os_names_the_system", {"bench/cases/a.h": "#include <sys/stat.h>"}),
    ("only_os_names_the_system", {"src/view/a.h": "#include <windows.h>"}),
    ("only_os_names_the_system", {"demos/app/a.h": "char path[PATH_MAX];"}),
    ("no_private_words", {"src/vk/a.h": "struct via_vk_courier;"}),
    ("no_private_words", {"src/interop/a.h": "#define VIA_NO_MARK 0"}),
    ("no_private_words", {"src/view/easel.h": ""}),
    ("calls_point_down", {"src/view/scene/draw.c": calling("via_inside")}),
    ("calls_point_down", {"src/interop/rules/ledger.c": calling("via_public")}),
    (
        "no_call_cycle",
        {"src/view/a.c": calling("via_draw", "via_a"), "src/view/scene/draw.c": calling("via_a")},
    ),
    (
        "rules_are_pure",
        {"src/interop/rules/a.c": "#include <stdlib.h>\nvoid *f(void) { return malloc(1); }"},
    ),
    (
        "only_os_calls_the_system",
        {"demos/a.c": "#include <string.h>\nchar *f(char *s) { return strdup(s); }"},
    ),
]


def build_tree(root, additions):
    commands = []
    for name in {**SOUND, **additions}:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(f"{SOUND.get(name, '')}\n{additions.get(name, '')}\n")
        if name.endswith(".c"):
            command = f"cc -Isrc -o {name}.o -c {name}"
            commands.append({"directory": str(root), "file": str(root / name), "command": command})

    for entry in commands:
        subprocess.run(entry["command"].split(), cwd=root, check=True)
    (root / "compile_commands.json").write_text(json.dumps(commands))
    return layering.Tree(root, root)


def test_a_sound_tree_passes(tmp_path):
    sound = build_tree(tmp_path, {})
    assert [line for rule in RULES for line in rule(sound)] == []


@pytest.mark.parametrize("rule, additions", BREAKS)
def test_a_rule_notices_a_break(tmp_path, rule, additions):
    violations = "\n".join(getattr(layering, rule)(build_tree(tmp_path, additions)))
    assert all(name.rpartition(".")[0] in violations for name in additions), violations


def test_every_rule_has_a_break():
    assert {rule for rule, _ in BREAKS} == {rule.__name__ for rule in RULES}
