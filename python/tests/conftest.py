import os
import pathlib
import subprocess

import pytest

REPOSITORY = pathlib.Path(__file__).resolve().parents[2]


@pytest.fixture(scope="session", autouse=True)
def binary_on_the_path(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bin")
    subprocess.run(["go", "build", "-o", folder, "./cmd/tilecheck"], cwd=REPOSITORY, check=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", str(folder), prepend=os.pathsep)
        patch.setenv("PYTHONPATH", str(REPOSITORY / "python"))
        yield


@pytest.fixture
def examples():
    return REPOSITORY / "examples"


@pytest.fixture
def planted(examples, tmp_path, monkeypatch):
    """Import a copy of an example in which one piece of text is replaced."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)

    def plant(example, right, wrong):
        text = (examples / example).read_text()
        assert text.count(right) == 1
        name = "faulty_" + pathlib.Path(example).stem
        (tmp_path / f"{name}.py").write_text(text.replace(right, wrong))
        return __import__(name)

    return plant
