"""This kind's own figures. Like the shared ones, they need no Dash."""
