"""What a reader must be told beside a table or figure: the protocol, the marks, and what is not the original.

A caption has what the numbers cannot be read without. The notes have the rest, and `report: {notes: false}` drops them.
"""

import math
from collections.abc import Iterable, Sequence

from rsreduce.analysis.estimates import FAILED, KEPT_ALL, LARGEST_CLASS, NEEDS_RUN, UNFINISHED, Estimate
from rsreduce.analysis.metrics import EvaluationMetric
from rsreduce.analysis.results import Results
from rsreduce.experiment.store import CaseInfo, MethodInfo
from rsreduce.report.layout import Cell

MISSING = "–"
_SYMBOLS = {KEPT_ALL: "†", UNFINISHED: "‡", NEEDS_RUN: "‡", FAILED: "§", LARGEST_CLASS: "¶"}
CELL_SYMBOLS = {
    "†": "In some folds no row was positive even under all attributes, so all were kept.",
    "‡": "Unfinished: the figure rests on the finished repeats, if any.",
    "§": "Failed on some folds: the figure rests on the repeats without a failure, if any.",
    "¶": "The classifier only ever predicts the largest class.",
}
NOISES = {
    "blank": "the share of cells made gaps at random",
    "flip": "the share of training labels changed at random, test labels being untouched",
    "perturb": "the share of cells replaced by random values from their column's range",
}


def in_words(names: Iterable[str]) -> str:
    """As "a, b and c"."""
    *first, last = dict.fromkeys(names)
    return f"{', '.join(first)} and {last}" if first else last


def counted(number: int, thing: str) -> str:
    return f"{number} {thing}" if number == 1 else f"{number} {thing}s"


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def sentences(*parts: str) -> str:
    """Those that are not empty, as one text."""
    return " ".join(filter(None, parts))


def with_unit(metric: EvaluationMetric, value: float) -> str:
    return metric.text(value) + ("%" if metric.title.endswith("(%)") else "")


def symbols(marks: Iterable[str]) -> str:
    return "".join(dict.fromkeys(symbol for mark, symbol in _SYMBOLS.items() if mark in marks))


def is_reconstructed(method: MethodInfo) -> bool:
    return method.fidelity == "reconstructed"


def is_own_code(method: MethodInfo) -> bool:
    return method.fidelity == "own code"


def method_cell(method: MethodInfo) -> Cell:
    return Cell(method.label, marks="°" if is_reconstructed(method) else "", latex=method.latex)


def case_cell(case: CaseInfo) -> Cell:
    return Cell(case.label, marks="*" if case.stand_in else "", latex=case.latex)


def classifier_cell(results: Results, label: str) -> Cell:
    return Cell(label, latex=next(each.latex for each in results.manifest.classifiers if each.label == label))


def estimate_cell(metric: EvaluationMetric, estimate: Estimate, bold: bool = False) -> Cell:
    if math.isnan(estimate.mean):
        return Cell(MISSING, marks=symbols(estimate.marks))
    deviation = "" if math.isnan(estimate.std) else metric.text(estimate.std)
    return Cell(metric.text(estimate.mean), deviation, symbols(estimate.marks), bold)


def deviation_clause(metric: EvaluationMetric, rows: Iterable[Iterable[Cell]]) -> str:
    """What follows a title, if any cell has a deviation."""
    if any(cell.deviation for row in rows for cell in row):
        return f", mean ± standard deviation over {metric.samples_are}"
    return ""


def splits_text(cases: Sequence[CaseInfo]) -> str:
    """Such as "10×10-fold cross-validation". A kind of split other than the commonest names its data sets."""
    datasets: dict[str, list[str]] = {}
    for case in cases:
        datasets.setdefault(case.splitter.description, []).append(case.dataset)
    commonest, *others = sorted(datasets, key=lambda description: -len(datasets[description]))
    return "; ".join([commonest, *(f"for {in_words(datasets[each])}, {each}" for each in others)])


def training_text(cases: Sequence[CaseInfo]) -> str:
    """Where things are fitted."""
    if all(case.splitter.folds > 1 for case in cases):
        return "inside the training fold"
    return "on the training rows"


def swept_names(cases: Sequence[CaseInfo], methods: Sequence[MethodInfo]) -> list[str]:
    """The parameters that these methods sweep on any of these data sets."""
    labels = {method.label for method in methods}
    names = (name for case in cases for method in case.methods if method.label in labels for name in method.swept)
    return list(dict.fromkeys(names))


def departures(results: Results, cases: Sequence[CaseInfo]) -> list[str]:
    """The ways in which the protocol lets test rows into training on these data sets."""
    protocol, found = results.protocol, []
    if protocol.reduce_on == "all-rows":
        found.append("attributes were reduced on all rows, test rows included")
    if protocol.scale_on == "all-rows":
        found.append("values were scaled on all rows")
    if protocol.subjects == "split" and any(case.n_subjects for case in cases):
        found.append("a subject's rows were split between folds")
    if protocol.copies == "split" and any(case.n_copies for case in cases):
        found.append("copies of a row were split between folds")
    if protocol.copies == "split" and any(case.n_test_copies for case in cases):
        found.append("given test rows were scored although they are copies of training rows")
    return found


def selection_text(results: Results, cases: Sequence[CaseInfo], swept: Sequence[str]) -> str:
    """How a sweep becomes one figure."""
    if not swept:
        return ""
    if results.protocol.select == "mean":
        return f"An algorithm with a sweep ({', '.join(swept)}) is shown by the mean over the sweep."
    subject = f"The swept parameter {swept[0]} is" if len(swept) == 1 else f"The swept parameters {in_words(swept)} are"
    chosen = f"{subject} chosen for the best {results.deciding_metric.noun}"
    if results.protocol.select == "best-on-test":
        return f"{chosen} on the test rows (best-on-test), which is optimistic."
    return f"{chosen} by {results.manifest.inner_folds}-fold cross-validation {training_text(cases)}."


def protocol_caption(results: Results, cases: Sequence[CaseInfo], summed_up: Sequence[MethodInfo] = ()) -> str:
    """The splits, and whatever can flatter the results. `summed_up` has the methods shown by their headline."""
    parts = [f"{capitalised(splits_text(cases))}."]
    if found := departures(results, cases):
        whose = "Paper's protocol, which" if results.protocol_name == "paper" else "This protocol"
        parts.append(f"{whose} can flatter results: {'; '.join(found)}.")
    if results.protocol.select != "nested":
        parts.append(selection_text(results, cases, swept_names(cases, summed_up)))
    return sentences(*parts)


def protocol_notes(results: Results, cases: Sequence[CaseInfo], summed_up: Sequence[MethodInfo] = ()) -> list[str]:
    """The safeguards, which `protocol_caption` leaves out."""
    protocol, swept, notes = results.protocol, swept_names(cases, summed_up), []
    if not departures(results, cases) and not (swept and protocol.select == "best-on-test"):
        notes.append(f"Everything is fitted {training_text(cases)}.")
    if protocol.select == "nested" and swept:
        notes.append(selection_text(results, cases, swept))
    drawn = [case for case in cases if case.splitter.kind != "given"]
    if protocol.copies == "together" and any(case.n_copies for case in drawn):
        notes.append("Copies of a row stay together, in training or in test.")
    copied = [f"{case.label} ({case.n_test_copies})" for case in cases if case.n_test_copies]
    if protocol.copies == "together" and copied:
        notes.append(f"Given test rows left out as copies of training rows: {', '.join(copied)}.")
    return notes


def notes_for(cases: Sequence[CaseInfo], methods: Sequence[MethodInfo], rows: Iterable[Iterable[Cell]]) -> list[str]:
    """What the marks and labels mean in a panel of these data sets, methods and cells."""
    cells = [cell for row in rows for cell in row]
    notes = [f"{symbol} {text}" for symbol, text in CELL_SYMBOLS.items() if any(symbol in cell.marks for cell in cells)]
    if any(cell.text == MISSING and not cell.marks for cell in cells):
        notes.append(f"{MISSING} Not available or undefined.")

    def note(wording: str, names: list[str]) -> None:
        if names:
            notes.append(f"{wording}: {', '.join(dict.fromkeys(names))}.")

    reconstructed = [method.label for method in methods if is_reconstructed(method)]
    note("° Our reconstruction, which may differ from the authors' program", reconstructed)
    note("* A stand-in, not the paper's data", [case.dataset for case in cases if case.stand_in])
    prefiltered = [f"{case.dataset} {case.fisher}" for case in cases if case.fisher]
    note("Attributes kept by the Fisher prefilter", prefiltered)
    restored = [f"{case.dataset} ({', '.join(case.restored)})" for case in cases if case.restored]
    note("Dropped columns put back, which may leak the label", restored)
    for kind, meaning in NOISES.items():
        if any(kind in case.noise for case in cases):
            # A row whose label is the user's own does not show its level.
            hidden = [case for case in cases if kind in case.noise and f"{kind}=" not in case.label]
            levels = ", ".join(dict.fromkeys(f"{case.label} {case.noise[kind]:g}" for case in hidden))
            notes.append(f"Noise: {kind} is {meaning}" + (f" ({levels})." if levels else "."))
    note("Could not be loaded", [case.label for case in cases if case.problem])
    return notes
