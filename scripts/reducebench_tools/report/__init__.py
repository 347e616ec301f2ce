"""reducebench-report: result files as a page."""
