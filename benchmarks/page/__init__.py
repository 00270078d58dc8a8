"""Tables and a plot, made from the files that run.py writes."""
