"""The figures of the UK's and the EU's rules on reporting pay gaps."""
