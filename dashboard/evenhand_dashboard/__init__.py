"""The shared dashboard, and the figures that notebooks use too."""
