"""`sharkboard demo`: one simulated game in the terminal, with the page beside it. It keeps nothing."""

import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from sharkboard.app.hosting import choose_table, host
from sharkboard.cli.daemon import Listen, check_listen_option
from sharkboard.cli.local_game import say_if_simulated
from sharkboard.cli.options import Seed, Spoken
from sharkboard.cli.watch import watch_game
from sharkboard.settings.web import WebSettings
from sharkboard.web.opening import LOOPBACK, open_page


def demo(listen: Listen = None, seed: Seed = None, language: Spoken = None) -> None:
    """Play one simulated game, and show it on the page too."""
    listen = check_listen_option(listen)
    settings, simulation = choose_table(None, language, True, seed)
    with (
        tempfile.TemporaryDirectory() as folder,
        ThreadPoolExecutor(1) as pool,
        host(settings, simulation, seed, language) as (loop, api),
        open_page(api, WebSettings(), Path(folder), LOOPBACK, listen) as pairing,
    ):
        say_if_simulated(simulation)
        if pairing:
            print(f"Watch and steer it in a browser: {pairing.invite()['url']}", flush=True)
        watching = pool.submit(watch_game, api, {}, False)

        def over() -> bool:
            return watching.done() and (bool(watching.exception()) or not (pairing and pairing.phones.all))

        watching.add_done_callback(
            lambda _: over() or print("The page stays open. Ctrl-C ends it.", flush=True)
        )
        loop.run(until=over)
        watching.result()
