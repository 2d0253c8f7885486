"""Installs conda-forge's Python 3.12, which Kimina's client needs, into the folder given."""

import asyncio
import sys

import rattler


async def install(prefix):
    records = await rattler.solve(
        ["conda-forge"], ["python=3.12", "pip"], virtual_packages=rattler.VirtualPackage.detect()
    )
    await rattler.install(records, prefix, show_progress=False)


if __name__ == "__main__":
    asyncio.run(install(sys.argv[1]))
