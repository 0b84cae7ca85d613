import threading
import time

import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QObject

from benkar_app.engine.jobs import Engine


@pytest.fixture
def engine(qtbot):
    engine = Engine()
    yield engine
    engine.shut_down()


def endless(progress):
    while True:
        progress.check()
        time.sleep(0.002)


def test_only_the_latest_answer_in_a_lane_arrives_and_on_the_main_thread(qtbot, engine):
    gate, answers = threading.Event(), []
    engine.submit("lane", lambda _progress: gate.wait() and "old", answers.append)
    engine.submit(
        "lane", lambda _progress: threading.get_ident(), lambda worker: answers.append((worker, threading.get_ident()))
    )
    qtbot.waitUntil(lambda: bool(answers))
    gate.set()
    qtbot.waitUntil(lambda: not engine._alive)
    [(worker, receiver)] = answers
    assert worker != receiver == threading.get_ident()


def test_a_failure_ends_the_busy_state(qtbot, engine):
    with qtbot.waitSignal(engine.failed) as signal:
        engine.submit("lane", lambda _progress: 1 / 0, pytest.fail)
    assert isinstance(signal.args[0], ZeroDivisionError)
    assert not engine.is_busy()


def test_cancelling_one_lane_leaves_the_others(qtbot, engine):
    engine.submit("run", endless, pytest.fail, pytest.fail)
    engine.submit("write", endless, pytest.fail, pytest.fail)
    engine.cancel("run")
    qtbot.waitUntil(lambda: len(engine._alive) == 1)
    assert list(engine.lanes) == ["write"]


def test_a_chain_of_quick_jobs_lets_the_window_have_its_turn(qtbot):
    engine, order = Engine(), []

    def step(_result):
        order.append("step")
        if order.count("step") < 3:
            QCoreApplication.postEvent(listener, QEvent(QEvent.Type.User))
            engine.submit("chain", lambda _progress: None, step)
            engine.lanes["chain"].wait()

    class Listener(QObject):
        def customEvent(self, _event):
            order.append("window")

    listener = Listener()
    engine.submit("chain", lambda _progress: None, step)
    qtbot.waitUntil(lambda: len(order) == 5)
    assert order == ["step", "window", "step", "window", "step"]
