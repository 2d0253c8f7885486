import asyncio
import inspect

import pytest

from resimind_lean import AsyncSession, NoAnswerError, Session
from resimind_lean.lean.scheduler import Role

NAMES = " + ".join(f"a{i}" for i in range(10))
SLOW = f"({NAMES})^7 = ({NAMES} + 0)^7"


def in_session(work, **options):
    async def main():
        async with AsyncSession(**options) as session:
            return await work(session)

    return asyncio.run(main())


def test_every_method_that_waits_for_lean_is_awaited():
    methods = {
        name for name, _ in inspect.getmembers(Session, inspect.isfunction) if name[0] != "_"
    }
    assert methods - set(vars(AsyncSession)) == {"guarded", "prover", "with_library"}


def test_calls_run_side_by_side_and_the_loop_stays_free(lean):
    async def work(session):
        checking = asyncio.gather(
            session.check("x + x = 2x"),
            session.prove("theorem t (a b : Nat) (h : a < b) : a + 1 ≤ b"),
            session.verify("theorem t : 1 < 2 := sorry", "rfl"),
        )
        turns = 0
        while not checking.done():
            await asyncio.sleep(0.001)
            turns += 1
        state = await session.goal("1 + 1 = 2")
        return [r.status for r in (*await checking, await session.call(state.run, "rfl"))], turns

    statuses, turns = in_session(work)
    assert statuses == ["proved", "proved", "rejected", "proved"]
    assert turns > 10


def test_results_stream_or_come_as_a_list(lean):
    async def work(session):
        streamed = [result.status async for result in session.check_many(["1 = 1", "1 = 2"])]
        return streamed, [result.status for result in await session.check_many(["2 = 3"])]

    assert in_session(work) == (["proved", "refuted"], ["refuted"])


def test_a_row_may_wait_for_the_result_of_the_one_before(lean):
    async def work(session):
        repairs = asyncio.Queue()

        async def rows():
            yield "2 + 2 = 5"
            yield f"2 + 2 = {await repairs.get()}"

        statuses = []
        async for result in session.check_many(rows()):
            statuses.append(result.status)
            repairs.put_nowait(result.repair)
        return statuses

    assert in_session(work) == ["refuted", "proved"]


def test_cancelling_a_task_frees_lean(lean):
    async def work(session):
        assert await session.check("1 = 1")
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(session.check(SLOW), 1)
        result = await asyncio.wait_for(session.check("2 = 2"), 10)
        return result.status, session.scheduler[Role.CERTIFICATES].workers[0].load

    assert in_session(work, jobs=1) == ("proved", 0)


def test_the_blocking_session_works_inside_a_running_loop(lean):
    async def cell():
        return lean.check("x = x").status, lean.verify(
            "theorem t : 1 < 2 := sorry", "decide"
        ).status

    assert asyncio.run(cell()) == ("proved", "proved")


def test_streams_that_wait_for_input_hold_up_nothing(lean):
    async def work(session):
        async def agent(number):
            async def rows():
                yield f"{number} = {(await session.check(f'{number} = -1')).repair}"
                await asyncio.sleep(3600)

            async for result in session.check_many(chains=rows()):
                statuses.append(result.status)

        statuses = []
        agents = [asyncio.create_task(agent(number)) for number in range(20)]
        while len(statuses) < 20:
            await asyncio.sleep(0.01)
        for task in agents[:10]:
            task.cancel()
        assert await session.check("1 = 1")
        await session.close()
        await asyncio.wait(agents)
        while len(asyncio.all_tasks()) > 2:
            await asyncio.sleep(0.01)
        return statuses

    assert (
        in_session(lambda session: asyncio.wait_for(work(session), 60), jobs=1) == ["proved"] * 20
    )


def test_a_cancelled_stream_does_not_pass_for_a_finished_one(lean):
    async def rows():
        await asyncio.sleep(1)
        yield "1 = 1"

    async def work(session):
        stream = session.check_many(rows())
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(anext(stream), 0.1)
        with pytest.raises(NoAnswerError, match="cancelled"):
            await stream

    in_session(work)


def test_rows_read_before_the_input_fails_get_their_results(lean):
    def rows(row):
        yield from [row] * 10
        raise OSError("the source broke")

    proof = {"statement": "theorem t : 1 < 2 := sorry", "proof": "decide"}
    for results in (lean.check_many(rows("x = x")), lean.verify_many(rows(proof))):
        assert [next(results).status for _ in range(10)] == ["proved"] * 10
        with pytest.raises(OSError, match="broke"):
            next(results)
