"""Serve a deterministic OpenAI-compatible endpoint on loopback, to try and measure rentl without paying."""

import argparse
from contextlib import suppress

from benchmarks.simulation.replies import FAULTS
from benchmarks.simulation.server import MODES, Server, Simulator


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.endpoint", description=__doc__)
    option = parser.add_argument
    option("--port", type=int, default=0, help="default: any free port")
    option("--flag-rate", type=float, default=Simulator.flag_rate, help="share of lines that the reviewer flags")
    option("--base-seconds", type=float, default=0.0, help="time that every reply takes")
    option("--seconds-per-byte", type=float, default=0.0, help="further time for each byte of a reply")
    option("--slots", type=int, help="replies worked on at once; further requests queue")
    option("--fault-rate", type=float, default=0.0, help="share of requests that fail")
    option("--faults", nargs="+", choices=FAULTS, default=FAULTS, help="the ways in which they fail")
    option("--seed", type=int, default=0, help="decides which requests fail")
    option("--key", help="reject requests without this key")
    option("--refuse-text", help="a content filter blocks every prompt that holds this text")
    option("--modes", nargs="+", choices=MODES, default=MODES, help="the ways of asking for JSON that it accepts")
    option("--models", nargs="+", help="the models that it knows; default: any")
    options = vars(parser.parse_args())
    port = options.pop("port")
    try:
        server = Server(Simulator(**options), port)
    except (OSError, OverflowError) as error:
        parser.error(f"cannot listen on port {port}: {error}")
    with server, suppress(KeyboardInterrupt):
        print(server.url, flush=True)
        server.serve_forever()


if __name__ == "__main__":
    main()
