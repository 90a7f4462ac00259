"""An experiment's own verbs."""
