"""Where a parameter file's values came from. It heads the file as comments, which any version reads past."""

from fuzbai_app import __version__
from fuzbai_app.calibration.fitting.result import Fit
from fuzbai_app.runtime.wording import clock_text


def provenance(fit: Fit) -> list[str]:
    lines = [f"Fitted by FuzbAI {__version__} on {fit.date}, from these logs:"]
    for source in fit.dataset.sources:
        facts = clock_text(source.seconds), f"frames at {source.rate_text}", source.scale.text
        lines.append(f"  {source.name}: {', '.join(fact for fact in facts if fact)}")
    lines += ["", "Fitted keys, with their 95% intervals. All others are as they were before the fit."]
    for key, estimate in fit.estimates.items():
        if estimate.identified or fit.changed(key):
            status = "" if estimate.identified else ", not determined"
            lines.append(f"  {key} = {estimate.rounded(estimate.value)} ({fit.span(key) or 'any value'}){status}")
    cautions = [*(f"Warning: {warning}" for warning in fit.warnings), *fit.notes]
    return [*lines, "", *cautions] if cautions else lines
