"""Plays game after game with random faults, and fails on a hang, a motor without a lease, or a leak."""

import argparse
import ctypes
import faulthandler
import gc
import json
import logging
import os
import sys
import tempfile
import threading
import time
import traceback
from concurrent.futures import ProcessPoolExecutor, as_completed
from pathlib import Path

from tests.firmware.board import eventually
from tests.soak.table import open_table

HANG_SECONDS = 300
BUILDS = (("mcp3008", False, 0.72), ("pico", False, 0.26), ("pico", True, 0.02))
"""Meter, whether frames are drawn and go through real vision, and the share of the games."""
MAX_GROWTH = {"megabytes": 8, "blocks": 3000, "files": 0, "threads": 0}
WORKERS = ("AnyIO", "backlog", "keeper", "records")
"""Pools that have a fixed limit, and start their threads when first needed."""


def usage():
    gc.collect()
    ctypes.CDLL(None).malloc_trim(0)
    pages = int(Path("/proc/self/statm").read_text().split()[1])
    return {
        "megabytes": round(pages * os.sysconf("SC_PAGE_SIZE") / 1e6, 1),
        "blocks": sys.getallocatedblocks(),
        "files": len(list(Path("/proc/self/fd").iterdir())),
        "threads": sum(not thread.name.startswith(WORKERS) for thread in threading.enumerate()),
    }


def play(table, phones, games):
    """Gives the usage once the phones have left and every device is back."""
    with phones:
        for _ in range(games):
            faulthandler.dump_traceback_later(HANG_SECONDS, exit=True)
            phones.come()
            table.play()
    eventually(lambda: phones.gone, seconds=120, meanwhile=table.step)
    for _ in range(30):
        table.step()
        time.sleep(0.02)
    return usage()


def soak(meter, drawn, games, seed):
    """One daemon's whole life, in a process of its own."""
    crashes = []
    threading.excepthook = lambda crash: crashes.append(f"{crash.thread.name}: {crash.exc_value!r}")
    logging.getLogger("sharkboard.settings.backlog").disabled = True  # It tells of each full disk.
    with tempfile.TemporaryDirectory() as folder:
        os.environ["SHARKBOARD_STATE"] = folder
        with open_table(Path(folder), meter, drawn, seed) as (table, phones):
            warm = play(table, phones, games // 3)
            last = play(table, phones, games - games // 3)
    faulthandler.cancel_dump_traceback_later()
    grown = [f"{name} grew" for name, most in MAX_GROWTH.items() if last[name] - warm[name] > most]
    return {
        "meter": meter,
        "drawn": drawn,
        "games": games,
        "hours": round(table.loop.now / 3600, 1),
        "mishaps": table.caused,
        "visits": phones.visits,
        **{name: [warm[name], last[name]] for name in last},
        "faults": grown + crashes + phones.errors[:5] + table.false_calls,
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    asked, faults = parser.parse_args(), []
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        runs = [
            pool.submit(soak, meter, drawn, games, asked.seed * len(BUILDS) + number)
            for number, (meter, drawn, share) in enumerate(BUILDS)
            if (games := round(asked.games * share)) >= 3
        ]
        for run in as_completed(runs):
            error = run.exception()
            found = {"faults": ["".join(traceback.format_exception(error))]} if error else run.result()
            print(json.dumps(found), flush=True)
            faults += found["faults"]
    sys.exit("\n".join(faults) or 0)


if __name__ == "__main__":
    main()
