"""Conditional maximum-entropy models and their estimators. Nothing here knows about language."""

from ccgpipe.maxent.estimation import estimate
from ccgpipe.maxent.objective import Expectations, Objective
from ccgpipe.maxent.run import Fit
from ccgpipe.maxent.settings import METHODS, Settings

__all__ = ["METHODS", "Expectations", "Fit", "Objective", "Settings", "estimate"]
