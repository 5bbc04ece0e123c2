"""What each part loads. import-linter checks the layers, from the contracts in pyproject.toml."""

import subprocess
import sys

import grimp


def loaded_by(code):
    command = [sys.executable, "-c", f"{code}; import sys; print(*sys.modules)"]
    return set(subprocess.check_output(command, text=True).split())


def test_the_only_library_in_nn_is_numpy():
    """A contract can forbid libraries only by name."""
    graph = grimp.build_graph("digitpad", include_external_packages=True, cache_dir=None)
    imported = {
        name.partition(".")[0]
        for module in graph.find_descendants("digitpad.nn")
        for name in graph.find_modules_directly_imported_by(module)
    }
    assert imported - sys.stdlib_module_names == {"digitpad", "numpy"}


def test_serving_loads_neither_the_training_loop_nor_matplotlib():
    loaded = loaded_by("import digitpad.cli.main, digitpad.server.run, digitpad.server.app")
    assert "digitpad.server.routes.predict" in loaded
    assert not loaded & {"digitpad.training.loop", "digitpad.data", "matplotlib"}


def test_help_waits_for_no_large_library():
    loaded = loaded_by("import digitpad.cli.main, digitpad.cli.serve")
    assert not loaded & {"numpy", "cv2", "fastapi", "pydantic"}
