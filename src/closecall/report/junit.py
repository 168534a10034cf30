"""junit.xml: a test case for each run, where a failure means that the car failed, and an error that the run broke."""

import math
import re
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from closecall.campaign.folder import replacing
from closecall.campaign.results import Results
from closecall.campaign.runs import Runs
from closecall.methods.estimate.words import against_limit
from closecall.report.objections import objections
from closecall.report.survey import Survey
from closecall.report.text import findings, headline, replay_command, too_many_false_alarms

_TAGS = {"fail": "failure", "error": "error", "untested": "skipped"}
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def xml_safe(text: str) -> str:
    """Without the characters that XML cannot hold, even escaped."""
    return _NOT_IN_XML.sub("\ufffd", text)


def write_junit(results: Results, surveyed: Survey) -> None:
    summary, scene = results.summary, results.campaign.scene_name
    suite = Element("testsuite", name=scene, time=f"{summary['wall_seconds']:.3f}")
    properties = SubElement(suite, "properties")
    for name, value in {
        "label": results.campaign.label,
        **summary,
        **dict.fromkeys(results.unknown_counts, "unknown"),
    }.items():
        if isinstance(value, str | int | float):
            SubElement(properties, "property", name=name, value=str(value))

    def add(name: str, verdict: str, message: str, details: str = "") -> Element:
        case = SubElement(suite, "testcase", classname=scene, name=name)
        if verdict != "pass":
            SubElement(case, _TAGS[verdict], message=message).text = details
        return case

    listed = surveyed.kept()
    for row, verdict in enumerate(listed.verdicts):
        name = f"run {listed.run[row]}: {_pairs(listed.inputs_of(row))}"
        case = add(name, verdict, *(("", "") if verdict == "pass" else _explain(results, listed, row)))
        if cause := listed.first_error[row]:  # as Surefire tells of a test that ran again
            tag = "flakyError" if verdict == "pass" else "rerunError"
            SubElement(SubElement(case, tag, message=cause, type="error"), "stackTrace").text = cause
    for verdict, left_out in {
        "fail": summary["failures"] - len(surveyed.failures),
        "error": summary["errors"] - len(surveyed.errors),
        "untested": summary["untested"] - len(surveyed.untested),
        "pass": summary["runs"]
        - sum(summary[key] for key in ("failures", "errors", "untested"))
        - len(surveyed.passes),
    }.items():
        if left_out > 0:
            add(f"other runs with the verdict {verdict}", verdict, f"{left_out:,} more are in runs.csv")
    if results.brakes_too_readily:
        add("false alarms stay within their limit", "fail", too_many_false_alarms(results))
    if limit := summary.get("max_probability"):
        verdict = "fail" if results.misses_limit else "pass"
        add("the failure probability is within its limit", verdict, against_limit(summary, limit))
    for objection in objections(results):
        add(objection.check, "fail", f"{objection.title}. {objection.details}")
    if not summary["finished"]:
        add("the campaign finishes", "error", summary["stopped"])
    SubElement(suite, "system-out").text = "\n".join([headline(results), *findings(results)])

    paths = {"tests": "testcase", "failures": "testcase/failure", "errors": "testcase/error"}
    paths |= {"skipped": "testcase/skipped"} if summary["untested"] else {}
    suite.attrib |= {name: str(len(suite.findall(path))) for name, path in paths.items()}
    root = Element("testsuites", suite.attrib, name="closecall")
    root.append(suite)
    indent(root)
    with replacing(results.folder / "junit.xml") as file:
        file.write('<?xml version="1.0" encoding="utf-8"?>\n')
        file.write(xml_safe(tostring(root, encoding="unicode")) + "\n")


def _explain(results: Results, runs: Runs, row: int) -> tuple[str, str]:
    values = runs.values_of(row)
    usual = _pairs({name: values[name] for name in ("margin", "impact_speed") if name in values})
    message = runs.reason[row] or ("the run never put the stack to the test" if runs.untested[row] else usual)
    return message, f"{_pairs(values)}\n{replay_command(results, runs.run[row])}".lstrip()


def _pairs(numbers: dict[str, float]) -> str:
    return " ".join(f"{name}={number:.6g}" for name, number in numbers.items() if not math.isnan(number))
