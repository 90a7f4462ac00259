"""Pure functions from a result to a Plotly figure, as a plain dictionary. Nothing here imports Dash."""
