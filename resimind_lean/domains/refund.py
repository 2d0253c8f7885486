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
    """What the `order` tool replies."""

    price: Money | None = None
    shipping: Money | None = None


class Delivery(Data):
    """What the `delivery` tool replies."""

    delivered: Day | None = None


class Refunds(Data):
    """What the `refunds` tool replies: the amounts that were paid back before."""

    amounts: list[Money] | None = None


class Tools(Data):
    """Recorded replies. A function that is registered under the same name is asked instead."""

    order: Order = Order()
    delivery: Delivery = Delivery()
    refunds: Refunds = Refunds()


class Policy(Data):
    """The rules that say whether a refund is due, and how much."""

    window_days: NonNegativeInt
    """Counted from delivery, with the last day included."""
    include_shipping: bool = False
    subtract_earlier: bool = True


class Decision(Data):
    """Whether to recommend a refund, or to refer the request to a person."""

    decision: Literal["recommend", "refer"]


class Amount(Data):
    """The amount to refund."""

    amount: Money


class Refund(Adapter):
    """A request for a refund on an order, made on the day `requested`."""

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
        days = exactly(self.requested.toordinal()) - delivered.toordinal()
        window = self.policy.window_days
        in_time = [Must("days since delivery", claim) for claim in (days >= 0, days <= window)]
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
        earlier: list[Fraction] | None = []
        if self.policy.subtract_earlier:
            earlier = self._ask("refunds", self.tools.refunds, context).amounts
        if order.price is None or shipping is None or earlier is None:
            evidence = {
                "the price": order.price,
                "the shipping": shipping,
                "earlier refunds": earlier,
            }
            yield from (Missing(name) for name, value in evidence.items() if value is None)
            return
        due = exactly(order.price) + shipping - total(earlier)
        figure = max(order.price + shipping - sum(earlier), Fraction(0))

        def musts(answer: Amount) -> Iterator[Must]:
            is_due = exactly(answer.amount).equals(due) if answer.amount else due <= 0
            yield Must("the amount under the policy", is_due)

        text = f"The order is {order.model_dump_json()}, and earlier refunds are {[*map(str, earlier)]}. How much is due?"
        yield Question("amount", text, Amount, musts, lambda: [Amount(amount=figure)])

    def report(self, answers: Answers) -> dict[str, Any]:
        if "amount" in answers:
            whole, hundredths = divmod(int(answers["amount"].amount * 100), 100)
            return {"decision": "recommend", "amount": f"{whole}.{hundredths:02}"}
        return {"decision": "refer"} if answers.get("window") == Decision(decision="refer") else {}
