import socket
import sys

import pytest
import scaling
from night.campaign import Campaign, belongings, has_namespaces, left_behind

from closecall.campaign.file import load_campaign
from closecall.engines.ray.protocol import briefs_for
from closecall.errors import BadInput

pytest.importorskip("ray")
needs_namespaces = pytest.mark.skipif(not has_namespaces(scaling.DUMMY), reason="no leave to make namespaces")


def on_ray(workers, **more):
    return {"name": "ray", "workers": workers, "each": "local", **more}


def test_workers_that_die_or_hang_are_replaced_and_a_slow_run_holds_up_nobody(tmp_path):
    whole = Campaign(tmp_path / "whole", engine="local", budget={"runs": 14}).run()
    trouble = {"slow_run": 0, "hangs_in": 12, "dies_in": 13}
    engine = on_ray(2, timeout=3, retries=1)
    spread = Campaign(tmp_path / "spread", engine=engine, budget={"runs": 14}, **trouble).run(status=3)
    table, expected = spread.results[0][0].splitlines(), whole.results[0][0].splitlines()
    assert table[:-1] == expected[:-1]
    assert spread.summary["finished"]
    assert spread.summary["error_causes"] == {"its worker died": 1}
    assert "gave no sign of life" in spread.printed
    runs, processes = zip(*spread.journal, strict=True)
    assert sorted(runs) == [*range(12), 12, 12, 13, 13]
    assert processes[runs.index(0)] not in {processes[runs.index(run)] for run in range(1, 6)}


def test_an_outage_costs_no_run_and_a_killed_launcher_leaves_nothing(tmp_path):
    settings = {"method": "nsga2", "budget": {"runs": 20}}
    engine = on_ray(1, each="ros", retries=1)
    campaign = Campaign(tmp_path / "spread", engine=engine, pause=0.1, down_in=1, **settings).start()
    campaign.await_starts(7)
    assert "worker 1: node simulator: the simulator is down. It starts again" in campaign.printed
    assert "the simulator is down" in (campaign.out / "logs/worker_1/simulator.log").read_text()
    family = campaign.family()
    files = belongings(family)
    assert len(campaign.workers()) > 5 and any("/dev/shm" in file for file in files)
    listening = {it.laddr.ip for process in family for it in process.net_connections("tcp") if it.status == "LISTEN"}
    assert listening and listening <= {"127.0.0.1", "::ffff:127.0.0.1", "::1"}
    campaign.process.kill()
    campaign.finish(None)
    assert left_behind(family, files) == []
    assert campaign.stored >= {0, 1, 2}
    assert [run for run, _ in campaign.journal[:5]] == [0, 1, 1, 1, 2]
    campaign.run("--resume", "--set", "engine=local")
    assert campaign.results == Campaign(tmp_path / "whole", engine="local", **settings).run().results


def test_compiled_workers_give_the_local_engines_results(tmp_path):
    settings = {"scene": "pedestrian_crossing", "budget": {"runs": 6000}}
    spread = Campaign(tmp_path / "spread", engine=on_ray(2), **settings).run()
    assert spread.results == Campaign(tmp_path / "whole", engine="local", **settings).run().results


@needs_namespaces
def test_a_cluster_that_shares_no_folder_loses_a_node():
    assert scaling.cluster(15, 1) == {"a worker was lost": True, "same results": True, "every bag": True}


@needs_namespaces
def test_nothing_leaves_the_machine(tmp_path):
    """Its workers own graphs, so this covers DDS too."""
    assert scaling.packets_sent(sys.executable, "-c", scaling.PROBE) == 1
    assert scaling.silence(tmp_path, "{name: ray, workers: 1}", runs=3) == 0


def test_a_cluster_that_is_not_there_is_named(tmp_path):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unheard.getsockname()[1]}"
        campaign = Campaign(tmp_path / "alone", engine=on_ray(1, address=address)).run(status=3)
    assert f"cannot join the Ray cluster at {address}" in campaign.printed


def loaded(folder, text):
    (folder / "campaign.yaml").write_text(text)
    return load_campaign(folder / "campaign.yaml")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("engine: {name: ray, workers: 2, domain: 5}", "a ROS domain of its own"),
        ("engine: {name: ray, workers: [{domain: 5}, {domain: 5}]}", "workers.1: each worker needs a ROS domain"),
        ("engine: {name: ray, workers: [{simulator: {profile: prescan}}]}", "profile: is no part of an address"),
        ("engine: {name: ray, workers: [{resources: {rig: 1}}]}", "give engine.address"),
        ("engine: {name: ray, workers: 2}\nsimulator: prosivic", "a simulator address of its own"),
        ("engine: {name: ray, workers: [{}, {simulator: {port: 1}}]}\nsimulator: prosivic", "a simulator.domain of"),
        ("engine: {name: ray, workers: 2}\nsimulator: carla", "a ROS domain of its own"),
        ("engine: {name: ray, each: local}\nsimulator: prosivic", "needs the node graph"),
    ],
)
def test_workers_that_would_meet_or_differ_are_refused(tmp_path, text, message):
    with pytest.raises(BadInput, match=message):
        loaded(tmp_path, text)


def test_each_worker_gets_its_own_address(tmp_path):
    workers = "[{simulator: {port: 4444}}, {simulator: {port: 4445, domain: 16}, domain: 30}]"
    campaign = loaded(tmp_path, f"simulator: prosivic\nengine: {{name: ray, retries: 1, workers: {workers}}}")
    shares = [brief.settings for brief in briefs_for(campaign)]
    assert [(it["simulator"]["port"], it["engine"]["domain"]) for it in shares] == [(4444, None), (4445, 30)]
    assert {(it["engine"]["name"], it["engine"]["retries"]) for it in shares} == {("ros", 1)}
