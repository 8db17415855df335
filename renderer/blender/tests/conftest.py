import bpy
import pytest
from studio import Studio

import raymason.blender


@pytest.fixture(scope="session", autouse=True)
def add_on():
    raymason.blender.register()
    yield
    # Blender aborts at exit while a file has a smoke domain.
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    raymason.blender.unregister()


@pytest.fixture
def studio(tmp_path, monkeypatch, request):
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    made = Studio(tmp_path, request.node.name)
    monkeypatch.setattr(
        raymason.blender.engine.Engine, "warn", lambda _, it: made.warnings.extend(it)
    )
    return made
