"""Fitting the tables of the papers' systems that ship outside the model folders."""
