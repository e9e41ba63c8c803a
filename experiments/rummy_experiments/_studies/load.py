"""`load`: any result folder, as what its run returned."""

import os
from pathlib import Path
from typing import Any

from rummy_experiments._simulation.chat import ChatDataset
from rummy_experiments._simulation.dataset import DATASET, Dataset
from rummy_experiments._simulation.storing.folder import read_manifest, tables_in
from rummy_experiments._simulation.storing.migration import fill_in, findings_so_far, is_old
from rummy_experiments._simulation.storing.stored import stored_result, stored_schedule
from rummy_experiments._studies.findings import INDEX, Findings, stored_findings


def load(folder: str | os.PathLike[str]) -> Any:
    """Open a result folder, as the `Result`, `Findings` or dataset that its run returned. No agent is built or run."""
    folder = Path(folder).expanduser()
    manifest = read_manifest(folder)
    if manifest.kind == DATASET:
        return ChatDataset(folder) if manifest.run.get("format") == "chat" else Dataset(folder)
    if manifest.kind == "simulate":
        return stored_result(stored_schedule(folder), folder)
    if is_old(manifest) and manifest.kind != "train" and not (folder / INDEX).exists():
        results = {table: stored_result(stored_schedule(table), table, whole=False) for table in tables_in(folder)}
        return Findings(*findings_so_far(manifest.kind, folder, results))
    findings = stored_findings(folder, manifest.kind)
    if is_old(manifest):
        fill_in(manifest.kind, findings)
    return findings
