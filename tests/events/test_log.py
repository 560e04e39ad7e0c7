import dataclasses
import random

import pytest

from heuristry.errors import DamagedLogError, FencedError, HeuristryError, InputError, StoreError
from heuristry.events import codec, lease
from heuristry.events.blobs import Blobs
from heuristry.events.log import Log, run_names
from heuristry.events.types import EdgeAdded, RunStopped
from heuristry.events.writer import Writer

EDGE = EdgeAdded((1, 2), 3, "derive", "é\x00")


def chain(count):
    entries, head = [], codec.GENESIS
    for number in range(1, count + 1):
        entries.append(codec.encode(number, head, 0.0, 0.0, [RunStopped("paused", str(number))]))
        head = entries[-1].hash
    return entries


@pytest.fixture
def writer(store):
    opened = Writer(Log(store, "run"))
    yield opened
    opened.close()


def test_events_and_blobs_come_back_as_they_went_in(writer):
    blobs = Blobs()
    name = blobs.add(b"prompt" * 1000)
    commit = writer.commit([EDGE], blobs)
    assert list(writer.log.commits()) == [commit]
    assert writer.log.blob(name) == b"prompt" * 1000
    assert run_names(writer.log.store) == ["run"]


def test_a_commit_sent_twice_is_stored_once(writer):
    """The answer to an append can be lost after the entry is stored."""
    for entry in chain(2):
        writer.append(entry, {})
        writer.append(entry, {})
    assert len(list(writer.log.commits())) == 2


def test_a_commit_for_another_position_is_refused(writer):
    first, _, third = chain(3)
    writer.append(first, {})
    with pytest.raises(StoreError, match="no longer ends at commit 2"):
        writer.append(third, {"blob": b""})
    assert not writer.log.store.call("EXISTS", writer.log.key("blobs"))


def test_a_live_writer_keeps_others_out(writer):
    assert lease.has_writer(writer.log)
    with pytest.raises(FencedError, match="another process"):
        Writer(writer.log)


def test_a_writer_whose_lease_was_taken_can_never_append(writer):
    first, second = chain(2)
    writer.append(first, {})
    writer.log.store.call("DEL", writer.log.key("lease"))
    successor = Writer(writer.log)
    successor.close()
    assert successor.lease.epoch == writer.lease.epoch + 1
    with pytest.raises(FencedError):
        writer.append(second, {})


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda e: [e[0], e[2]], "Commit 2 is missing"),
        (lambda e: [e[0], dataclasses.replace(e[1], body=e[2].body)], "Commit 2 does not match"),
        (lambda e: [e[0], dataclasses.replace(e[2], number=2)], "Commit 2 does not follow"),
    ],
)
def test_a_damaged_entry_stops_the_reader_with_its_number(damage, message):
    with pytest.raises(DamagedLogError, match=message):
        list(codec.decode(damage(chain(3))))


def test_what_a_later_release_wrote_is_refused_and_not_skipped(monkeypatch):
    unknown = dataclasses.make_dataclass("Dreamt", ["of"])("sheep")
    with monkeypatch.context() as later:
        later.setattr(codec, "FORMAT", 99)
        newer = chain(1)
    for entries, words in (
        (newer, "format 99"),
        ([codec.encode(1, codec.GENESIS, 0, 0, [unknown])], "Dreamt"),
    ):
        with pytest.raises(DamagedLogError, match=f"{words}.*Upgrade"):
            list(codec.decode(entries))


def test_an_older_commit_is_upcast_step_by_step_on_reading(monkeypatch):
    old = chain(1)
    steps = {n: lambda fields: fields | {"reason": fields["reason"] + "+"} for n in range(99)}
    monkeypatch.setattr(codec, "FORMAT", codec.FORMAT + 2)
    monkeypatch.setattr(codec, "UPCASTERS", steps)
    new = codec.encode(2, old[0].hash, 0, 0, [RunStopped("paused", "2")])
    assert [commit.events[0].reason for commit in codec.decode([*old, new])] == ["1++", "2"]


def test_a_changed_blob_is_noticed(writer):
    writer.commit([EDGE], {"0" * 64: b"not what the name says"})
    with pytest.raises(HeuristryError, match="damaged"):
        writer.log.blob("0" * 64)


@pytest.mark.parametrize("name", ["", "a b", "a:log", "../a", "-a", "a\n", "x" * 200])
def test_awkward_names_are_refused(name):
    with pytest.raises(InputError, match="cannot name a run"):
        Log(None, name)


def test_like_blobs_are_stored_small_and_read_back_across_writers(store):
    text = random.Random(0).randbytes(3000).hex()
    blobs = Blobs()
    names = [blobs.add(f"{text} {n}".encode()) for n in range(9)]
    log, position = Log(store, "alike"), ()
    for order in names[:5], names[::-1]:
        writer = Writer(log)
        commit = writer.commit([], {name: blobs[name] for name in order}, 0.0, *position)
        position = commit.number, commit.hash
        writer.close()
    assert {name: log.blob(name) for name in names} == blobs
    assert sum(map(len, store.call("HVALS", log.key("blobs")))) < 3 * 3500
    store.call("HDEL", log.key("blobs"), names[0])
    with pytest.raises(HeuristryError, match="missing"):
        log.blob(names[1])


@pytest.mark.parametrize("room", [1, 1 << 20])
def test_reading_ahead_finds_every_blob_and_still_notices_damage(writer, monkeypatch, room):
    monkeypatch.setattr("heuristry.events.log._AHEAD_BYTES", room)
    blobs, later = Blobs(), Blobs()
    for number in range(600):
        blobs.add(random.Random(number).randbytes(100))
    first = writer.commit([EDGE], blobs | {"0" * 64: b"not what the name says"})
    (log := Log(writer.log.store, "run")).read_ahead()
    later.add(b"written since")
    writer.commit([EDGE], later, 0.0, first.number, first.hash)
    assert {name: log.blob(name) for name in blobs | later} == blobs | later
    with pytest.raises(HeuristryError, match="damaged"):
        log.blob("0" * 64)
