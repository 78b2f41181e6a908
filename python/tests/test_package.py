import doctest
import inspect
from pathlib import Path

import dynahill


def test_it_is_the_installed_wheel_with_its_stubs(project, program):
    folder = Path(dynahill.__file__).parent
    assert project not in folder.parents
    assert {"_native.abi3.so", "_native.pyi", "py.typed"} <= {it.name for it in folder.iterdir()}
    assert program("--version").split() == ["dynahill", dynahill.__version__]


def test_every_function_and_class_has_a_docstring():
    offered = [getattr(dynahill, name) for name in dynahill.__all__]
    own = [it for it in offered if callable(it)]
    for native in dynahill.Warrior, dynahill.Instruction, dynahill.Round:
        own += [it for name, it in vars(native).items() if not name.startswith("_")]
    assert len(own) > 30
    assert [it for it in own if not inspect.getdoc(it)] == []


def test_the_manuals_examples_give_what_they_show(project):
    manual = doctest.testfile(str(project / "docs/python.md"), module_relative=False)
    assert (manual.failed, manual.attempted > 10) == (0, True)


def test_the_packages_own_example_gives_what_it_shows():
    assert doctest.testmod(dynahill) == (0, 2)
