"""Reports: one file to hand on, as HTML or as a workbook."""
