"""Measures Coffer beside its peers. `rows.py` says what is measured."""
