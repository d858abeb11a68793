"""The package's layout, whose layers are listed in pyproject.toml."""

import ast

import pytest

from .helpers import ROOT, run_python

CORE = "cuts", "eigen", "multilevel", "runtime"


def test_each_layer_imports_only_those_beneath_it():
    config = str(ROOT / "pyproject.toml")
    script = f"from importlinter.cli import lint_imports; lint_imports({config!r}, no_cache=True)"
    assert "kept, 0 broken" in run_python(script, PYTHONPATH=str(ROOT))


@pytest.mark.parametrize("package", CORE)
def test_the_core_sees_no_networkx(package):
    for path in (ROOT / "nx_spectral" / package).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                assert "networkx" not in ast.unparse(node), path
