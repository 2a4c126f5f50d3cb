"""The statistics: rates, comparisons, causes, trends, rises and copies. There is no SQL and no wording here."""
