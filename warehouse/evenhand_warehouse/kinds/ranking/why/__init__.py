"""Why a ranking is as it is: for groups, for one node, for individuals and at every cut-off."""
