"""How a measure is declared, and those that kinds of audit share. A kind's own are in its folder."""
