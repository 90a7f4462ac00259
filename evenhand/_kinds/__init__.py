"""Each kind's own verbs and their results, if it has any."""
