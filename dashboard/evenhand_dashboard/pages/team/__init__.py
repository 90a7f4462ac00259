"""The pages and actions with which analysts add to a warehouse, and take from it."""
