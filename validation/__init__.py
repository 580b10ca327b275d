"""Compares Spume with theory and experiment, through its command line and output files only."""
