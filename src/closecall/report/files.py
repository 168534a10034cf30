"""Everything that a campaign leaves beside its store."""

from pathlib import Path

from closecall.campaign.results import Results, read_results
from closecall.errors import CannotFinish
from closecall.report.html import write_html
from closecall.report.junit import write_junit
from closecall.report.regions import find_regions, write_regions
from closecall.report.survey import survey
from closecall.report.tables import write_tables


def write_reports(folder: Path) -> Results:
    results = read_results(folder)
    try:
        write_tables(results)
        surveyed = survey(results)
        write_junit(results, surveyed)
        regions = find_regions(results, surveyed)
        write_regions(results, regions)
        write_html(results, surveyed, regions)
    except OSError as error:
        raise CannotFinish(f"cannot write in {folder}: {error.strerror}. The runs in its store are kept") from None
    return results
