"""Each option is declared once, as a field of a `Request`, and every surface is made from those fields."""
