"""Each kind's own page and figures, if it has any."""
