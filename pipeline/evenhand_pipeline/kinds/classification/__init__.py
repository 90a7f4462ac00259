"""Classification audits: from a table of decisions to each person's outcome under each model."""
