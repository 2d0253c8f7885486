"""An audit's findings for code-scanning tools and for GitHub."""

import json
from collections.abc import Sequence
from urllib.parse import quote

from resimind_lean import __version__
from resimind_lean.project.findings import Finding


def sarif(findings: Sequence[Finding], prefix: str) -> str:
    """Returns the findings as a SARIF log.

    `prefix` leads from the working folder to the project.
    """
    results = [
        {
            "ruleId": finding.kind,
            "level": "note" if finding.status == "accepted" else "error",
            "message": {"text": finding.message},
            "locations": [
                {
                    "physicalLocation": {
                        "artifactLocation": {"uri": quote(prefix + finding.file)},
                        "region": {"startLine": finding.line},
                    }
                }
            ],
        }
        for finding in findings
    ]
    rules = [{"id": kind} for kind in sorted({finding.kind for finding in findings})]
    tool = {"driver": {"name": "resimind-lean", "version": __version__, "rules": rules}}
    return json.dumps({"version": "2.1.0", "runs": [{"tool": tool, "results": results}]}, indent=1)


def github(finding: Finding, prefix: str) -> str:
    """Returns the workflow command that shows the finding at its line on GitHub."""

    def escaped(text: str, special: str) -> str:
        return "".join(f"%{ord(c):02X}" if c in special else c for c in text)

    level = "notice" if finding.status == "accepted" else "error"
    file, message = escaped(prefix + finding.file, "%\r\n:,"), escaped(finding.message, "%\r\n")
    return f"::{level} file={file},line={finding.line},title={finding.kind}::{message}"
