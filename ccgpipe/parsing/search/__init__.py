"""The search for one sentence: the chart of categories, then heads and scores."""
