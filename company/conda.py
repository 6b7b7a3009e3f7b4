"""Install a package from conda-forge: `python conda.py PREFIX SPEC`.

`./run` fetches Python with this too, so it imports nothing of the product's.
"""

import asyncio
import sys
from pathlib import Path

import rattler


async def install(prefix: Path, spec: str) -> None:
    system = rattler.VirtualPackage.detect()
    packages = await rattler.solve(["conda-forge"], [spec], virtual_packages=system)
    await rattler.install(packages, prefix, show_progress=False)
    (prefix / "complete").touch()


if __name__ == "__main__":
    asyncio.run(install(Path(sys.argv[1]), sys.argv[2]))
