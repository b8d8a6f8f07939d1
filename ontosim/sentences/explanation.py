"""A sentence method's explanation, and its lines of text for a terminal or a notebook."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from ontosim.concepts.results import labelled, path_text

Json = Mapping[str, Any]
_SHORT_LINES = 20
_ADJUSTMENTS = {
    "conflict": "for a conflict, which keeps a pair at 3 or under",
    "duplicate": "for stating the same, which puts a pair at 3.5 or over",
}


class Explanation(dict[str, Any]):
    """Prints in short. `dict(explanation)` shows everything."""

    def __repr__(self) -> str:
        # A match that several features found is shown under the first.
        lines = list(dict.fromkeys(explanation_lines(self, in_full=False)))
        if len(lines) > _SHORT_LINES:
            # The last lines tell of the statements, and matter most.
            cut = len(lines) - _SHORT_LINES
            lines[_SHORT_LINES // 2 : -_SHORT_LINES // 2] = [f"  ... and {cut} more lines"]
        return "\n".join([f"score {self['score']:.4f}", *lines])


def explanation_lines(reasons: Json, indent: str = "  ", in_full: bool = True) -> Iterator[str]:
    adjustment = reasons.get("adjustment")
    if "features" in reasons:
        if reasons["intercept"]:
            yield f"{indent}{reasons['intercept']:+.3f}  to start with"
        for feature in reasons["features"]:
            product = f"{feature['score']:.3f} x {feature['weight']:.3f}"
            yield f"{indent}{feature['contribution']:+.3f}  {feature['method']} ({product})"
            yield from explanation_lines(feature, indent + "    ", in_full)
        score = adjustment["before"] if adjustment else reasons["score"]
        if abs(change := score - reasons.get("sum", score)) >= 0.0005:
            yield f"{indent}{change:+.3f}  to keep within the scale"
    if adjustment:
        yield f"{indent}{adjustment['change']:+.3f}  {_ADJUSTMENTS[adjustment['reason']]}"
    if "statements" in reasons:
        yield from _statement_lines(reasons["statements"], indent)
    if "shared_words" in reasons:
        yield f"{indent}shared words: {', '.join(reasons['shared_words']) or 'none'}"
    if "shared_senses" in reasons:
        senses = ", ".join(sense["name"] for sense in reasons["shared_senses"])
        yield f"{indent}shared senses: {senses or 'none'}"
    if "units" in reasons:
        if in_full:
            yield from _concept_lines(reasons, indent)
        yield from _match_lines(reasons, indent, in_full)


def _statement_lines(statements: Json, indent: str) -> Iterator[str]:
    for letter, spans in zip("AB", statements["context"], strict=True):
        for span in spans:
            context = ", ".join(span["context"]).replace("_", " ")
            yield f"{indent}{context} in {letter}: {span['text']}"
    for letter, spans in zip("AB", statements["unmatched"], strict=True):
        if spans:
            yield f"{indent}stated only in {letter}: {', '.join(span['text'] for span in spans)}"
    if statements["equivalences"]:
        wordings = "; ".join(f"{pair['a']} = {pair['b']}" for pair in statements["equivalences"])
        yield f"{indent}the same: {wordings}"


def _concept_lines(reasons: Json, indent: str) -> Iterator[str]:
    # A word's many WordNet senses would bury the rest; its matches name the sense that counted.
    if reasons["unit_kind"] != "concepts":
        return
    for letter, units in zip("AB", reasons["units"], strict=True):
        linked = [f"{u['text']} = {labelled(u['concepts'][0])}" for u in units if u["concepts"]]
        if linked:
            yield f"{indent}concepts in {letter}: {'; '.join(linked)}"


def _way(match: Json) -> str:
    """WordNet's words are matched in their closest senses, which the sentences may not mean."""
    synset = re.fullmatch(r".+\.([nv])\.\d+", match["path"][0]["id"])
    if synset is None:
        return f": {path_text(match)}"
    senses = f", in their closest senses, as {'nouns' if synset[1] == 'n' else 'verbs'}"
    return f"{senses}: {path_text(match) if len(match['path']) > 1 else 'synonyms'}"


def _match_lines(reasons: Json, indent: str, in_full: bool) -> Iterator[str]:
    left, right = reasons["units"]
    for match in reasons["matches"]:
        a, b = left[match["a"]]["text"], right[match["b"]]["text"]
        why = match["by"]
        if in_full and match.get("path"):
            why += _way(match)
        if in_full or a.lower() != b.lower():
            yield f"{indent}{match['similarity']:.2f}  {a} ~ {b}  ({why})"
    for letter, units, places in zip("AB", (left, right), reasons["unmatched"], strict=True):
        if places:
            yield f"{indent}unmatched in {letter}: {', '.join(units[i]['text'] for i in places)}"
