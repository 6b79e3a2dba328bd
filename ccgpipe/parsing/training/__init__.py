"""Training the parser's log-linear model on packed charts."""
