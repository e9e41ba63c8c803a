"""The options of each kind of run, declared once for its function, its command, its study file and its manifest.

Only the standard library is imported here, so that `rummy --help` starts at once.
"""
