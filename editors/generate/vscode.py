"""VS Code's language settings: comments, brackets and indentation."""

import json

from editors.generate.common import ENDS_BLOCK, NOTICE, OPENS_BLOCK


def language_configuration() -> str:
    brackets = [["(", ")"], ["[", "]"], ["{", "}"]]
    settings = {
        "$comment": NOTICE,
        "comments": {"lineComment": "#"},
        "brackets": brackets,
        "autoClosingPairs": [*brackets, {"open": '"', "close": '"', "notIn": ["string", "comment"]}],
        "surroundingPairs": [*brackets, ['"', '"']],
        "folding": {"offSide": True},
        "onEnterRules": [
            {"beforeText": OPENS_BLOCK, "action": {"indent": "indent"}},
            {"beforeText": ENDS_BLOCK, "action": {"indent": "outdent"}},
        ],
    }
    return json.dumps(settings, indent=2) + "\n"
