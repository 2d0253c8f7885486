"""Any OpenAI-compatible chat endpoint as a `complete` callback."""

import os
from functools import partial

from resimind_lean.agent.models import Complete
from resimind_lean.agent.protocols import ProposerError
from resimind_lean.errors import InputError

_RETRIES = 2  # Enough for a passing overload, without using up the time for a goal.
_LONGEST_ERROR = 500  # Characters. A proxy may answer with a whole page.
_HOPELESS = (401, 403, 404)


class OpenAIModel:
    """The key is `api_key`, else `RESIMIND_API_KEY`.

    `OPENAI_API_KEY` is used only without a `base_url`, so that it never goes to another service.
    """

    def __init__(
        self,
        model: str,
        *,
        base_url: str | None = None,
        api_key: str | None = None,
        max_tokens: int | None = None,
    ) -> None:
        try:
            import openai
        except ImportError as error:
            raise InputError(
                "a model endpoint needs the `openai` extra of resimind-lean"
            ) from error
        key = api_key or os.environ.get("RESIMIND_API_KEY")
        self._key = (key or (None if base_url else os.environ.get("OPENAI_API_KEY")) or "").strip()
        if not self._key and not base_url:
            raise InputError("set OPENAI_API_KEY, or give the base URL of another endpoint")
        self.model, self._max_tokens = model, max_tokens
        self._client = openai.OpenAI(
            api_key=self._key or "none", base_url=base_url, max_retries=_RETRIES
        )

    def within(self, seconds: float) -> Complete:
        """This model as a callback that gives up after `seconds`."""
        return partial(self, timeout=seconds)

    def __call__(self, prompt: str, timeout: float = 120) -> str:
        import openai

        try:
            reply = self._client.chat.completions.create(
                model=self.model,
                messages=[{"role": "user", "content": prompt}],
                max_tokens=self._max_tokens or openai.omit,
                timeout=timeout,
            )
        except (openai.OpenAIError, ValueError) as error:
            final = getattr(error, "status_code", None) in _HOPELESS
            # Servers quote the key back in their errors.
            said = str(error).replace(self._key, "[key]") if self._key else str(error)
            raise ProposerError(said[:_LONGEST_ERROR], final=final) from None
        choices = getattr(reply, "choices", None)
        message = choices[0].message if choices else None
        return (message.content or "") if message else ""
