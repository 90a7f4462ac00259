"""The search where rows are not independent, since people recur or compete inside pools."""
