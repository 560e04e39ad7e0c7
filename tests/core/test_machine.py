import os

import pytest

import heuristry
from heuristry.actors import launch
from heuristry.core import machine

GB = 1 << 30


@pytest.mark.parametrize(
    ("membership", "files", "expected"),
    [
        ("0::/", {"cpu.max": "max 100000", "memory.max": "max"}, (16, 64 << 10, 16)),
        ("0::/", {"cpu.max": "250000 100000", "memory.max": 8 * GB}, (3, 8 << 10, 3)),
        ("0::/job/step", {"job/memory.max": GB, "job/step/memory.max": "max"}, (16, 1024, 2)),
        (
            "4:memory:/slurm/job\n3:cpu,cpuacct:/docker/unseen\n1:name=systemd:/",
            {
                "memory/slurm/job/memory.limit_in_bytes": GB // 4,
                "memory/memory.limit_in_bytes": 2**63,
                "cpu/cpu.cfs_quota_us": 200000,
                "cpu/cpu.cfs_period_us": 100000,
            },
            (2, 256, 1),
        ),
        ("1:cpu:/", {"cpu/cpu.cfs_quota_us": -1, "cpu/cpu.cfs_period_us": 1}, (16, 64 << 10, 16)),
        (None, {}, (16, 64 << 10, 16)),
    ],
)
def test_limits_of_either_version_count(tmp_path, monkeypatch, membership, files, expected):
    for name, text in ({"cgroup": membership} if membership else {}).items() | files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    with monkeypatch.context() as patch:
        patch.setattr(machine, "_MEMBERSHIP", tmp_path / "cgroup")
        patch.setattr(machine, "_GROUPS", tmp_path)
        patch.setattr(os, "sched_getaffinity", lambda _: range(16))
        patch.setattr(os, "sysconf", {"SC_PHYS_PAGES": 64, "SC_PAGE_SIZE": GB}.get)
        assert (machine.cores(), machine.memory_mb(), machine.workers()) == expected


def test_affinity_counts():
    assert machine.cores() == len(os.sched_getaffinity(0)) == 1


def test_a_new_run_is_warned_of_too_little_memory_for_the_default(monkeypatch, caplog):
    monkeypatch.setattr(launch, "memory_mb", lambda: 100)
    heuristry.run("tsp-aco", method="tune", budget=1, settings={"task.iterations": 1})
    assert "only 100 MB are allowed here" in caplog.text
