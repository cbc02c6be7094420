"""The committee report: one web page, a workbook of its tables, and its figures."""
