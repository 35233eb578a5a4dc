"""Run benchmark jobs. Each is a module here with a function `run(bench)`."""

import argparse
import json
import pkgutil
import tempfile
from importlib import import_module
from pathlib import Path

import benchmarks
from benchmarks.harness import KNOWN_PEERS, Bench


def main() -> None:
    names = [module.name for module in pkgutil.iter_modules(benchmarks.__path__)]
    modules = {name: import_module(f"benchmarks.{name}") for name in names if name[0] != "_"}
    jobs = {name: module for name, module in modules.items() if hasattr(module, "run")}
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks",
        description="Time roughlogic against its peers. @FILE reads arguments, one a line.",
        epilog="\n".join(f"{name:<16}{job.__doc__.splitlines()[0]}" for name, job in jobs.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
        fromfile_prefix_chars="@",
    )
    parser.add_argument("jobs", nargs="+", choices=jobs, metavar="JOB")
    parser.add_argument("--data", type=Path, help="folder with tables/, clauses/, hypergraphs/")
    parser.add_argument(
        "--peer",
        action="append",
        default=[],
        metavar="NAME=COMMAND",
        help=f"a command with {{input}} in it; NAME is {', '.join(KNOWN_PEERS)} or your own",
    )
    parser.add_argument("--seed", type=int, default=1, help="of the fresh inputs")
    parser.add_argument("--patience", type=float, default=60, help="seconds that a peer gets")
    parser.add_argument("--only", action="append", default=[], help="a part of an input's name")
    parser.add_argument("--save", type=Path, help="write the laps here, as JSON")
    arguments = parser.parse_args()
    if not all("=" in peer for peer in arguments.peer):
        parser.error("--peer takes NAME=COMMAND")

    with tempfile.TemporaryDirectory() as scratch:
        peers = dict(peer.split("=", 1) for peer in arguments.peer)
        bench = Bench(
            arguments.data, Path(scratch), peers, arguments.seed, arguments.patience, arguments.only
        )
        for name in arguments.jobs:
            print(f"== {name}")
            jobs[name].run(bench)
    bench.summarize()
    if arguments.save:
        arguments.save.write_text(json.dumps([lap._asdict() for lap in bench.laps], indent=1))


if __name__ == "__main__":
    main()
