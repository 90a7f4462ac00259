"""Reports: one file to hand on, as HTML, a PDF, a Word file or a workbook."""
