"""`make bench`: evenhand against its peers, measured in the same run."""
