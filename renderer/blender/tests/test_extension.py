"""From the zip to a picture, as docs/blender.md has it. The wheel is the one in RAYMASON_WHEEL."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from studio import plugin, read, run

ROOT = Path(__file__).parents[3]


def test_the_zip_installs_renders_and_loads_plugins(tmp_path):
    build = [
        sys.executable,
        ROOT / "renderer/blender/build.py",
        "--wheel",
        os.environ["RAYMASON_WHEEL"],
    ]
    built = subprocess.run(
        build, cwd=tmp_path, check=True, capture_output=True, text=True
    ).stdout.strip()
    (tmp_path / "plugins").mkdir()
    shutil.copy(plugin("stack"), tmp_path / "plugins")
    run(
        tmp_path,
        f"""
        import bpy, os
        bpy.ops.extensions.package_install_files(
            filepath=os.path.abspath({built!r}), repo="user_default", enable_on_install=True
        )
        own = bpy.context.preferences.addons["bl_ext.user_default.raymason_render"]
        own.preferences.plugins = os.path.abspath("plugins")
        bpy.ops.wm.save_userpref()
        """,
    )
    script = re.search(r"```python\n(.*?)```", (ROOT / "docs/blender.md").read_text(), re.S)[1]
    lines = [
        "import bpy",
        "bpy.ops.wm.read_userpref()",
        "bpy.context.scene.render.resolution_percentage = 5",
        (ROOT / "tests/release/0.2/python/in_blender.py").read_text(),
        "import os; os.remove('cube.png')",
        script,
        "import raymason",
        "print(raymason.__file__, bpy.types.Node.bl_rna_get_subclass_py('RaymasonNode_stack'))",
    ]
    printed = run(tmp_path, "\n".join(lines))
    assert str(tmp_path / "user") in printed and "RaymasonNode_stack" in printed
    assert read(tmp_path / "cube.png")["R"].std() > 0.02
