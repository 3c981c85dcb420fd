"""Lists the differences between testglean's JSON Lines and an expectation."""
import json
from pathlib import Path

from expect import squeeze, tokens_in
from suite import MODULES


def text_of(record):
    return f"{record['message'] or ''}\n{record['details'] or ''}"


def dotted(name):
    return "." + name.replace(".py::", ".").replace("::", ".").replace("/", ".")


def abbreviates(short, test):
    """Whether this is a true ending of the test's id, and no shorter than its headline."""
    if not test.headline:
        return False
    name = dotted(short)
    endings = [dotted(test.id)]
    if "::" not in test.id:
        # A stack dump gives the file and the method, but not the class between them.
        module, _, method = test.id.rsplit(".", 2)
        script = Path(MODULES[0]).stem
        endings.append(dotted(f"{module.replace('__main__', script)}.{method}"))
    is_absolute = short.startswith("/") and name.endswith(endings[0])
    return name.endswith(dotted(test.headline)) and (is_absolute or any(ending.endswith(name) for ending in endings))


def pair(tests, records):
    """Returns each test's record by the test's id, and the records left over."""
    paired, left = {}, list(records)
    # Headlines can repeat, so those that a token or a status can tell apart choose first.
    for fits in (lambda test, record: record["id"] == test.id,
                 lambda test, record: abbreviates(record["id"], test) and test.tokens & tokens_in(text_of(record)),
                 lambda test, record: abbreviates(record["id"], test) and record["status"] in test.statuses,
                 lambda test, record: abbreviates(record["id"], test)):
        for test in sorted(tests, key=lambda test: not test.required):
            record = None if test.id in paired else next((record for record in left if fits(test, record)), None)
            if record:
                paired[test.id] = record
                left.remove(record)
    return paired, left


def test_differences(test, record, expected):
    if record["status"] not in test.statuses:
        yield f"{record['status']}, expected {' or '.join(sorted(test.statuses))}"
        return
    text, message, output = text_of(record), record["message"] or "", record["output"] or ""
    if test.retries not in (None, len(record["retries"])):
        yield f"{len(record['retries'])} retries, expected {test.retries}"
    if lost := test.tokens - tokens_in(text):
        yield f"message and details lack {sorted(lost)}"
    if lost := test.output - tokens_in(output):
        yield f"output lacks {sorted(lost)}"
    owned = set().union(*(other.own_tokens for other in expected.tests))
    found = tokens_in(text, "ES") | (tokens_in(output, "EO") if expected.captured else set())
    if foreign := found & owned - test.own_tokens:
        yield f"holds another test's {sorted(foreign)}"
    if test.exceptions and (record["exception"] or "").split(".")[-1] not in test.exceptions:
        yield f"exception {record['exception']}, expected {' or '.join(sorted(test.exceptions))}"
    if "\n" in message or test.messages and not any(part in squeeze(message) for part in test.messages):
        yield f"message {message!r}, expected one line with any of {sorted(test.messages)}"


def differences(expected, jsonl):
    parsed = [json.loads(line) for line in jsonl.splitlines()]
    runs, records = ([record for record in parsed if record["type"] == kind] for kind in ("run", "test"))
    if not runs and expected.optional:
        return
    if [run["state"] for run in runs] != [expected.state]:
        yield f"runs {[run['state'] for run in runs]}, expected one, {expected.state}"
    paired, left = pair(expected.tests, records)
    for record in left:
        yield f"invented or repeated: {record['id']} (line {record['line']})"
    for test in expected.tests:
        if test.id in paired:
            yield from (f"{test.id}: {text}" for text in test_differences(test, paired[test.id], expected))
        elif test.required:
            yield f"lost: {test.id}"
    least = most = 0
    # Under -qq the dots are counted, where they can be.
    if expected.closed or (expected.state == "unverified" and len(runs) == 1 and runs[0]["unnamed"]):
        least = sum(test.counted and not test.required and test.id not in paired for test in expected.tests)
        most = least + expected.surplus
    if len(runs) == 1 and not least <= runs[0]["unnamed"] <= most:
        yield f"unnamed {runs[0]['unnamed']}, expected {least}" + f" to {most}" * (most > least)
