"""Everything that a campaign leaves beside its store."""

from pathlib import Path

from closecall.campaign.results import Results, ResultsReader
from closecall.campaign.store import Store
from closecall.errors import CannotFinish
from closecall.report.html import write_html
from closecall.report.junit import write_junit
from closecall.report.regions import find_regions, write_regions
from closecall.report.survey import Survey
from closecall.report.tables import table_of_runs, write_summary


def write_reports(folder: Path, max_probability: float | None = None) -> Results:
    """`max_probability` takes the place of the campaign's own."""
    try:
        results, surveyed = tabulate(folder, max_probability)
        write_junit(results, surveyed)
        regions = find_regions(results, surveyed)
        write_regions(results, regions)
        write_html(results, surveyed, regions)
    except OSError as error:
        raise CannotFinish(f"cannot write in {folder}: {error.strerror}. The runs in its store are kept") from None
    return results


def tabulate(folder: Path, max_probability: float | None = None) -> tuple[Results, Survey]:
    """Write runs.csv, front.csv and summary.json, in one pass over the store: reading it is the greatest cost."""
    with Store(folder) as store:
        reader = ResultsReader(store, max_probability)
        surveyed = Survey(store, reader.campaign.ranges(), reader.objectives)
        with table_of_runs(folder / "runs.csv", reader.objectives) as write:
            for chunk in store.chunks():
                reader.add(chunk)
                surveyed.add(chunk)
                write(chunk)
        results = reader.results()
    with table_of_runs(folder / "front.csv", results.objectives) as write:
        write(results.front)
    write_summary(results)
    return results, surveyed
