"""Tools that read or make the data which models are trained and scored on."""
