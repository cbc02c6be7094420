"""The analysis as a form: from a file to a report, with no code."""
