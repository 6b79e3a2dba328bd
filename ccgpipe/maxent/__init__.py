"""Conditional maximum-entropy models and their estimators. Nothing here knows about language."""

from ccgpipe.maxent.estimation import estimate
from ccgpipe.maxent.events import Events
from ccgpipe.maxent.objective import Expectations, Objective
from ccgpipe.maxent.run import Fit
from ccgpipe.maxent.settings import METHODS, Settings
from ccgpipe.maxent.tadm import read_events

__all__ = ["METHODS", "Events", "Expectations", "Fit", "Objective", "Settings", "estimate", "read_events"]
