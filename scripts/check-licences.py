#!/usr/bin/env python3
"""Fails if a crate or a bundled npm package can only be had under a licence that is not listed here."""

import json
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ALLOWED = {
    "0BSD", "Apache-2.0", "Apache-2.0 WITH LLVM-exception", "BSD-2-Clause", "BSD-3-Clause", "BSL-1.0", "CC-BY-4.0",
    "CC0-1.0", "CDLA-Permissive-2.0", "ISC", "MIT", "MIT-0", "MPL-2.0", "OFL-1.1", "PSF-2.0", "Unicode-3.0", "Unlicense",
    "Zlib",
}  # fmt: skip


def is_allowed(expression: str) -> bool:
    """Whether an SPDX expression can be met with the allowed licences alone."""
    while inner := re.search(r"\(([^()]*)\)", expression):
        expression = expression.replace(inner[0], "MIT" if is_allowed(inner[1]) else "refused")
    choices = re.split(r" OR | ?/ ?", expression)
    return any(all(name in ALLOWED for name in choice.split(" AND ")) for choice in choices)


def crates() -> Iterator[tuple[str, str]]:
    command = ["cargo", "tree", "--locked", "--target=all", "--edges=no-dev", "--prefix=none", "--format={p}|{l}|"]
    for line in subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines():
        name, licence, _ = line.split("|")
        yield name, licence


def npm_packages() -> Iterator[tuple[str, str]]:
    packages = json.loads((ROOT / "frames/package-lock.json").read_bytes())["packages"]
    for path, package in packages.items():
        if path and not package.get("dev"):
            yield path, package.get("license", "")


dependencies = {*crates(), *npm_packages()}
refused = sorted(f"{name}: {licence or 'no licence'}" for name, licence in dependencies if not is_allowed(licence))
if refused:
    sys.exit("Replace these, or allow their licences in scripts/check-licences.py:\n" + "\n".join(refused))
print(f"The licences of {len(dependencies)} dependencies are allowed.")
