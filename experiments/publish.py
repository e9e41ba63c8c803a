"""Remake results/: `python experiments/publish.py [NAME...]`, by default all of it."""

import sys
import time
from functools import partial

import study_pages
import trainings

PAGES = {study.stem: partial(study_pages.page, study) for study in sorted(study_pages.STUDIES.glob("*.toml"))}
PAGES |= {"ppo": trainings.ppo_page, "exploit": trainings.exploit_page}
PAGES["exploit-exact"] = trainings.exact_page

if __name__ == "__main__":
    names = sys.argv[1:] or PAGES
    if unknown := [name for name in names if name not in PAGES]:
        sys.exit(f"there is no result {unknown[0]!r}; the choices are {', '.join(PAGES)}")
    for name in names:
        start = time.process_time()
        PAGES[name]().write(name)
        print(f"results/{name}: {time.process_time() - start:.0f} CPU-seconds", flush=True)
