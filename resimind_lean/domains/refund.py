"""A refund request: evidence from registered tools, a policy, and exact money."""

from collections.abc import Iterator
from datetime import date
from fractions import Fraction
from typing import Annotated, Any, Literal, TypeVar

from pydantic import AfterValidator, BeforeValidator, NonNegativeInt, ValidationError

from resimind_lean.domains.adapter import (
    Adapter,
    Answers,
    Context,
    Data,
    Missing,
    Must,
    Number,
    Question,
)
from resimind_lean.errors import InputError, NoAnswerError
from resimind_lean.terms.building import exactly, total

Reply = TypeVar("Reply", bound=Data)


def _money(amount: Fraction) -> Fraction:
    if amount < 0 or (amount * 100).denominator != 1:
        raise ValueError("money is a whole number of hundredths, and not negative")
    return amount


def _day(value: object) -> date:
    """From text, or pydantic would take 20261001 for a count of seconds."""
    try:
        return date.fromisoformat(str(value))
    except ValueError:
        raise ValueError(
            f"write the date {str(value)!r} as year-month-day, such as 2026-10-08"
        ) from None


Money = Annotated[Number, AfterValidator(_money)]
Day = Annotated[date, BeforeValidator(_day)]


class Order(Data):
    price: Money | None = None
    shipping: Money | None = None


class Delivery(Data):
    delivered: Day | None = None


class Refunds(Data):
    amounts: list[Money] | None = None


class Tools(Data):
    """Recorded replies. A function that is registered under the same name is asked instead."""

    order: Order = Order()
    delivery: Delivery = Delivery()
    refunds: Refunds = Refunds()


class Policy(Data):
    window_days: NonNegativeInt
    """Counted from delivery, with the last day included."""
    include_shipping: bool = False
    subtract_earlier: bool = True


class Decision(Data):
    decision: Literal["recommend", "refer"]


class Amount(Data):
    amount: Money


class Refund(Adapter):
    caveat = (
        "This is a recommendation, which is only as right as the tools' replies. No money is moved."
    )

    order: str
    requested: Day
    policy: Policy
    tools: Tools = Tools()

    def _ask(self, name: str, recorded: Reply, context: Context) -> Reply:
        if name not in context.tools:
            return recorded
        try:
            reply = context.tools[name](self.order)
        except Exception as error:  # The tool is the user's, and may raise anything.
            raise NoAnswerError(f"the tool `{name}` failed: {error}") from error
        try:
            return recorded.model_validate(reply or {})
        except ValidationError as error:
            raise InputError.of(error, f"the reply of the tool `{name}`") from None

    def questions(self, answers: Answers, context: Context) -> Iterator[Question[Any] | Missing]:
        if not (delivered := self._ask("delivery", self.tools.delivery, context).delivered):
            yield Missing("the delivery date")
            return
        days, window = (
            exactly(self.requested.toordinal()) - delivered.toordinal(),
            self.policy.window_days,
        )
        in_time = [
            Must("days since delivery", days >= 0),
            Must("days since delivery", days <= window),
        ]
        outside = [Must("the request is outside the window", days * (days - window) > 0)]
        yield Question(
            "window",
            f"It was delivered on {delivered}. Recommend a refund, or refer it to a person?",
            Decision,
            lambda answer: in_time if answer.decision == "recommend" else outside,
            lambda: [Decision(decision="recommend"), Decision(decision="refer")],
        )
        if answers.get("window") == Decision(decision="recommend"):
            yield from self._amount(context)

    def _amount(self, context: Context) -> Iterator[Question[Amount] | Missing]:
        order = self._ask("order", self.tools.order, context)
        shipping = order.shipping if self.policy.include_shipping else Fraction(0)
        earlier = (
            self._ask("refunds", self.tools.refunds, context).amounts
            if self.policy.subtract_earlier
            else []
        )
        if order.price is None or shipping is None or earlier is None:
            evidence = {
                "the price": order.price,
                "the shipping": shipping,
                "earlier refunds": earlier,
            }
            yield from (Missing(name) for name, value in evidence.items() if value is None)
            return
        due, figure = (
            exactly(order.price) + shipping - total(earlier),
            order.price + shipping - sum(earlier),
        )
        yield Question(
            "amount",
            f"The order is {order.model_dump_json()}, and earlier refunds are {[*map(str, earlier)]}. How much is due?",
            Amount,
            lambda a: [
                Must(
                    "the amount under the policy",
                    exactly(a.amount).equals(due) if a.amount else due <= 0,
                )
            ],
            lambda: [Amount(amount=max(figure, Fraction(0)))],
        )

    def report(self, answers: Answers) -> dict[str, Any]:
        if "amount" in answers:
            whole, hundredths = divmod(int(answers["amount"].amount * 100), 100)
            return {"decision": "recommend", "amount": f"{whole}.{hundredths:02}"}
        return {"decision": "refer"} if answers.get("window") == Decision(decision="refer") else {}
