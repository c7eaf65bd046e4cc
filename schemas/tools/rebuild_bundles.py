#!/usr/bin/env python3
"""Rebuilds bundles from what schemas/bundles/manifest.toml says they are made from. It needs micromamba."""

import argparse
import subprocess
import sys
import tempfile
import tomllib
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUNDLES = ROOT / "schemas/bundles"
PLAIN = ROOT / "schemas/plain"


@dataclass(frozen=True)
class Entry:
    """One table of the manifest."""

    source: str
    version: str = ""
    package: str = ""
    shape_only: bool = False
    origin: str = ""
    neighbours: list[str] = field(default_factory=list)
    default: bool = False


@dataclass(frozen=True)
class Builder:
    analyzer: str
    packages: Path
    output: Path

    def build(self, name: str, entry: Entry) -> None:
        bundle = self.output / f"{name}.bundle"
        if entry.package:
            self.run_package(entry.source, entry.package, bundle, ["--shape-only"] if entry.shape_only else [])
            return
        with tempfile.TemporaryDirectory() as folder:
            neighbours = [f"--neighbour={self.find(entry, neighbour, Path(folder))}" for neighbour in entry.neighbours]
            self.run(bundle, ["--text", str(PLAIN / f"{name}.txt"), *neighbours])

    def find(self, entry: Entry, neighbour: str, scratch: Path) -> Path:
        """The bundle of a neighbour, which names either a bundle or a package."""
        if "=" not in neighbour:
            return BUNDLES / f"{neighbour}.bundle"
        bundle = scratch / f"{neighbour}.bundle"
        self.run_package(entry.source, neighbour, bundle, [])
        return bundle

    def run_package(self, source: str, package: str, bundle: Path, options: list[str]) -> None:
        version = package.split("=")[1]
        self.run(bundle, [source, version, "--binary", str(self.install(package)), *options])

    def run(self, bundle: Path, inputs: list[str]) -> None:
        print(f"{bundle.stem}: ", end="", flush=True)
        subprocess.run([self.analyzer, "schema", "build", *inputs, "--output", str(bundle)], check=True)

    def install(self, package: str) -> Path:
        """Installs a package, given as NAME=VERSION=BUILD, unless it is there. Returns its provider's binary."""
        name, version, build = package.split("=")
        prefix = self.packages / f"{name}-{version}"
        if not (prefix / "conda-meta" / f"{name}-{version}-{build}.json").exists():
            options = ["--yes", "--quiet", "--no-deps", "--channel", "conda-forge"]
            subprocess.run(["micromamba", "create", *options, "--prefix", str(prefix), package], check=True)
        return next(path for path in prefix.glob(f"plugins/**/{name}*") if path.is_file())


def main() -> None:
    tables = tomllib.loads((BUNDLES / "manifest.toml").read_text())
    manifest = {name: Entry(**table) for name, table in tables.items()}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME-MAJOR", help="the bundles to rebuild (default: all)")
    parser.add_argument("--analyzer", help="the tf-analyzer to run (default: a release build of this tree)")
    parser.add_argument("--packages", type=Path, default=ROOT / "target/providers", help="where to install packages")
    parser.add_argument("--output", type=Path, default=BUNDLES, help="where to write the bundles")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.names if name not in manifest]:
        parser.error(f"the manifest has no {', '.join(unknown)}")

    analyzer = arguments.analyzer or build_analyzer()
    builder = Builder(analyzer, arguments.packages.resolve(), arguments.output)
    # A bundle is built after those that it takes facts from.
    for name in sorted(arguments.names or manifest, key=lambda name: bool(manifest[name].neighbours)):
        builder.build(name, manifest[name])


def build_analyzer() -> str:
    """Builds it once. `cargo run` would build it again after each bundle, since it embeds them."""
    target = ROOT / "target"
    subprocess.run(["cargo", "build", "--release", "--target-dir", str(target)], cwd=ROOT, check=True)
    return str(target / "release/tf-analyzer")


if __name__ == "__main__":
    try:
        main()
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"error: {error}")
