import multiprocessing
import os
import pickle
import signal
import subprocess
import threading
import time
from pathlib import Path

import pytest
from conftest import COMMAND, plugin, same

import raymason as rm
from raymason import blocks


@pytest.fixture(autouse=True)
def heeding_ctrl_c():
    """A job that a shell starts in the background ignores it, and so would its children."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def lit(scene, lamp, power):
    lamp.power = power
    return rm.render(scene)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_workers_render_a_scene_that_the_parent_has_rendered(room, method):
    rm.load_plugin(plugin("stack"))
    room["paint"].color = blocks.stack(layers=[{"color": blocks.voronoi().color}])
    room.add(
        "sail", blocks.node(object=blocks.tri_mesh(positions=[[0, 0, 2], [1, 0, 2], [0, 1, 2]]))
    )
    jobs = [(room, room["key"], power) for power in (100, 900)]
    own = [lit(*job) for job in jobs]
    with multiprocessing.get_context(method).Pool(2) as pool:
        theirs = pool.starmap_async(lit, jobs).get(timeout=120)
        with pytest.raises(ValueError, match="at least 0"):
            pool.apply_async(lit, (room, room["key"], -1)).get(timeout=120)
    assert all(map(same, own, theirs)) and not same(*own)


def test_a_block_in_no_scene_pickles():
    shared = blocks.marble()
    node = blocks.node(
        material=blocks.material(surface=blocks.mix(a=shared, b=shared)), children=[blocks.node()]
    )
    node = pickle.loads(pickle.dumps(node))
    assert node.material.surface.a is node.material.surface.b and len(node.children) == 1


def test_other_threads_run_meanwhile_and_ctrl_c_stops_a_render(room):
    job = rm.Render(room, samples=1_000_000)

    def interrupt():
        room["key"].power = 1
        os.kill(os.getpid(), signal.SIGINT)

    threading.Timer(0.2, interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        while job.step():
            pass
    assert room["key"].power == 1 and job.step()


def test_threads_share_a_scene(room):
    pictures = []
    threads = [
        threading.Thread(target=lambda: pictures.append(lit(room, room["key"], 7)))
        for _ in range(4)
    ]
    for step in (threading.Thread.start, threading.Thread.join):
        for thread in threads:
            step(thread)
    assert len(pictures) == 4 and all(same(pictures[0], it) for it in pictures)


def test_the_command_saves_on_ctrl_c():
    flags = "render room.toml -o a.exr --samples 1000000 --checkpoint-every 0.05"
    with subprocess.Popen([COMMAND, *flags.split()], stderr=subprocess.PIPE, text=True) as child:
        while not Path("a.exr.checkpoint").exists() and child.poll() is None:
            time.sleep(0.02)
        child.send_signal(signal.SIGINT)
        said = child.communicate(timeout=60)[1]
    assert child.returncode == -signal.SIGINT and "Traceback" not in said and Path("a.exr").exists()
