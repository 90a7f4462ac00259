"""The one reader: every file and data frame of every kind of audit comes through here."""
