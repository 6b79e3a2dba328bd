"""Log-linear taggers: the maximum-entropy Markov model and the conditional random field."""
