"""The knocking study: when should a player of Gin or Knock Rummy knock?"""

from rummy_experiments._studies.knock.findings import KnockFindings
from rummy_experiments._studies.knock.study import KnockStudy, knock_study

__all__ = ["KnockFindings", "KnockStudy", "knock_study"]
