#!/usr/bin/env python3
"""Runs clang-tidy on each source, unless it has passed with the same inputs before, in any checkout.

    scripts/tidy.py BUILD_FOLDER SOURCE...

Run it at the root. The passes are empty files under ${XDG_CACHE_HOME:-~/.cache}/slicewise/clang-tidy.
"""

import functools
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

TIDY = "clang-tidy-22"
CORES = len(os.sched_getaffinity(0))
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "slicewise", "clang-tidy")

Entry = dict[str, str]


def digest(path: str) -> str:
    return hashlib.sha256(Path(path).read_bytes()).hexdigest()


def scan_includes(entries: list[Entry]) -> dict[str, list[list[str]]]:
    """For each source, the files that each of its commands reads. A command that fails is left out."""
    with tempfile.NamedTemporaryFile("w", suffix=".json") as database:
        # Without the precompiled header, the scan sees the headers that went into it.
        json.dump([{**entry, "command": re.sub(r'-Xclang -include-pch -Xclang ("[^"]*"|\S+)', "", entry["command"])}
                   for entry in entries], database)
        database.flush()
        scan = subprocess.run(["clang-scan-deps-22", f"--compilation-database={database.name}",
                               "--format=experimental-full", "-j", str(CORES)], stdout=subprocess.PIPE, text=True)
    includes = defaultdict(list)
    for unit in json.loads(scan.stdout or "{}").get("translation-units", []):
        for command in unit["commands"][:1]:
            includes[command["input-file"]].append(command["file-deps"])
    return includes


class Tidy:
    def __init__(self, build: str, sources: list[str]) -> None:
        self.build = build
        self.entries: dict[str, list[Entry]] = {os.path.realpath(source): [] for source in sources}
        for entry in json.loads(Path(build, "compile_commands.json").read_text()):
            self.entries.get(os.path.realpath(entry["file"]), []).append(entry)
        scanned = scan_includes([entry for entries in self.entries.values() for entry in entries])
        self.includes = {os.path.realpath(source): lists for source, lists in scanned.items()}
        version = subprocess.check_output([TIDY, "--version"], text=True)
        self.tool = [re.sub(r".*Host CPU.*", "", version), digest(__file__)]
        self.remembered_digest = functools.cache(digest)

    def stamp(self, source: str, digest_of: Callable[[str], str]) -> Path | None:
        """The file that stands for a pass, if all inputs are known."""
        source = os.path.realpath(source)
        entries, includes = self.entries[source], self.includes.get(source, [])
        if not entries or len(includes) != len(entries):
            return None
        settings = [folder / ".clang-tidy" for folder in Path(source).parents]
        files = {path for paths in includes for path in paths} | {str(path) for path in settings if path.exists()}

        def portable(text: str) -> str:
            return text.replace(os.getcwd() + "/", "./")

        inputs = [self.tool, [[portable(word) for word in shlex.split(entry["command"])] for entry in entries],
                  sorted((portable(path), digest_of(path)) for path in files)]
        return CACHE / hashlib.sha256(json.dumps(inputs).encode()).hexdigest()

    def passes(self, source: str) -> bool:
        stamp = self.stamp(source, self.remembered_digest)
        if stamp and stamp.exists():
            return True
        done = subprocess.run([TIDY, "-p", self.build, "--quiet", source], stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT, text=True)
        print(f"clang-tidy {source}\n{done.stdout if done.returncode else ''}", end="", flush=True)
        # A file may have been edited during the run.
        if done.returncode == 0 and stamp and stamp == self.stamp(source, digest):
            CACHE.mkdir(parents=True, exist_ok=True)
            stamp.touch()
        return done.returncode == 0


def main(build: str, *sources: str) -> int:
    tidy = Tidy(build, list(sources))
    with ThreadPoolExecutor(CORES) as pool:
        return 0 if all(list(pool.map(tidy.passes, sources))) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
