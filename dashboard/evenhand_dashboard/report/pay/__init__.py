"""The report on pay gaps, with the UK's figures and the EU's indicators."""
