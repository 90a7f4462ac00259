"""Search results and feeds: many ranked lists, each with its own pool of candidates."""
