"""These tests run on the installed wheel. They find two plugins in RAYMASON_TEST_PLUGINS."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import raymason as rm

ROOT = Path(__file__).parents[3]
COMMAND = Path(sys.executable).with_name("raymason")
SAIL = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\nf 1 3 4\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """An empty folder but for room.toml, which is the current one."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "room.toml").write_text((ROOT / "renderer/app/tests/cli/room.toml").read_text())
    return tmp_path


@pytest.fixture
def room():
    return rm.open("room.toml")


def plugin(name):
    return Path(os.environ["RAYMASON_TEST_PLUGINS"], f"lib{name}_plugin.so")


def run(*words, status=0):
    ran = subprocess.run([str(word) for word in words], capture_output=True, text=True, timeout=300)
    assert ran.returncode == status, ran.stderr
    return ran


def assert_as_the_command(picture, *words):
    run(COMMAND, "render", *words, "-o", "theirs.exr")
    picture.save("ours.exr")
    run(COMMAND, "diff", "ours.exr", "theirs.exr", "--tolerance", "0")


def same(one, other):
    return one.rgba.tobytes() == other.rgba.tobytes()
