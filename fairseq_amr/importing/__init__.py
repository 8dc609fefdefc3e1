"""Importing the parsers of other toolkits as model folders, without running code from them."""
