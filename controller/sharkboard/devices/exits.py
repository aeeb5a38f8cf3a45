"""Stops the motor first on every way out that a process can see. gpiozero's own clean-up misses signals."""

import atexit
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

from sharkboard.devices.motor import Motor
from sharkboard.power.alerts import Alert

SIGNALS = (signal.SIGTERM, signal.SIGINT, signal.SIGHUP, signal.SIGQUIT, signal.SIGABRT, signal.SIGTSTP)


@contextmanager
def off_on_exit(motor: Motor) -> Iterator[None]:
    """Stops the motor on a signal, a thread's exception or exit. Earlier handlers run after that."""
    in_main = threading.current_thread() is threading.main_thread()
    handlers = {number: signal.getsignal(number) for number in SIGNALS if in_main}
    thread_hook = threading.excepthook

    def on_signal(number: int, frame: FrameType | None) -> None:
        motor.stop(Alert.LEASE_LAPSED)
        earlier = handlers[signal.Signals(number)]
        if callable(earlier):
            earlier(number, frame)
        elif earlier == signal.SIG_IGN:
            return
        elif number == signal.SIGTSTP:
            signal.raise_signal(signal.SIGSTOP)
        else:
            raise SystemExit(128 + number)

    def on_thread_error(arguments: threading.ExceptHookArgs) -> None:
        motor.stop(Alert.LEASE_LAPSED)
        thread_hook(arguments)

    for number in handlers:
        signal.signal(number, on_signal)
    threading.excepthook = on_thread_error
    atexit.register(motor.stop)
    try:
        yield
    finally:
        motor.stop()
        atexit.unregister(motor.stop)
        threading.excepthook = thread_hook
        for number, handler in handlers.items():
            signal.signal(number, handler or signal.SIG_DFL)
