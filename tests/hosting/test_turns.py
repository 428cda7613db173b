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


def queued(name, order, urgent):
    def work():
        with turns.turn(urgent):
            order.append(name)

    before, thread = len(turns._waiting), in_a_thread(work)
    while len(turns._waiting) == before:
        thread.join(0.001)
    return thread


@pytest.mark.parametrize(("patience", "expected"), [(60, "bcda"), (0, "abcd")])
def test_pictures_go_in_order_and_before_a_sidebar_until_that_is_overdue(monkeypatch, patience, expected):
    monkeypatch.setattr(turns, "_TURN_SECONDS", 60)
    monkeypatch.setattr(turns, "_PATIENCE_SECONDS", patience)
    order = []
    with turns.turn():
        threads = [queued(name, order, urgent=name != "a") for name in "abcd"]
    for thread in threads:
        thread.join()
    assert "".join(order) == expected


def test_a_sidebar_that_is_being_drawn_gives_way_to_a_picture_but_not_to_another(monkeypatch):
    monkeypatch.setattr(turns, "_TURN_SECONDS", 60)
    monkeypatch.setattr(turns, "_PATIENCE_SECONDS", 60)
    order = []
    with turns.turn(urgent=False) as give_way:
        threads = [queued("another", order, urgent=False), queued("picture", order, urgent=True)]
        give_way()
        order.append("sidebar")
    for thread in threads:
        thread.join()
    assert order == ["picture", "sidebar", "another"]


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
