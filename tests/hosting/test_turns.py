import threading

import pytest

from ui.server import turns


def in_a_thread(work):
    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    return thread


def test_short_work_does_not_overlap(monkeypatch):
    monkeypatch.setattr(turns, "_TURN_SECONDS", 60)
    together, order = threading.Barrier(8), []

    def work():
        together.wait()
        with turns.turn():
            order.append("begin")
            sum(range(300_000))
            order.append("end")

    for thread in [in_a_thread(work) for _ in range(8)]:
        thread.join()
    assert order == ["begin", "end"] * 8


def test_long_work_keeps_nobody_waiting_and_pauses_for_them(monkeypatch):
    order, inside, pausing = [], threading.Event(), threading.Event()

    def short():
        with turns.turn():
            inside.set()
            pausing.wait()
            sum(range(300_000))
            order.append("short")

    with turns.turn() as give_way:
        monkeypatch.setattr(turns, "_TURN_SECONDS", 60)
        other = in_a_thread(short)
        assert inside.wait(30)
        pausing.set()
        give_way()
        order.append("long")
    other.join()
    assert order == ["short", "long"]


def test_work_that_is_dropped_ends_its_turn(monkeypatch):
    monkeypatch.setattr(turns, "_TURN_SECONDS", 60)
    with pytest.raises(KeyboardInterrupt), turns.turn():
        raise KeyboardInterrupt
    done = threading.Event()

    def work():
        with turns.turn():
            done.set()

    in_a_thread(work)
    assert done.wait(30)
