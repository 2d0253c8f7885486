"""Many clients against `serve`, while its workers are killed at random. Every answer is checked."""

import argparse
import asyncio
import random
import sys
from collections import Counter
from contextlib import suppress
from pathlib import Path
from time import monotonic

import httpx
import psutil

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from serving import served


def question(chance):
    """A path, a body, and how to tell the right answer."""
    n, holds = chance.randrange(2, 10**6), chance.random() < 0.7
    statement = f"theorem t (x : Nat) (h : x < {n}) : x + 1 < {n + holds}"
    kind = chance.random()
    if kind < 0.9:
        body = {"text": f"(x + {n})^2 = x^2 + {2 * n}x + {n * n + (not holds)}"}
        return (
            "/tools/check",
            body,
            lambda reply: reply["status"] == ("proved" if holds else "refuted"),
        )
    if kind < 0.95:
        body = {"statement": f"{statement} := sorry", "proof": "omega"}
        return (
            "/tools/verify",
            body,
            lambda reply: reply["status"] == ("proved" if holds else "rejected"),
        )
    body = {"snippets": [{"id": str(n), "code": f"{statement} := by omega"}]}
    return (
        "/api/check",
        body,
        lambda reply: (
            "response" in (r := reply["results"][0]) and ("messages" in r["response"]) != holds
        ),
    )


async def client(url, seed, end, counts):
    chance = random.Random(seed)
    async with httpx.AsyncClient(base_url=url, timeout=120) as http:
        while monotonic() < end:
            path, body, is_right = question(chance)
            response = await http.post(path, json=body)
            if response.status_code == 429:
                counts["429"] += 1
                await asyncio.sleep(float(response.headers["Retry-After"]))
            elif response.status_code == 200 and is_right(response.json()):
                counts["right"] += 1
            else:
                counts["WRONG OR MISSING"] += 1
                print(path, body, response.text[:300], flush=True)


async def torment(server, end, counts):
    chance, shown = random.Random(0), monotonic()
    while monotonic() < end:
        await asyncio.sleep(chance.uniform(0.5, 6))
        with suppress(psutil.Error, IndexError):
            if monotonic() > shown + 30:
                own = [
                    (p.memory_info().rss - p.memory_info().shared) / 2**20
                    for p in (server, *server.children())
                ]
                print(
                    f"{dict(counts)}; server {own[0]:.0f} MB, workers {sum(own[1:]):.0f} MB",
                    flush=True,
                )
                shown = monotonic()
            chance.choice(server.children()).kill()
            counts["kills"] += 1


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clients", type=int, default=64)
    parser.add_argument("--seconds", type=float, default=300)
    options = parser.parse_args()
    counts, end = Counter(), monotonic() + options.seconds
    with served("--queue", 48) as server:
        clients = (client(server.url, seed, end, counts) for seed in range(options.clients))
        await asyncio.gather(torment(psutil.Process(server.pid), end, counts), *clients)
    print(dict(counts), *server.log, sep="\n")


if __name__ == "__main__":
    asyncio.run(main())
