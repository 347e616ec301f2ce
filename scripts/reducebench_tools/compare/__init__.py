"""reducebench-compare: the regression gate."""
