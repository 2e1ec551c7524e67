"""--audit: the functions whose safety rests on a guess, the riskiest first."""

from genbindings.driver.explain import current_entries
from genbindings.driver.options import Options
from genbindings.driver.workers import Generate
from genbindings.model.result import Risk

_HEADINGS = {
    Risk.CRASH: "May free what a script still holds",
    Risk.GUESS: "May use what Lua has freed",
    Risk.LEAK: "May leak",
    Risk.SLIGHT: "Unlikely to harm",
}


def audit(options: Options, generate: Generate) -> None:
    entries = [entry for entry in current_entries(options, generate) if entry.doubts]
    for risk, heading in _HEADINGS.items():
        found = dict.fromkeys(
            f"{entry.location}: {entry.cpp}: {doubt.text}\n    {doubt.fix}"
            for entry in entries
            for doubt in entry.doubts
            if doubt.risk is risk
        )
        if found:
            print(f"{heading} ({len(found)})", *found, "", sep="\n")
    advice = ". Paste the lines that are true into the ini, or list the functions' files under sources" * bool(entries)
    print(f"Doubt remains about {len(entries)} function{'s' * (len(entries) != 1)}{advice}.")
