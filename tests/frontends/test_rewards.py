import pytest

from resimind_lean import InputError, Session
from resimind_lean.frontends.rewards import solution_reward, step_reward

STEPS = ["$3 + 4 = 7$.", r"$7 \cdot 8 = 54$.", "$54 + 1 = 55$."]


def test_steps_score_until_the_first_refuted_one(lean):
    message = [{"role": "assistant", "content": "\n\n".join(STEPS)}]
    completions = [STEPS, message, STEPS[0], "No formula.", "", None, "a\0b"]
    columns = {"session": lean, "prompts": ["ignored"] * 7, "problem": ["How many?"] * 7}
    wrong = [1.0, 0.0, 0.0]
    assert step_reward(completions, **columns) == [wrong, wrong, [1.0], [1.0], [], [], [0.0]]
    assert solution_reward(completions, **columns) == [0.0, 0.0, 1.0, 1.0, 0.0, 0.0, 0.0]


def test_running_out_of_time_earns_nothing(lean):
    with Session(jobs=1, timeout=1e-4) as hurried:
        assert step_reward([f"{STEPS[0]}\n\n{STEPS[2]}"], session=hurried) == [[0.0, 0.0]]


def test_a_broken_problem_is_not_a_zero_reward(lean):
    with pytest.raises(InputError):
        solution_reward(["1 + 1 = 2"], [{"question": 3}], session=lean)
