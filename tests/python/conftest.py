"""Builds the wheel and installs it outside the checkout. Run these through scripts/with-python."""

import importlib
import subprocess
import sys

import pytest
from reference import ROOT


def pip(*arguments):
    offline = ["--no-deps", "--no-index", "--disable-pip-version-check"]
    subprocess.run([sys.executable, "-m", "pip", *arguments, *offline], check=True)


@pytest.fixture(scope="session")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    pip("wheel", ROOT, "--no-build-isolation", "--wheel-dir", folder)
    (built,) = folder.iterdir()
    return built


@pytest.fixture(scope="session")
def site(wheel, tmp_path_factory):
    """Where it is installed. This process and its children import it from there."""
    folder = tmp_path_factory.mktemp("site")
    pip("install", wheel, "--target", folder)
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        patch.setenv("PYTHONPATH", str(folder))
        patch.setenv("MUJOCO_GL", "disable")
        patch.chdir(tmp_path_factory.mktemp("elsewhere"))
        yield folder


@pytest.fixture(scope="session")
def graspmon(site):
    return importlib.import_module("graspmon")
