"""Reports and a regression gate for reducebench and Google Benchmark result files."""

__version__ = "0.2.0"
